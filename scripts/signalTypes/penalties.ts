// Logistic regression: log-odds of one type = intercept − Σ penalty. A penalty is a sum of ramps between neighbouring
// knots, with non-negative weights, so it never falls as the difference grows.
import { Random } from '../../src-main/common/random.ts'
import { argMax, sum } from '../../src-main/common/statistics.ts'
import {
  computeDistance,
  createPairMetric,
  getPairKeying,
  KNOTS,
  type Metric,
  type Penalties,
} from '../../src-main/methods/signalTypes/distance.ts'
import { computeVariability } from '../../src-main/methods/signalTypes/prototypes.ts'
import { KEYINGS, type BurstFeatures, type Keying } from '../../src-main/methods/signalTypes/signature.ts'
import { listTerms, type Term } from '../../src-main/methods/signalTypes/terms.ts'
import { LIBRARY_SIZE, selectOtherCaptures } from './examples.ts'

/** A burst beside the nearest example of a type. */
interface Comparison {
  burst: BurstFeatures
  example: BurstFeatures
  neighbours: BurstFeatures[]
  isMatch: boolean
}

/** The share of a comparison that falls to each set of penalties. */
type Mixture = (term: Term, comparison: Comparison) => number[]

/** Shares the weight among correlated parameters, so that no single measurement decides. */
const RIDGE = 6
const SWEEP_COUNT = 40

/** Each capture meets its own type, and the types around it, among which are the siblings of its protocol. */
function listComparisons(
  protocols: BurstFeatures[][],
  exampleCounts: number[],
  metric?: Metric,
): Comparison[] {
  const random = new Random('comparisons')
  return protocols.flatMap((bursts, position) =>
    bursts.flatMap((burst, heldOut) =>
      Array.from({ length: LIBRARY_SIZE + 1 }, (_, slot) => {
        const offset = slot - LIBRARY_SIZE / 2
        const examples = selectOtherCaptures(
          protocols[(protocols.length + position + offset) % protocols.length],
          heldOut,
          random.choice(exampleCounts),
        )
        const example =
          examples[metric ? argMax(examples.map((one) => -computeDistance(burst, one, Infinity, metric))) : 0]
        return {
          burst,
          example,
          neighbours: examples.filter((one) => one !== example),
          isMatch: offset === 0,
        }
      }),
    ),
  )
}

/** The ramps between the knots, then the indicator of a missing parameter. */
function evaluateBasis(difference: number, index: number): number {
  if (index === KNOTS.length - 1) return Number(Number.isNaN(difference))
  return Math.max(0, Math.min(1, (difference - KNOTS[index]) / (KNOTS[index + 1] - KNOTS[index]))) || 0
}

/** Coordinate descent with Newton steps. Column 0 is the negated intercept, and is unconstrained. */
function fitWeights(columns: Float32Array[], targets: Uint8Array): Float64Array {
  const weights = new Float64Array(columns.length)
  const logOdds = new Float64Array(targets.length)
  const probabilities = new Float64Array(targets.length).fill(0.5)
  function updateWeight(index: number): void {
    const column = columns[index]
    let curvature = index === 0 ? 0 : RIDGE
    let gradient = curvature * weights[index]
    for (let row = 0; row < column.length; row++) {
      gradient += column[row] * (targets[row] - probabilities[row])
      curvature += column[row] ** 2 * probabilities[row] * (1 - probabilities[row])
    }
    const step = Math.max(index === 0 ? -1 : -Math.min(1, weights[index]), Math.min(1, -gradient / curvature))
    if (Math.abs(step) < 1e-3) return
    weights[index] += step
    for (let row = 0; row < column.length; row++) {
      if (column[row] === 0) continue
      logOdds[row] -= step * column[row]
      probabilities[row] = 1 / (1 + Math.exp(-logOdds[row]))
    }
  }
  for (let sweep = 0; sweep < SWEEP_COUNT; sweep++) {
    for (let index = 1; index < columns.length; index++) {
      if (index % KNOTS.length === 1) updateWeight(0)
      updateWeight(index)
    }
  }
  return weights
}

/** A table holds the penalty at each knot, and then for a missing parameter. */
function fitKeying(all: Comparison[], keying: Keying, setCount: number, getShares: Mixture) {
  const comparisons = all.filter(
    ({ burst, example }) =>
      getPairKeying(burst, example) === keying && !burst.isClutter && !example.isClutter,
  )
  const terms = listTerms(keying)
  const columns = terms.flatMap((term) => {
    const differences = Float32Array.from(comparisons, ({ burst, example }) =>
      term.computeDifference(burst, example),
    )
    const shares = comparisons.map((comparison) => getShares(term, comparison))
    return Array.from({ length: setCount * KNOTS.length }, (_, index) =>
      differences.map(
        (difference, row) =>
          shares[row][Math.floor(index / KNOTS.length)] * evaluateBasis(difference, index % KNOTS.length),
      ),
    )
  })
  const weights = fitWeights(
    [new Float32Array(comparisons.length).fill(1), ...columns],
    Uint8Array.from(comparisons, ({ isMatch }) => Number(isMatch)),
  )
  const getTable = (set: number, termIndex: number) => {
    const own = weights.subarray(1 + (termIndex * setCount + set) * KNOTS.length)
    return [...KNOTS.map((_, index) => sum(own.subarray(0, index))), own[KNOTS.length - 1]]
  }
  return { keying, terms, getTable, intercept: -weights[0] }
}

/** A keying whose identical bursts are weaker evidence carries the difference in its first term. */
function fitPenaltySets(comparisons: Comparison[], setCount: number, getShares: Mixture): Penalties[] {
  const fits = KEYINGS.map((keying) => fitKeying(comparisons, keying, setCount, getShares))
  const maxIntercept = Math.max(...fits.map(({ intercept }) => intercept))
  return Array.from({ length: setCount }, (_, set) => {
    const entries = fits.map(({ keying, terms, getTable, intercept }) => {
      const tables = terms.map(({ name }, index) => [
        name,
        getTable(set, index).map((penalty) =>
          Number((penalty + (index === 0 ? maxIntercept - intercept : 0)).toFixed(2)),
        ),
      ])
      return [keying, Object.fromEntries(tables)]
    })
    return Object.fromEntries(entries) as Penalties
  })
}

export function fitPenalties(protocols: BurstFeatures[][]) {
  const [pair] = fitPenaltySets(listComparisons(protocols, [1]), 1, () => [1])
  const [constant, variable] = fitPenaltySets(
    listComparisons(protocols, [2, 3, 3], createPairMetric(pair)),
    2,
    (term, { example, neighbours }) => {
      const variability = computeVariability(term, example, neighbours)
      return [1 - variability, variability]
    },
  )
  return { pair, constant, variable }
}
