// OOK at about one sample a pulse, as Mode S is usually recorded, has no two levels unless its pulses happen to
// align with the samples. It still shows as a carrier whose amplitude, and not its phase, changes at every sample.
import { argMax } from '../../common/statistics.ts'
import { computePeriodogram, interpolatePeakFrequency, nextPowerOfTwo } from '../fourier.ts'
import { computeMovingAverage } from '../sequences.ts'
import { shiftFrequency, type Signal } from '../signal.ts'
import type { Confirmation } from './types.ts'

const SAMPLE_COUNTS = { min: 64, max: 1024 }
const CARRIER_WINDOW = 32
/** Of the variance along the carrier to that across it. Noise gives 1. */
const MIN_VARIANCE_RATIO = 2.2
/** Of the amplitude's variance to its squared mean. */
const DEPTH = { min: 0.2, max: 2 }
const MAX_LAG_CORRELATION = 0.35

export function confirmFastKeying(signal: Signal): Confirmation | undefined {
  const { length } = signal.i
  if (length < SAMPLE_COUNTS.min || length > SAMPLE_COUNTS.max) return undefined
  const power = computePeriodogram(signal, 2 * nextPowerOfTwo(length))
  const { i, q } = shiftFrequency(
    { i: signal.i.slice(), q: signal.q.slice() },
    -interpolatePeakFrequency(power, argMax(power)),
  )
  const [carrierI, carrierQ] = [i, q].map((part) => computeMovingAverage(part, CARRIER_WINDOW))
  let [along, across, carrier, lagged, previous] = [0, 1e-30, 0, 0, 0]
  for (let index = 0; index < length; index++) {
    const level = Math.hypot(carrierI[index], carrierQ[index]) + 1e-30
    const deviation = (i[index] * carrierI[index] + q[index] * carrierQ[index]) / level - level
    along += deviation ** 2
    across += ((q[index] * carrierI[index] - i[index] * carrierQ[index]) / level) ** 2
    carrier += level ** 2
    lagged += deviation * previous
    previous = deviation
  }
  const isKeyed =
    along > DEPTH.min * carrier && along < DEPTH.max * carrier && lagged < MAX_LAG_CORRELATION * along
  if (!isKeyed || along < MIN_VARIANCE_RATIO * across) return undefined
  const reason = 'A carrier of steady phase is keyed at about one sample a pulse.'
  return { label: 'OOK', margin: along / across / MIN_VARIANCE_RATIO, symbolRate: null, reason }
}
