import type { Numbers, NumberType } from '../io/numbers.ts'

/** Part of an array. The value at (a, b, …) is `real[a × strides[0] + b × strides[1] + …]`. */
export interface Slab {
  real: Numbers
  /** For complex arrays: the imaginary part is at the same index in `values`, plus `offset`. */
  imaginary?: { values: Numbers; offset: number }
  strides: number[]
  /** True if all rows along the axis are byte-identical, which needs no decoding. */
  hasIdenticalRows(): boolean
}

/** An array in a NumPy, HDF5, MATLAB or pickle file, of which nothing has been read yet. */
export type StoredArray = NumberArray | TextArray | UnsupportedArray

export interface NumberArray {
  name: string
  shape: number[]
  type: NumberType
  complex: boolean
  /** Everything from `start` to `start + count` along one axis. */
  readSlab(axis: number, start: number, count: number): Slab
}

export interface TextArray {
  name: string
  shape: number[]
  type: 'text'
  readStrings(): string[]
}

/** An unsupported array, which is skipped unless it is required. */
export interface UnsupportedArray {
  name: string
  shape: number[]
  type: 'other'
  /** Such as "a MATLAB object". */
  description: string
}

export const createUnsupportedArray = (name: string, what: string): UnsupportedArray => ({
  name,
  shape: [],
  type: 'other',
  description: what,
})

/** The named arrays of one file. */
export interface ArrayFile {
  format: string
  arrays: StoredArray[]
  /** MATLAB's users put frames along the last axis as often as along the first. */
  framesComeFirst: boolean
  /** Arrays that each hold the frames of one class at one SNR, as in RadioML's dictionary. */
  keyed?: Map<StoredArray, { label: string; snr: number }>
  /** For labels that are numbers. */
  classNames?: string[]
  sampleRate?: number
  centerFrequency?: number
}

export const countElements = (shape: number[]) => shape.reduce((size, length) => size * length, 1)

/** Of an array whose last axis runs fastest. */
export const computeStrides = (shape: number[], step = 1) =>
  shape.map((_, axis) => step * countElements(shape.slice(axis + 1)))

export const isNumericArray = (array: StoredArray): array is NumberArray => typeof array.type === 'object'
