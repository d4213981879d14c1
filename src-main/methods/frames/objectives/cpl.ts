// Circular prototype learning: ℓ_k = 1 − |cos(z, P_k) − R| against fixed prototypes, with CE on ℓ / τ.
import { z } from 'zod'
import { InputError } from '../../../common/errors.ts'
import { getChannelCount, crossEntropy, normaliseRowsL2 } from '../../../engine/layers.ts'
import { tf } from '../../../engine/tf.ts'
import { defineObjective } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { optimisePrototypes, createSimplexPrototypes } from './prototypes.ts'

export const cpl = defineObjective({
  id: 'cpl',
  name: 'Circular prototypes',
  description: 'Each class lies on a circle round a fixed prototype on the unit sphere.',
  schema: z.strictObject({
    radius: setting.number('R', 0.2, [0, 1], 'The cosine between a class and its prototype.'),
    temperature: setting.number('τ', 0.05, [0.001, 10], 'The softmax temperature.'),
    prototypes: setting.choice(
      'Prototypes',
      ['optimised', 'simplex'],
      'Pre-optimised as in the paper, or evenly spaced in closed form.',
    ),
  }),
  make: ({ radius, temperature, prototypes: placing }) => ({
    temperature,
    logits(scope, features, classCount) {
      const size = getChannelCount(features)
      if (classCount > size)
        throw new InputError(`Circular prototypes fit at most ${size} classes on this backbone.`)
      const prototypes = scope.statistic('prototypes', [classCount, size], (random) =>
        placing === 'simplex'
          ? createSimplexPrototypes(classCount, size)
          : optimisePrototypes(random, classCount, size),
      )
      const cosines = tf.matMul(normaliseRowsL2(features), prototypes, false, true)
      return tf.sub(1, cosines.sub(radius).abs()).div(temperature)
    },
    loss: ({ logits, targets }) => crossEntropy(logits, targets),
  }),
})
