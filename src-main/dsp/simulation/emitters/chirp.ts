import type { Random } from '../../../common/random.ts'
import { modulateFrequency } from '../../signal.ts'
import type { Emitter, EmitterFactory } from './emitter.ts'

interface Sweep {
  /** In reciprocal bandwidths. */
  period: number
  direction: number
  triangle?: boolean
  /** Whether each sweep's start frequency carries data. */
  keyed: boolean
}

const createChirpEmitter = ({ period, direction, triangle, keyed }: Sweep, random: Random): Emitter => ({
  bandwidth: 1,
  hasSidelobes: false,
  clocked: false,
  send(length, samplesPerSymbol) {
    const span = Math.min(length, period * samplesPerSymbol)
    const shifts = Array.from({ length: Math.ceil(length / span) }, () => (keyed ? random.uniform() : 0))
    const frequency = new Float32Array(length).map((_, index) => {
      const share = (index / span + shifts[Math.floor(index / span)]) % 1
      return (direction * ((triangle ? Math.abs(2 * share - 1) : share) - 0.5)) / samplesPerSymbol
    })
    return modulateFrequency(frequency)
  },
})

/** Linear sweeps with a time-bandwidth product of up to `maxPeriod`. */
export const createChirpFactory =
  (maxPeriod: number): EmitterFactory =>
  (random) => {
    const [period, triangle, keyed] = [
      random.logUniform(24, maxPeriod),
      random.bernoulli(0.2),
      random.bernoulli(0.4),
    ]
    return createChirpEmitter({ period, triangle, keyed, direction: random.choice([-1, 1]) }, random)
  }
