import { computeComplexFft } from '../../src-preload/shared/complexFft.ts'

/**
 * Welch's estimate without overlap, over stretches of interleaved I, Q. `size` bins from −0.5 cycles per sample
 * upward, which sum to the mean power. A stretch shorter than `size` is padded; one with NaN is passed over.
 */
export function computePowerSpectrum(stretches: Iterable<Float32Array>, size: number): Float64Array {
  const power = new Float64Array(size)
  let hann = new Float64Array(0)
  let weight = 0
  for (const values of stretches) {
    const length = Math.min(size, values.length / 2)
    if (hann.length !== length) {
      hann = new Float64Array(length).map((_, index) => Math.sin((Math.PI * (index + 0.5)) / length) ** 2)
    }
    for (let start = 0; length > 0 && start + 2 * length <= values.length; start += 2 * length) {
      const output = computeComplexFft(size, (input) => {
        for (let index = 0; index < 2 * length; index++)
          input[index] = values[start + index] * hann[index >> 1]
      })
      if (!Number.isFinite(output[0] + output[1])) continue
      for (let bin = 0; bin < size; bin++) {
        power[(bin + size / 2) % size] += output[2 * bin] ** 2 + output[2 * bin + 1] ** 2
      }
      weight += size * hann.reduce((sum, value) => sum + value * value, 0)
    }
  }
  return power.map((value) => value / (weight || 1))
}
