import { createMemoryBytes, checkRange, type Bytes } from '../io/bytes.ts'
import { decodeNumbers, type Numbers, type NumberType } from '../io/numbers.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import { countElements, computeStrides, type NumberArray, type Slab } from './types.ts'

export interface DenseLayout {
  name: string
  shape: number[]
  type: NumberType
  /** Real and imaginary parts alternate. */
  complex: boolean
  /** The first axis runs fastest, as in Fortran and MATLAB. */
  columnMajor: boolean
}

/** `read` gives the slab's bytes, and is told the axis and the shape in the order of storage. */
export function createSlab(
  { shape, type, complex, columnMajor }: DenseLayout,
  axis: number,
  count: number,
  read: (storageAxis: number, stored: number[]) => Buffer,
): Slab {
  const stored = columnMajor ? shape.toReversed() : shape
  const storageAxis = columnMajor ? shape.length - 1 - axis : axis
  const bytes = read(storageAxis, stored)
  const strides = computeStrides(stored.with(storageAxis, count), complex ? 2 : 1)
  const rowBytes = bytes.length / count
  let real: Numbers | undefined
  return {
    get real() {
      return (real ??= decodeNumbers(bytes, type))
    },
    get imaginary() {
      return complex ? { values: this.real, offset: 1 } : undefined
    },
    strides: columnMajor ? strides.toReversed() : strides,
    hasIdenticalRows: () =>
      storageAxis === 0 && bytes.subarray(rowBytes).equals(bytes.subarray(0, bytes.length - rowBytes)),
  }
}

/** An array whose values are contiguous in `bytes`. */
export function createDenseArray(layout: DenseLayout, bytes: Bytes): NumberArray {
  const itemBytes = (layout.complex ? 2 : 1) * layout.type.bytes
  checkRange(bytes, 0, countElements(layout.shape) * itemBytes)
  return {
    ...layout,
    readSlab: (axis, start, count) =>
      createSlab(layout, axis, count, (storageAxis, stored) => {
        const rows = countElements(stored.slice(0, storageAxis))
        const step = countElements(stored.slice(storageAxis + 1)) * itemBytes
        checkLimit(rows * count * step, LIMITS.readBytes, 'bytes in one read')
        if (rows === 1 || count === stored[storageAxis]) return bytes.read(start * step, rows * count * step)
        const readRow = (_: unknown, index: number) =>
          bytes.read((index * stored[storageAxis] + start) * step, count * step)
        return Buffer.concat(Array.from({ length: rows }, readRow))
      }),
  }
}

export function createNumberColumn(name: string, values: number[]): NumberArray {
  const type = { kind: 'float', bytes: 8, bigEndian: false } as const
  const bytes = createMemoryBytes(Buffer.from(Float64Array.from(values).buffer))
  return createDenseArray({ name, shape: [values.length], type, complex: false, columnMajor: false }, bytes)
}
