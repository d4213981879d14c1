// A linear sweep of slope μ makes x(t + τ) x*(t) a tone at μτ, whatever its start frequency.
import { argMax, sum } from '../../common/statistics.ts'
import { computePeriodogram, nextPowerOfTwo } from '../fourier.ts'
import { computeLagProduct, type Signal } from '../signal.ts'
import type { Confirmation } from './types.ts'

/** In reciprocal bandwidths. */
const LAGS = [6, 24]
/** Of the lag product's power, within 30% of the tone's frequency. */
const MIN_TONE_SHARE = 0.3
const MIN_SWEEP_COUNT = 1.8

function findBeatTone(signal: Signal, lag: number) {
  const size = nextPowerOfTwo(signal.i.length)
  const power = computePeriodogram(computeLagProduct(signal, lag), size)
  const peak = argMax(power)
  const sign = peak < size / 2 ? 1 : -1
  let [centre, inside, mirrored] = [sign > 0 ? peak : size - peak, 0, 0]
  for (let round = 0; round < 3; round++) {
    let moment = (inside = mirrored = 0)
    for (let bin = Math.ceil(0.7 * centre); bin <= 1.3 * centre; bin++) {
      inside += power[(sign * bin) & (size - 1)]
      mirrored += power[(-sign * bin) & (size - 1)]
      moment += bin * power[(sign * bin) & (size - 1)]
    }
    centre = moment / inside
  }
  return { slope: centre / size / lag, share: centre > 3 ? (inside + mirrored) / sum(power) : 0 }
}

/** `bandwidth` is the swept band in cycles per sample. The symbol rate is that of the sweeps. */
export function confirmChirp(signal: Signal, bandwidth: number): Confirmation | undefined {
  const { length } = signal.i
  for (const cycles of LAGS) {
    const lag = Math.round(cycles / bandwidth)
    if (length < 8 * lag) break
    const near = findBeatTone(signal, lag)
    if (!(near.share > MIN_TONE_SHARE)) continue
    // The lines of a periodic signal stay where they are when the lag changes.
    const far = findBeatTone(signal, Math.round(1.7 * lag))
    const isLinear = far.share > 0.7 * MIN_TONE_SHARE && Math.abs(far.slope / near.slope - 1) < 0.08
    const symbolRate = far.slope / bandwidth
    if (!isLinear || symbolRate * length < MIN_SWEEP_COUNT) continue
    const reason = `The frequency sweeps linearly, with a time-bandwidth product of ${(bandwidth / symbolRate).toFixed(0)}.`
    return { label: 'Chirp', margin: near.share / MIN_TONE_SHARE, symbolRate, reason }
  }
  return undefined
}
