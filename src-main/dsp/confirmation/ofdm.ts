// OFDM is confirmed by a correlation at one lag that is confined to the same part of every symbol.
import { range } from '../../common/frames.ts'
import { computeAutocorrelation, computePeriodogram, nextPowerOfTwo } from '../fourier.ts'
import { computeMovingAverage } from '../sequences.ts'
import { computeLagProduct, type Signal } from '../signal.ts'
import { hasPhaseReversals } from './coherence.ts'
import type { Confirmation } from './types.ts'

const MIN_CARRIERS = 11
const LAG_CANDIDATE_COUNT = 2
const MIN_SYMBOLS = 5
/** In deviations. The largest over a search of noise is about 4.5. */
const MIN_SIGNIFICANCE = 6
const MIN_PREFIX_COHERENCE = 0.25

/** The best window of one prefix length in the lag product, folded at `period`, against the rest of the symbol. */
function foldPrefix({ i, q }: Signal, lag: number, period: number) {
  const binCount = Math.min(128, Math.round(period))
  const [real, imaginary, magnitude, energy] = [0, 1, 2, 3].map(() => new Float64Array(binCount))
  for (let index = 0, phase = 0; index < i.length; index++, phase += binCount / period) {
    if (phase >= binCount) phase -= binCount
    real[phase | 0] += i[index]
    imaginary[phase | 0] += q[index]
    const power = i[index] * i[index] + q[index] * q[index]
    magnitude[phase | 0] += Math.sqrt(power)
    energy[phase | 0] += power
  }
  const sumWindow = (values: Float64Array, first: number, count: number) => {
    let total = 0
    for (let bin = first; bin < first + count; bin++) total += values[bin % binCount]
    return total
  }
  const width = Math.max(1, Math.round(binCount * (1 - lag / period)))
  const totals = [real, imaginary, magnitude].map((values) => sumWindow(values, 0, binCount))
  let best = { inside: 0, outside: 0, samples: 0 }
  for (let first = 0; first < binCount; first++) {
    const [x, y, weight] = [real, imaginary, magnitude].map((values) => sumWindow(values, first, width))
    const inside = Math.hypot(x, y) / weight
    if (inside > best.inside)
      best = {
        inside,
        outside: Math.hypot(totals[0] - x, totals[1] - y) / (totals[2] - weight),
        // The effective count, which a few strong samples reduce.
        samples: weight ** 2 / sumWindow(energy, first, width),
      }
  }
  return best
}

/** `bandwidth` is in cycles per sample. */
export function confirmOfdm(signal: Signal, bandwidth: number): Confirmation | undefined {
  const { length } = signal.i
  const [shortest, longest] = [Math.ceil(MIN_CARRIERS / bandwidth), Math.floor(length / MIN_SYMBOLS)]
  if (longest < shortest + 2) return undefined
  const correlation = computeAutocorrelation(signal, nextPowerOfTwo(length)).subarray(shortest, longest)
  const background = computeMovingAverage(correlation, Math.round(60 / bandwidth))
  const excess = correlation.map((value, index) => value - 4 * background[index])
  const peaks = range(excess.length)
    .filter(
      (index) =>
        excess[index] > 0 &&
        correlation[index] * length * bandwidth > 5 &&
        excess[index] > excess[index - 1] &&
        excess[index] >= excess[index + 1],
    )
    .sort((a, b) => excess[b] - excess[a])
  for (const peak of peaks.subarray(0, LAG_CANDIDATE_COUNT)) {
    // A narrowband signal correlates at the neighbouring lags too.
    const reach = Math.ceil(2 / bandwidth)
    if (Math.min(correlation[peak - reach], correlation[peak + reach]) > 0.15 * correlation[peak]) continue
    const lag = shortest + peak
    const product = computeLagProduct(signal, lag)
    const size = 4 * nextPowerOfTwo(length)
    const power = computePeriodogram(product, size)
    let [period, strongest] = [0, 0]
    for (let bin = size / (1.29 * lag); bin < size / (1.03 * lag); bin += 0.25) {
      let strength = 0
      for (let harmonic = -4; harmonic <= 4; harmonic++)
        strength += power[Math.round(harmonic * bin) & (size - 1)]
      if (strength > strongest) [period, strongest] = [size / bin, strength]
    }
    if (!period) continue
    const { inside, outside, samples } = foldPrefix(product, lag, period)
    const significance = (inside - 0.5 * outside) * Math.sqrt(2 * samples * bandwidth)
    if (
      inside < MIN_PREFIX_COHERENCE ||
      outside > 0.6 * inside ||
      significance < (inside > 0.6 ? 1 : 1.2) * MIN_SIGNIFICANCE
    )
      continue
    if (hasPhaseReversals(signal, Math.ceil(5 / bandwidth))) return undefined
    const reason = `A cyclic prefix repeats ${(100 * (period / lag - 1)).toFixed(0)}% of each symbol, with about ${(lag * bandwidth).toFixed(0)} subcarriers.`
    return { label: 'OFDM', margin: significance / MIN_SIGNIFICANCE, symbolRate: 1 / period, reason }
  }
  return undefined
}
