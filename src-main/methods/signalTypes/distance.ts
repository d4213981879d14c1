// The distance from a burst to an example, in nats: how far the log-odds that they are of one type fall short of the
// highest possible. It is a sum of one monotonic, piecewise-linear penalty for each parameter, so that it can be
// explained term by term. `npm run signal-types` fits the penalties and the calibration on generated protocols.
import fitted from './fitted.json' with { type: 'json' }
import { KEYINGS, type BurstFeatures, type Keying } from './signature.ts'
import { listTerms, type Term } from './terms.ts'

/** The differences at which a penalty is tabulated. One more entry is the penalty for a missing parameter. */
export const KNOTS = [0, 0.005, 0.015, 0.04, 0.08, 0.16, 0.35, 0.7, 1.5]

/** For each keying and term name. */
export type Penalties = Record<Keying, Record<string, number[]>>

export interface DistanceModel {
  /** Between two bursts of which nothing else is known. */
  pair: Penalties
  /** For a parameter on which a type's examples agree, and for one on which they differ. */
  constant: Penalties
  variable: Penalties
  /** For 1, 2, and 3 or more distinct examples: evenly spaced quantiles of a burst's distance from its own type. */
  quantiles: number[][]
  /** The mean distance below which two groups merge. */
  linkage: number
}

export const FITTED_MODEL: DistanceModel = fitted

/** The terms of each keying with their penalties. */
export type Metric = Record<Keying, { term: Term; table: number[] }[]>

/** Exceeds every sum of penalties. */
const INCOMPARABLE_DISTANCE = 100

export function interpolatePenalty(table: number[], difference: number): number {
  if (Number.isNaN(difference)) return table[KNOTS.length]
  let upper = 1
  while (upper < KNOTS.length && KNOTS[upper] < difference) upper++
  if (upper === KNOTS.length) return table[upper - 1]
  const fraction = (difference - KNOTS[upper - 1]) / (KNOTS[upper] - KNOTS[upper - 1])
  return table[upper - 1] + fraction * (table[upper] - table[upper - 1])
}

/**
 * The keying whose terms compare two bursts. One tone of FSK, as a narrow receiver or a narrow box gives it, is
 * amplitude keying with the same timing and no deviation. A burst that is too weak to slice still has a duration, a
 * bandwidth and perhaps a symbol rate.
 */
export function getPairKeying(a: BurstFeatures, b: BurstFeatures): Keying {
  if (a.keying === b.keying) return a.keying
  return a.keying === 'none' || b.keying === 'none' ? 'none' : 'frequency'
}

export const createMetric = (getTable: (keying: Keying, term: Term) => number[]) =>
  Object.fromEntries(
    KEYINGS.map((keying) => [
      keying,
      listTerms(keying).map((term) => ({ term, table: getTable(keying, term) })),
    ]),
  ) as Metric

export const createPairMetric = (penalties: Penalties) =>
  createMetric((keying, { name }) => penalties[keying][name])

export const PAIR_METRIC = createPairMetric(FITTED_MODEL.pair)

/** May return early, with any value of at least `bound`. */
export function computeDistance(
  a: BurstFeatures,
  b: BurstFeatures,
  bound = Infinity,
  metric = PAIR_METRIC,
): number {
  if (a.hasSampleRate !== b.hasSampleRate) return INCOMPARABLE_DISTANCE
  let total = 0
  for (const { term, table } of metric[getPairKeying(a, b)]) {
    total += interpolatePenalty(table, term.computeDifference(a, b))
    if (total >= bound) break
  }
  return total
}

/** Beyond the last quantile, the score falls by a factor of e over this many nats. */
const TAIL_SCALE = 2

/** The fraction of a type's own bursts that lie farther than `distance` from the nearest of its examples. */
export function computeScore(distance: number, exampleCount: number): number {
  const quantiles = FITTED_MODEL.quantiles[Math.min(exampleCount, FITTED_MODEL.quantiles.length) - 1]
  const upper = quantiles.findIndex((quantile) => quantile > distance)
  if (upper < 0) return Math.exp((quantiles[quantiles.length - 1] - distance) / TAIL_SCALE) / quantiles.length
  if (upper === 0) return 1
  const fraction = (distance - quantiles[upper - 1]) / (quantiles[upper] - quantiles[upper - 1])
  return 1 - (upper - 1 + fraction) / quantiles.length
}
