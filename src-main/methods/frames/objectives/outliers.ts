// Outlier exposure without outside data: some frames of each batch are distorted, and each kind of distortion is
// a further class. The network then has to learn what makes a class itself, not only what tells it from the others.
import { z } from 'zod'
import { splitRows } from '../../../common/rows.ts'
import { crossEntropy, dense } from '../../../engine/layers.ts'
import type { Scope } from '../../../engine/scope.ts'
import { tf, type Tensor } from '../../../engine/tf.ts'
import { defineObjective } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { DISTORTIONS } from '../sift/distortions.ts'
import { computeLinearLogits } from './softmax.ts'

const outlierLogits = (scope: Scope, features: Tensor, kinds: number) =>
  dense(scope.child('outliers'), features, kinds)

export const outlierExposureObjective = defineObjective({
  id: 'outliers',
  name: 'Synthetic outliers',
  description: 'Cross-entropy, with distorted copies of known frames as further classes.',
  schema: z.strictObject({
    share: setting.number('Outlier fraction', 0.3, [0, 0.9], 'Of each batch.'),
    kinds: setting.integer(
      'Outlier classes',
      DISTORTIONS.length,
      [1, 64],
      'The kinds of outlier are shared among these.',
    ),
  }),
  make: ({ share, kinds }) => ({
    logits: computeLinearLogits,
    loss: ({ scope, features, logits, targets }) =>
      crossEntropy(tf.concat([logits, outlierLogits(scope, features, kinds)], 1), targets),
    outliers: {
      classCount: kinds,
      logits: (scope, features) => outlierLogits(scope, features, kinds),
      corrupt(frames, labels, firstLabel, random) {
        const width = frames.length / labels.length
        const originals = splitRows(frames.slice(), width)
        splitRows(frames, width).forEach((frame, row) => {
          if (random.uniform() >= share) return
          const kind = random.integer(DISTORTIONS.length)
          DISTORTIONS[kind](frame, originals[(row + 1) % labels.length], random)
          labels[row] = firstLabel + (kind % kinds)
        })
      },
    },
  }),
})
