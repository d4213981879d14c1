import { computeComplexFft } from '../../src-preload/shared/complexFft.ts'
import { createZeroSignal, type Signal } from './signal.ts'

export const nextPowerOfTwo = (minimum: number) => 2 ** Math.ceil(Math.log2(Math.max(4, minimum)))

/** Interleaved, and valid until the next transform. */
function transformPlanes(
  real: Float32Array,
  imaginary: Float32Array | undefined,
  size: number,
): Float32Array {
  return computeComplexFft(size, (input) => {
    for (let index = 0; index < real.length; index++) {
      input[2 * index] = real[index]
      input[2 * index + 1] = imaginary ? imaginary[index] : 0
    }
  })
}

/** The discrete Fourier transform of a signal padded to `size`, a power of two. Bin 0 is frequency 0. */
export function computeFft({ i, q }: Signal, size: number, gain = 1): Signal {
  const output = transformPlanes(i, q, size)
  const spectrum = createZeroSignal(size)
  for (let bin = 0; bin < size; bin++) {
    spectrum.i[bin] = gain * output[2 * bin]
    spectrum.q[bin] = gain * output[2 * bin + 1]
  }
  return spectrum
}

/** Swapping I and Q before and after turns the transform into its inverse. */
export function computeInverseFft({ i, q }: Signal): Signal {
  const swapped = computeFft({ i: q, q: i }, i.length, 1 / i.length)
  return { i: swapped.q, q: swapped.i }
}

/** The squared magnitude of `fourier`. A real signal may omit `q`. */
export function computePeriodogram(
  { i, q }: { i: Float32Array; q?: Float32Array },
  size: number,
  power = new Float32Array(size),
): Float32Array {
  const output = transformPlanes(i, q, size)
  for (let bin = 0; bin < size; bin++) power[bin] = output[2 * bin] ** 2 + output[2 * bin + 1] ** 2
  return power
}

/** From −0.5 up to 0.5 cycles per sample. */
export const getBinFrequency = (bin: number, size: number) => bin / size - Math.floor(bin / size + 0.5)

/** The frequency of the peak at `bin`, refined by parabolic interpolation of the magnitudes. */
export function interpolatePeakFrequency(power: Float32Array, bin: number): number {
  const size = power.length
  const [before, peak, after] = [size - 1, 0, 1].map((step) => Math.sqrt(power[(bin + step) % size]))
  const shift = (after - before) / (2 * (2 * peak - before - after))
  return getBinFrequency(bin + (Math.abs(shift) <= 1 ? shift : 0), size)
}

/** |Σ x(t + lag) x*(t)|² for each lag, normalized by its value at lag 0. Exact up to `size` minus the signal length. */
export function computeAutocorrelation(signal: Signal, size: number): Float32Array {
  const squared = computePeriodogram({ i: computePeriodogram(signal, size) }, size)
  const zeroLagPower = squared[0] || 1
  for (let lag = 0; lag < size; lag++) squared[lag] /= zeroLagPower
  return squared
}
