// A small residual network behind a blind receiver, which has already filtered the frame, recovered its clock and
// phase, and taken the classical measurements.
import { z } from 'zod'
import {
  batchNorm,
  dense,
  averageOverTime,
  applyConvBatchNorm,
  relu,
  applyResidualBlock,
} from '../../../engine/layers.ts'
import { tf } from '../../../engine/tf.ts'
import { defineBackbone } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { loadFrontEnd, tuneFrontEnd } from '../sift/frontEnd.ts'
import { MEASUREMENT_FAMILIES } from '../sift/measurements.ts'

/** Each block's width, as a multiple of the first, and its stride. */
const BLOCKS = [
  [1.5, 2],
  [2, 2],
  [2, 1],
  [3, 1],
]
const FEATURES = 96

export const receiverBackbone = defineBackbone({
  id: 'receiver',
  name: 'Receiver network',
  description: 'Timing and phase recovery, cumulants and spectral lines, then four residual blocks.',
  schema: z.strictObject({ width: setting.integer('Width', 32, [8, 128], 'Channels of the first layer.') }),
  make: ({ width }) => ({
    families: MEASUREMENT_FAMILIES,
    frontEnd: { tune: tuneFrontEnd, load: loadFrontEnd },
    forward(scope, { sequence, measurements }) {
      let x = relu(applyConvBatchNorm(scope.child('stem'), sequence, width, 5, 2))
      const blocks = BLOCKS.map(
        ([factor, stride], index) =>
          (x = applyResidualBlock(scope.child(index), x, Math.round(factor * width), stride)),
      )
      const pooled = blocks.slice(-2).map(averageOverTime)
      const measured = relu(dense(scope.child('measured'), measurements, 64, Math.SQRT2))
      const joint = dense(scope.child('joint'), tf.concat([pooled[1], measured], 1), FEATURES)
      const features = relu(batchNorm(scope.child('joint'), joint))
      return { features, layers: [...pooled, features] }
    },
  }),
})
