// Adversarial reciprocal points: CE(g) + weight · max(0, d_y − r + 1), with g_k = d_k − f · P_k and r learned.
import { z } from 'zod'
import { getChannelCount, crossEntropy, relu } from '../../../engine/layers.ts'
import { createConstantInitialiser } from '../../../engine/scope.ts'
import { tf } from '../../../engine/tf.ts'
import { defineObjective, type Objective } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { computePrototypeDistances } from './gcpl.ts'

export const arplSettings = { weight: setting.number('Weight', 0.1, [0, 100], 'Of the limit on open space.') }

export function createArplObjective({ weight }: { weight: number }): Objective {
  return {
    logits(scope, features, classCount) {
      const { points, distances } = computePrototypeDistances(scope, features, classCount)
      return distances.sub(tf.matMul(features, points, false, true))
    },
    loss({ scope, features, logits, targets }) {
      const own = computePrototypeDistances(scope, features, getChannelCount(targets))
        .distances.mul(targets)
        .sum(1)
      const excess = relu(own.sub(scope.weight('radius', [1], createConstantInitialiser(0))).add(1))
      return crossEntropy(logits, targets).add(excess.mean().mul(weight))
    },
  }
}

export const arpl = defineObjective({
  id: 'arpl',
  name: 'ARPL',
  description: 'Each class moves away from a learned point that stands for everything else.',
  schema: z.strictObject(arplSettings),
  make: createArplObjective,
})
