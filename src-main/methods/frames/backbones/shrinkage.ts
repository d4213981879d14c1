// The second paper's deep residual shrinkage network, and the two plainer networks of equal depth beside it.
// A block is shortcut + sign(u) · max(|u| − τ, 0), with τ = mean|u| · sigmoid(FC(ReLU(BN(FC(mean|u|))))).
import { z } from 'zod'
import {
  batchNorm,
  getChannelCount,
  conv1d,
  dense,
  getSequenceLength,
  averageOverTime,
  applyConvBatchNorm,
  relu,
  sigmoid,
} from '../../../engine/layers.ts'
import type { Scope } from '../../../engine/scope.ts'
import { tf, type Tensor } from '../../../engine/tf.ts'
import { defineBackbone } from '../../parts/interfaces.ts'
import { filterSetting, createFilteredBackbone } from './selfLearningFilter.ts'

const WIDTHS = [32, 32, 64, 64, 128, 128]

/** `threshold` is not negative and broadcasts over `x`. */
export function softThreshold(x: Tensor, threshold: Tensor): Tensor {
  return relu(x.sub(threshold)).sub(relu(x.neg().sub(threshold)))
}

function applyShrinkage(scope: Scope, x: Tensor): Tensor {
  const channels = getChannelCount(x)
  const level = averageOverTime(relu(x).mul(2).sub(x))
  const hidden = relu(batchNorm(scope, dense(scope.child('hidden'), level, channels)))
  const threshold = level.mul(sigmoid(dense(scope.child('share'), hidden, channels)))
  return softThreshold(x, threshold.reshape([-1, 1, 1, channels]))
}

/** Takes every second step and pads the channels with zeros. */
function downsampleShortcut(x: Tensor, width: number): Tensor {
  const even =
    getSequenceLength(x) % 2
      ? x.pad([
          [0, 0],
          [0, 0],
          [0, 1],
          [0, 0],
        ])
      : x
  const [kept] = tf.split(even.reshape([x.shape[0], 1, -1, 2 * getChannelCount(x)]), 2, 3)
  return width === getChannelCount(x)
    ? kept
    : tf.concat([kept, tf.zeros([...kept.shape.slice(0, 3), width - getChannelCount(x)])], 3)
}

function createNetworkFactory({ shortcuts, shrinks }: { shortcuts: boolean; shrinks: boolean }) {
  return ({ filters }: { filters: number }) =>
    createFilteredBackbone(filters, (root, input) => {
      let x = conv1d(root.child('stem'), input, WIDTHS[0])
      const outputs = WIDTHS.map((width, block) => {
        const scope = root.child(block)
        const stride = block % 2 ? 1 : 2
        const first = relu(
          applyConvBatchNorm(scope.child('first'), relu(batchNorm(scope, x)), width, 3, stride),
        )
        const second = conv1d(scope.child('second'), first, width)
        const body = shrinks ? applyShrinkage(scope.child('shrink'), second) : second
        return (x = shortcuts ? body.add(stride === 1 ? x : downsampleShortcut(x, width)) : body)
      })
      const features = averageOverTime(relu(batchNorm(root, x)))
      return { features, layers: [...outputs.slice(-3, -1).map(averageOverTime), features] }
    })
}

const schema = z.strictObject(filterSetting)

export const drsn = defineBackbone({
  id: 'drsn',
  name: 'DRSN',
  description: 'Six residual blocks that learn a soft threshold for each channel.',
  schema,
  make: createNetworkFactory({ shortcuts: true, shrinks: true }),
})

export const resnet = defineBackbone({
  id: 'resnet',
  name: 'ResNet',
  description: 'DRSN without the shrinkage.',
  schema,
  make: createNetworkFactory({ shortcuts: true, shrinks: false }),
})

export const cnn = defineBackbone({
  id: 'cnn',
  name: 'CNN',
  description: 'DRSN without the shrinkage and the shortcuts.',
  schema,
  make: createNetworkFactory({ shortcuts: false, shrinks: false }),
})
