// Generalised convolutional prototype learning: CE(−d) + weight · d_y / 2, with d_k = ‖f − P_k‖² / D.
import { z } from 'zod'
import { getChannelCount, crossEntropy } from '../../../engine/layers.ts'
import { computeSquaredDistances } from '../../../engine/linearAlgebra.ts'
import { createNormalInitialiser, type Scope } from '../../../engine/scope.ts'
import type { Tensor } from '../../../engine/tf.ts'
import { defineObjective } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'

export function computePrototypeDistances(scope: Scope, features: Tensor, classCount: number) {
  const size = getChannelCount(features)
  const points = scope.weight('points', [classCount, size], createNormalInitialiser(0.1))
  return { points, distances: computeSquaredDistances(features, points).div(size) }
}

export const gcpl = defineObjective({
  id: 'gcpl',
  name: 'GCPL',
  description: 'Each class gathers round a learned prototype.',
  schema: z.strictObject({
    weight: setting.number('Weight', 0.1, [0, 100], 'Of the pull towards the prototype.'),
  }),
  make: ({ weight }) => ({
    logits: (scope, features, classCount) =>
      computePrototypeDistances(scope, features, classCount).distances.neg(),
    loss: ({ logits, targets }) =>
      crossEntropy(logits, targets).sub(
        logits
          .mul(targets)
          .sum(1)
          .mean()
          .mul(weight / 2),
      ),
  }),
})
