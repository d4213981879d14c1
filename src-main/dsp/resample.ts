import { computeFft, getBinFrequency, computeInverseFft, nextPowerOfTwo } from './fourier.ts'
import { sinc } from './pulses.ts'
import { createZeroSignal, sliceSignal, type Signal } from './signal.ts'

const ZERO_CROSSINGS = 5
const STEPS = 2048
/** A sinc under Nuttall's window, from its centre outward. */
const KERNEL = new Float32Array((ZERO_CROSSINGS + 1) * STEPS).map((_, index) => {
  const angle = (Math.PI * index) / (ZERO_CROSSINGS * STEPS)
  const window = 0.4243801 + 0.4973406 * Math.cos(angle) + 0.0782793 * Math.cos(2 * angle)
  return angle < Math.PI ? sinc(index / STEPS) * window : 0
})

/** How many input samples `resample` reads on either side of each output. */
export const getResamplerHalfWidth = (step: number) => Math.ceil(ZERO_CROSSINGS * Math.max(1, step))

/**
 * Output k is the input at sample `start` + k × `step`, with no delay. It is flat to a quarter of the lower of the
 * two rates, and what would alias into that band is 70 dB down.
 */
export function resample({ i, q }: Signal, start: number, step: number, length: number): Signal {
  const output = createZeroSignal(length)
  const kernelScale = Math.max(1, step)
  const halfWidth = ZERO_CROSSINGS * kernelScale
  const kernelStep = STEPS / kernelScale
  for (let index = 0; index < length; index++) {
    const time = start + index * step
    const last = Math.min(i.length - 1, Math.floor(time + halfWidth))
    let real = 0
    let imaginary = 0
    for (let from = Math.max(0, Math.ceil(time - halfWidth)); from <= last; from++) {
      const weight = KERNEL[(Math.abs(from - time) * kernelStep + 0.5) | 0]
      real += weight * i[from]
      imaginary += weight * q[from]
    }
    output.i[index] = real / kernelScale
    output.q[index] = imaginary / kernelScale
  }
  return output
}

/** The transition band of `applyLowPass` on either side, as a fraction of `width`. */
export const TRANSITION_BAND = 0.06

/** Keeps ±`width` / 2 with no delay, at `upsampling` (a power of two) times the rate. The convolution is circular. */
export function applyLowPass(signal: Signal, width: number, upsampling = 1): Signal {
  const size = nextPowerOfTwo(signal.i.length)
  const spectrum = computeFft(signal, size, upsampling)
  const kept = createZeroSignal(size * upsampling)
  for (let bin = 0; bin < size; bin++) {
    const beyond = (Math.abs(getBinFrequency(bin, size)) / width - 0.5) / TRANSITION_BAND
    if (beyond >= 1) continue
    const gain = beyond > 0 ? 0.5 + 0.5 * Math.cos(Math.PI * beyond) : 1
    const to = bin < size / 2 ? bin : bin + size * (upsampling - 1)
    kept.i[to] = gain * spectrum.i[bin]
    kept.q[to] = gain * spectrum.q[bin]
  }
  return sliceSignal(computeInverseFft(kept), 0, signal.i.length * upsampling)
}
