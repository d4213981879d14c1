// The second paper's loss: CE + weight · (1/2N) Σ‖x − c_y‖², with the centres moved by SGD of their own.
import { z } from 'zod'
import { getChannelCount, crossEntropy } from '../../../engine/layers.ts'
import { createConstantInitialiser } from '../../../engine/scope.ts'
import { tf } from '../../../engine/tf.ts'
import { defineObjective } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { computeLinearLogits } from './softmax.ts'

export const centreLossObjective = defineObjective({
  id: 'centre',
  name: 'Centre loss',
  description: 'Cross-entropy, with features drawn towards a centre for each class.',
  schema: z.strictObject({
    weight: setting.number(
      'Weight',
      1,
      [0, 1000],
      'Divided by the feature size; 128 gives the paper’s literal formula.',
    ),
    centreRate: setting.number('Centre rate', 0.5, [0, 1], 'The centres’ own learning rate.'),
  }),
  make: ({ weight, centreRate }) => ({
    logits: computeLinearLogits,
    loss({ scope, features, logits, targets }) {
      const [frames, size] = [features.shape[0], getChannelCount(features)]
      const centres = scope.statistic(
        'centres',
        [getChannelCount(targets), size],
        createConstantInitialiser(0),
      )
      const offsets = features.sub(tf.matMul(targets, centres))
      scope.update('centres', centres.add(tf.matMul(targets, offsets, true).mul(centreRate / frames)))
      return crossEntropy(logits, targets).add(
        offsets
          .square()
          .sum()
          .mul(weight / size / (2 * frames)),
      )
    },
  }),
})
