// A type's own examples widen or narrow its distance: a parameter on which they agree counts for more, and one on
// which they differ, such as the length of a variable message, counts for less.
import {
  computeDistance,
  createMetric,
  createPairMetric,
  FITTED_MODEL,
  type DistanceModel,
  type Metric,
} from './distance.ts'
import type { BurstFeatures } from './signature.ts'
import type { Term } from './terms.ts'

/** An example with the metric around it. */
export interface Prototype {
  features: BurstFeatures
  metric: Metric
}

const NEIGHBOUR_COUNT = 2
/** In nats. A farther example is another mode or a mistake, and would make every parameter look variable. */
const MAX_NEIGHBOUR_DISTANCE = 12

/** From 0, where the other examples agree with `example`, to 1. */
export function computeVariability(term: Term, example: BurstFeatures, neighbours: BurstFeatures[]): number {
  const difference = Math.max(...neighbours.map((other) => term.computeDifference(example, other)))
  return Number.isFinite(difference) ? difference / (difference + term.tolerance) : 1
}

/** `examples` are distinct. */
export function createPrototypes(
  examples: BurstFeatures[],
  { pair, constant, variable }: Pick<DistanceModel, 'pair' | 'constant' | 'variable'> = FITTED_MODEL,
): Prototype[] {
  const pairMetric = createPairMetric(pair)
  return examples.map((features) => {
    const neighbours = examples
      .filter((other) => other !== features)
      .map((other) => ({ other, distance: computeDistance(features, other, Infinity, pairMetric) }))
      .filter(({ distance }) => distance < MAX_NEIGHBOUR_DISTANCE)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, NEIGHBOUR_COUNT)
      .map(({ other }) => other)
    if (neighbours.length === 0) return { features, metric: pairMetric }
    const metric = createMetric((keying, term) => {
      const variability = computeVariability(term, features, neighbours)
      return constant[keying][term.name].map(
        (penalty, index) => penalty + variability * (variable[keying][term.name][index] - penalty),
      )
    })
    return { features, metric }
  })
}

/** May return early, with any value of at least `bound`. */
export function computeTypeDistance(burst: BurstFeatures, prototypes: Prototype[], bound = Infinity): number {
  let nearest = bound
  for (const { features, metric } of prototypes)
    nearest = Math.min(nearest, computeDistance(burst, features, nearest, metric))
  return nearest
}
