import type { Random } from '../../common/random.ts'
import { sinc } from '../pulses.ts'
import { createZeroSignal, type Signal } from '../signal.ts'

export interface ChannelPath {
  /** In samples. */
  delay: number
  gain: [number, number]
}

/** RadioML's three paths. */
const PROFILE = [
  { delay: 0, magnitude: 1 },
  { delay: 0.9, magnitude: 0.8 },
  { delay: 1.7, magnitude: 0.3 },
]
const RICE_FACTOR = 4

export const DIRECT_PATH: ChannelPath[] = [{ delay: 0, gain: [1, 0] }]

/** Block fading: each path is a steady ray of random phase plus Rayleigh scatter, fixed for one transmission. */
export function drawRicianPaths(random: Random): ChannelPath[] {
  const steady = Math.sqrt(RICE_FACTOR / (RICE_FACTOR + 1))
  const scatter = Math.sqrt(0.5 / (RICE_FACTOR + 1))
  return PROFILE.map(({ delay, magnitude }) => {
    const phase = random.uniformRange(0, 2 * Math.PI)
    const part = (ray: number) => magnitude * (steady * ray + scatter * random.normal())
    return { delay, gain: [part(Math.cos(phase)), part(Math.sin(phase))] }
  })
}

const TAPS = 12
const PHASES = 512
/** Output sample 0 of `applyMultipath` is this input sample; as many again are needed after the last. */
export const CHANNEL_LEAD = 16

/** A Hann-windowed sinc for each fraction of a sample. */
const INTERPOLATOR = new Float32Array((PHASES + 1) * TAPS).map((_, index) => {
  const distance = (index % TAPS) - (TAPS / 2 - 1) - Math.floor(index / TAPS) / PHASES
  return sinc(distance) * Math.cos((Math.PI * distance) / TAPS) ** 2
})

export const getRequiredInputLength = (length: number, clockOffset: number) =>
  Math.ceil(length * (1 + clockOffset)) + 2 * CHANNEL_LEAD

/** The sum of the paths, as sampled by a receiver whose clock is slow by the share `clockOffset`. */
export function applyMultipath(
  sent: Signal,
  paths: ChannelPath[],
  clockOffset: number,
  length: number,
): Signal {
  const received = createZeroSignal(length)
  for (const { delay, gain } of paths) {
    for (let index = 0; index < length; index++) {
      const time = CHANNEL_LEAD + index * (1 + clockOffset) - delay
      const whole = Math.floor(time)
      const taps = Math.floor((time - whole) * PHASES + 0.5) * TAPS
      const first = whole - (TAPS / 2 - 1)
      let i = 0
      let q = 0
      for (let tap = 0; tap < TAPS; tap++) {
        i += INTERPOLATOR[taps + tap] * sent.i[first + tap]
        q += INTERPOLATOR[taps + tap] * sent.q[first + tap]
      }
      received.i[index] += gain[0] * i - gain[1] * q
      received.q[index] += gain[0] * q + gain[1] * i
    }
  }
  return received
}

/** Adds white Gaussian noise of this total power, in place. */
export function addNoise(signal: Signal, power: number, random: Random): Signal {
  const deviation = Math.sqrt(power / 2)
  for (let index = 0; index < signal.i.length; index++) {
    signal.i[index] += deviation * random.normal()
    signal.q[index] += deviation * random.normal()
  }
  return signal
}
