import { z } from 'zod'
import { groupIndicesByLabel, splitRows } from '../../../common/rows.ts'
import { runEagerOps, computeSquaredDistances } from '../../../engine/linearAlgebra.ts'
import type { HostArray, HostArrays } from '../../../engine/tf.ts'
import { defineScorer } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { mapByClass, gatherRows } from './byClass.ts'

export function subsampleByClass(
  rows: HostArray,
  labels: Int32Array,
  classCount: number,
  limit: number,
): HostArrays {
  const kept = groupIndicesByLabel(labels, classCount).map((positions) => {
    const stride = Math.max(1, positions.length / limit)
    return gatherRows(
      rows,
      Array.from(
        { length: Math.min(limit, positions.length) },
        (_, index) => positions[Math.floor(index * stride)],
      ),
    )
  })
  return Object.fromEntries(kept.entries())
}

/** Each row's distance from the `rank`-th nearest kept row of the class given for it. */
export function computeNeighbourDistances(
  kept: HostArrays,
  rows: HostArray,
  classes: Int32Array,
  rank: number,
): Float32Array {
  return mapByClass(rows, classes, (own, label) => {
    const [count] = kept[label].shape
    const squared = runEagerOps([own, kept[label]], computeSquaredDistances).values
    return Float32Array.from(splitRows(squared, count), (row) =>
      Math.sqrt(Math.max(0, findKthSmallest(row, Math.min(rank, count)))),
    )
  })
}

/** The `rank`-th smallest value, by insertion into a short sorted list. */
function findKthSmallest(values: Float32Array, rank: number): number {
  const best = new Float32Array(rank).fill(Infinity)
  for (let index = 0; index < values.length; index++) {
    const value = values[index]
    if (value >= best[rank - 1]) continue
    let slot = rank - 1
    for (; slot > 0 && best[slot - 1] > value; slot--) best[slot] = best[slot - 1]
    best[slot] = value
  }
  return best[rank - 1]
}

export const nearestNeighbourScorer = defineScorer({
  id: 'neighbours',
  name: 'Nearest neighbour',
  description: 'The distance from the class’s k-th nearest training frame, over the last layers’ features.',
  schema: z.strictObject({
    rank: setting.integer('k', 10, [1, 200], 'Which neighbour counts.'),
    kept: setting.integer('Kept frames', 1000, [10, 4000], 'For each class.'),
  }),
  make: ({ rank, kept }) => ({
    fit({ encoded, classCount }) {
      const { descriptor, labels } = encoded()
      return subsampleByClass(descriptor, labels, classCount, kept)
    },
    load: (state) => ({
      score: ({ descriptor }, classes) => ({
        raw: computeNeighbourDistances(state, descriptor, classes, rank).map((distance) => -distance),
      }),
    }),
  }),
})
