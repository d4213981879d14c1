// OFDM repeats the end of each symbol before it. That shows as a correlation at the symbol's useful length, which
// comes and goes at the symbol rate.
import { range } from '../../common/frames.ts'
import { median } from '../../common/statistics.ts'
import { computeAutocorrelation, nextPowerOfTwo, computePeriodogram } from '../fourier.ts'
import { computeMovingAverage } from '../sequences.ts'
import { computeLagProduct, type Signal } from '../signal.ts'

export interface CyclicPrefix {
  /** In symbols per sample. Null where there are too few symbols to tell. */
  symbolRate: number | null
  /** Chance gives about 12. */
  prominence: number
}

const MIN_CARRIERS = 7
/** What noise reaches about once in 200 searches. */
export const MIN_PREFIX_PROMINENCE = 22
/** A signal that repeats more of itself than this repeats its packets. */
const MAX_CORRELATION = 0.33
/** As shares of the useful length. */
const PREFIXES = [0.03, 0.35]
const HARMONICS = [0, 1, -1, 2, -2]
const LAGS_TRIED = 5
const MIN_SYMBOLS = 8

/** Single carriers mostly stay below this range, and speech and pulses above it. */
export const isGaussian = (kurtosis: number) => kurtosis > 1.65 && kurtosis < 2.9

/** The lags at which the signal correlates best with itself, and more than at the lags around them. */
function findCandidateLags(signal: Signal, core: number): number[] {
  const { length } = signal.i
  const [shortest, longest] = [Math.ceil(MIN_CARRIERS / core), Math.floor(length / 2.2)]
  const shares = computeAutocorrelation(signal, nextPowerOfTwo(length + longest)).subarray(shortest, longest)
  const sizes = shares.map((share, index) => Math.sqrt(share / (length - shortest - index)))
  const usual = computeMovingAverage(sizes, Math.round(60 / core))
  const peaks = range(sizes.length).filter(
    (index) => sizes[index] > sizes[index - 1] && sizes[index] >= sizes[index + 1],
  )
  const best = peaks.sort((a, b) => sizes[b] / usual[b] - sizes[a] / usual[a]).subarray(0, LAGS_TRIED)
  return best.some((index) => shares[index] > MAX_CORRELATION ** 2)
    ? []
    : Array.from(best, (index) => shortest + index)
}

/** A prefix is short, so its correlation has lines at the first multiples of the symbol rate, all about as strong. */
function evaluatePrefix(signal: Signal, lag: number, core: number): CyclicPrefix {
  const { length } = signal.i
  const size = nextPowerOfTwo(2 * (length - lag))
  const power = computePeriodogram(computeLagProduct(signal, lag), size)
  const getPower = (bin: number) => power[(Math.round(bin) + size) % size]
  const reach = Math.max(40, Math.ceil((3 * size) / lag))
  const around =
    median(Float32Array.from({ length: 2 * reach }, (_, step) => getPower(step - reach))) / Math.LN2
  const floor = Math.max(around, (length - lag) / core)
  let best = { bin: 0, strength: 0 }
  for (let bin = size / (lag * (1 + PREFIXES[1])); bin < size / (lag * (1 + PREFIXES[0])); bin += 0.5) {
    const lines = HARMONICS.map((harmonic) => getPower(harmonic * bin))
    // One line alone is a tone or an echo.
    const limit = 2.5 * median(lines)
    const strength = lines.reduce((total, line) => total + Math.min(line, limit), 0)
    if (strength > best.strength) best = { bin, strength }
  }
  return {
    symbolRate: length < MIN_SYMBOLS * lag ? null : best.bin / size,
    prominence: best.strength / floor,
  }
}

/** The likeliest prefix of a signal of unit power that is `core` cycles per sample wide. */
export function findCyclicPrefix(signal: Signal, core: number): CyclicPrefix {
  let best: CyclicPrefix = { symbolRate: null, prominence: 0 }
  for (const lag of findCandidateLags(signal, core)) {
    const prefix = evaluatePrefix(signal, lag, core)
    if (prefix.prominence > best.prominence) best = prefix
    if (best.prominence > 2 * MIN_PREFIX_PROMINENCE) break
  }
  return best
}
