import { argMax, sum } from '../../common/statistics.ts'
import { computeDistance } from './distance.ts'
import type { BurstFeatures } from './signature.ts'

const MAX_MEDOID_CANDIDATES = 24

/** At most `limit` items, at even intervals. */
export const sampleEvenly = <Item>(items: Item[], limit: number): Item[] =>
  items.length <= limit
    ? items
    : Array.from({ length: limit }, (_, index) => items[Math.floor((index * items.length) / limit)])

/** The index of the burst nearest to the others, within an even sample of them. */
export function findMedoid(features: BurstFeatures[]): number {
  const sample = sampleEvenly([...features.keys()], MAX_MEDOID_CANDIDATES)
  return sample[argMax(sample.map((a) => -sum(sample.map((b) => computeDistance(features[a], features[b])))))]
}
