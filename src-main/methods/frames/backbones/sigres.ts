// SigRes, the first paper's encoder: a stem that filters I and Q apart, then basic residual blocks in four stages.
import { z } from 'zod'
import {
  batchNorm,
  getChannelCount,
  getConvolutionKernel,
  convolveWithKernel,
  getSequenceLength,
  maxPool,
  averageOverTime,
  relu,
  applyResidualBlock,
} from '../../../engine/layers.ts'
import type { Scope } from '../../../engine/scope.ts'
import { tf, type Tensor } from '../../../engine/tf.ts'
import { defineBackbone } from '../../parts/interfaces.ts'
import { filterSetting, createFilteredBackbone } from './selfLearningFilter.ts'

const WIDTHS = [16, 32, 64, 128]

function applyStem(scope: Scope, x: Tensor): Tensor {
  const [channels, filters] = [getChannelCount(x), WIDTHS[0]]
  const kernel = getConvolutionKernel(scope, 5, channels, filters)
  // One convolution gives the I response and the Q response of each step, which then alternate along the time axis.
  const maskKernel = (parity: number) =>
    kernel.mul(tf.range(0, channels).mod(2).equal(parity).toFloat().reshape([-1, 1]))
  const responses = convolveWithKernel(x, tf.concat([maskKernel(0), maskKernel(1)], 3)).reshape([
    -1,
    1,
    2 * getSequenceLength(x),
    filters,
  ])
  return maxPool(relu(batchNorm(scope, responses)), 4)
}

function createSigresFactory(depths: number[]) {
  return ({ filters }: { filters: number }) =>
    createFilteredBackbone(filters, (scope, input) => {
      let x = applyStem(scope.child('stem'), input)
      const stages = depths.map((depth, stage) => {
        for (let block = 0; block < depth; block++) {
          x = applyResidualBlock(
            scope.child(`${stage}.${block}`),
            x,
            WIDTHS[stage],
            stage > 0 && block === 0 ? 2 : 1,
          )
        }
        return x
      })
      // As published, the last pool leaves out the final position.
      const features = maxPool(x, getSequenceLength(x) - 1).reshape([-1, getChannelCount(x)])
      return { features, layers: [...stages.slice(1, -1).map(averageOverTime), features] }
    })
}

const schema = z.strictObject(filterSetting)

export const sigres34 = defineBackbone({
  id: 'sigres34',
  name: 'SigRes34',
  description: 'The CPLDiff paper’s residual network of sixteen blocks.',
  schema,
  make: createSigresFactory([3, 4, 6, 3]),
})

export const sigres10 = defineBackbone({
  id: 'sigres10',
  name: 'SigRes10',
  description: 'SigRes with one block in each of its four stages.',
  schema,
  make: createSigresFactory([1, 1, 1, 1]),
})
