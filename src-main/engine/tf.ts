import type * as Tfjs from '@tensorflow/tfjs'

export type Tensor = Tfjs.Tensor
export type Tensors = Record<string, Tensor>

/** Set by `startBackend`. Networks import it from here, so that listing them does not load TensorFlow. */
export let tf: typeof Tfjs

export function setTfjs(loaded: typeof Tfjs): void {
  tf = loaded
}

/** False while a step is traced for WebGPU, and where the native binding is missing. */
export const isTensorflowActive = () => tf.getBackend() === 'tensorflow'

/** A tensor's values in host memory. */
export interface HostArray {
  shape: number[]
  values: Float32Array
}
export type HostArrays = Record<string, HostArray>

export function countElements(shape: number[]): number {
  return shape.reduce((size, extent) => size * extent, 1)
}

export function mapValues<A, B>(
  record: Record<string, A>,
  transform: (value: A, key: string) => B,
): Record<string, B> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, transform(value, key)]))
}

export function createTensors(arrays: HostArrays): Tensors {
  return mapValues(arrays, ({ shape, values }) => tf.tensor(values, shape))
}

export function createHostVector(values: ArrayLike<number>): HostArray {
  return { shape: [values.length], values: Float32Array.from(values) }
}

export function createHostMatrix(values: Float32Array, width: number): HostArray {
  return { shape: [values.length / width, width], values }
}

export function addKeyPrefix(prefix: string, arrays: HostArrays): HostArrays {
  return Object.fromEntries(Object.entries(arrays).map(([name, array]) => [`${prefix}/${name}`, array]))
}

/** The reverse of `addKeyPrefix`. */
export function selectByKeyPrefix(prefix: string, arrays: HostArrays): HostArrays {
  const matching = Object.entries(arrays).filter(([name]) => name.startsWith(`${prefix}/`))
  return Object.fromEntries(matching.map(([name, array]) => [name.slice(prefix.length + 1), array]))
}
