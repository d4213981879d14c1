// Two LSTM layers over amplitude (of unit length for each frame) and phase / π.
import { z } from 'zod'
import { getChannelCount, getSequenceLength, lstm as lstmLayer } from '../../../engine/layers.ts'
import { tf, type Tensor } from '../../../engine/tf.ts'
import { defineBackbone } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { filterSetting, createFilteredBackbone } from './selfLearningFilter.ts'

/** Longer frames give several samples to each step, which bounds the unrolled graph. */
const MAX_STEPS = 128

function convertToPolar(x: Tensor): Tensor {
  const [i, q] = tf.split(x.reshape([x.shape[0], getSequenceLength(x), getChannelCount(x) / 2, 2]), 2, 3)
  const power = i.square().add(q.square()).add(1e-12)
  const amplitude = power.div(power.sum(1, true)).sqrt()
  return tf
    .concat([amplitude, tf.atan2(q, i.add(1e-6)).div(Math.PI)], 3)
    .reshape([x.shape[0], getSequenceLength(x), -1])
}

export const lstmBackbone = defineBackbone({
  id: 'lstm',
  name: 'LSTM',
  description: 'Two recurrent layers over amplitude and phase.',
  schema: z.strictObject({
    units: setting.integer('Units', 128, [8, 512], 'In each layer.'),
    samplesPerStep: setting.integer(
      'Samples per step',
      4,
      [1, 16],
      'The published network takes one, at four times the cost. Frames never take over 128 steps.',
    ),
    ...filterSetting,
  }),
  make: ({ units, samplesPerStep, filters }) =>
    createFilteredBackbone(filters, (scope, x) => {
      const samples = Math.max(samplesPerStep, Math.ceil(getSequenceLength(x) / MAX_STEPS))
      const stepCount = Math.floor(getSequenceLength(x) / samples)
      const polar = convertToPolar(x).slice([0, 0, 0], [-1, stepCount * samples, -1])
      const lower = lstmLayer(
        scope.child('lower'),
        tf.split(polar.reshape([x.shape[0], -1]), stepCount, 1),
        units,
      )
      const upper = lstmLayer(scope.child('upper'), lower, units)
      return { features: upper[stepCount - 1], layers: [lower[stepCount - 1], upper[stepCount - 1]] }
    }),
})
