// The envelope detector and the frequency discriminator, each followed by a moving average of any width.
import { computeLagProduct, type Signal } from '../signal.ts'

/** The detector's output at `index`, averaged over `width` samples. */
export type Detector = (index: number, width: number) => number

function createAverager(values: Float32Array): Detector {
  const sums = new Float64Array(values.length + 1)
  for (let index = 0; index < values.length; index++) sums[index + 1] = sums[index] + values[index]
  return (index, width) => {
    const first = index - (width >> 1)
    const from = Math.max(0, Math.min(values.length - 1, first))
    const to = Math.max(from + 1, Math.min(values.length, first + width))
    return (sums[to] - sums[from]) / (to - from)
  }
}

export const createEnvelopeDetector = createAverager

/** In cycles per sample. Averaging precedes the arctangent, so that a fade causes no click. */
export function createDiscriminator(signal: Signal): Detector {
  const product = computeLagProduct(signal, 1)
  const [real, imaginary] = [createAverager(product.i), createAverager(product.q)]
  return (index, width) => Math.atan2(imaginary(index, width), real(index, width)) / (2 * Math.PI)
}

export function computeTrace(detect: Detector, width: number, start: number, end: number): Float32Array {
  const trace = new Float32Array(end - start)
  for (let index = start; index < end; index++) trace[index - start] = detect(index, width)
  return trace
}

/** Linear interpolation; positions beyond either end take that end's value. */
export function interpolateAt(values: ArrayLike<number>, position: number): number {
  const clamped = Math.max(0, Math.min(values.length - 1, position))
  const below = Math.floor(clamped)
  return values[below] + (clamped - below) * (values[Math.ceil(clamped)] - values[below])
}
