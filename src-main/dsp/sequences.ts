// Real-valued sequences derived from a signal, for periodicity analysis.
import { computeMeanPower, type Signal } from './signal.ts'

/** The phase step across each sample, in radians, which fades where the envelope does. */
export function computePhaseSteps(signal: Signal): Float32Array {
  const { i, q } = signal
  const phaseSteps = new Float32Array(i.length)
  const fade = 0.1 * computeMeanPower(signal) + 1e-30
  for (let index = 1; index < i.length; index++) {
    const real = i[index] * i[index - 1] + q[index] * q[index - 1]
    const imaginary = q[index] * i[index - 1] - i[index] * q[index - 1]
    const size = Math.sqrt(real * real + imaginary * imaginary)
    // Twice the tangent of half the angle: near enough to it, at a fifth of the cost.
    phaseSteps[index] = (2 * imaginary) / (size + Math.max(0, real) + fade)
  }
  return phaseSteps
}

/** The squared change of `values` from `halfWidth` samples before to as many after. */
export function computeSquaredDifferences(values: Float32Array, halfWidth: number): Float32Array {
  const changes = new Float32Array(values.length)
  for (let index = halfWidth; index < values.length - halfWidth; index++)
    changes[index] = (values[index + halfWidth] - values[index - halfWidth]) ** 2
  return changes
}

/** The mean over `width` samples about each one. */
export function computeMovingAverage(values: Float32Array, width: number): Float32Array {
  const sums = new Float64Array(values.length + 1)
  for (let index = 0; index < values.length; index++) sums[index + 1] = sums[index] + values[index]
  const means = new Float32Array(values.length)
  for (let index = 0; index < values.length; index++) {
    const from = Math.max(0, index - (width >> 1))
    const to = Math.min(values.length, index - (width >> 1) + width)
    means[index] = (sums[to] - sums[from]) / (to - from)
  }
  return means
}
