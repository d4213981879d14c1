// UNetV0 for the v-objective: three levels, each returning skip + gate · branch, with every item modulated by the
// noise level (and the class, where there is one). Inside, sequences are [1, time, frames, channels]: every frame's
// every channel is then a column, so a batch-norm kernel can do the group norm of a whole batch at once.
import type { Tensor4D } from '@tensorflow/tfjs'
import {
  addBias,
  getChannelCount,
  getConvolutionKernel,
  dense,
  gelu,
  getSequenceLength,
  silu,
} from '../../../engine/layers.ts'
import { channelNorm, groupNorm } from '../../../engine/normalisation.ts'
import { createConstantInitialiser, createNormalInitialiser, type Scope } from '../../../engine/scope.ts'
import { tf, type Tensor } from '../../../engine/tf.ts'

const FACTORS = [1, 2, 2]
const BLOCKS_PER_STAGE = 2
const GROUPS = 8
const EMBEDDING_SIZE = 128

export interface UnetInputs {
  /** [frames, 1, time, 2]. */
  noisy: Tensor
  /** [frames, 1]. */
  sigma: Tensor
  /** One-hot, for the class-conditional model. */
  classes?: Tensor
}

/** Predicts v. `width` is the first level's channel count, and each level doubles it. */
export function applyUnet(scope: Scope, { noisy, sigma, classes }: UnetInputs, width: number): Tensor {
  const condition = silu(embedCondition(scope.child('embedding'), sigma, classes))
  const length = getSequenceLength(noisy)
  const padded = noisy.transpose([1, 2, 0, 3]).pad([
    [0, 0],
    [0, -length & 3],
    [0, 0],
    [0, 0],
  ])
  return applyLevel(scope, padded, condition, width, 0).slice([0, 0], [1, length]).transpose([2, 0, 1, 3])
}

function embedCondition(scope: Scope, sigma: Tensor, classes: Tensor | undefined): Tensor {
  const angles = sigma
    .mul(scope.weight('frequencies', [EMBEDDING_SIZE], createNormalInitialiser(1)))
    .mul(2 * Math.PI)
  let x = gelu(dense(scope.child(0), tf.concat([sigma, angles.sin(), angles.cos()], 1), EMBEDDING_SIZE))
  if (classes)
    x = x.add(
      tf.matMul(
        classes,
        scope.weight('classes', [getChannelCount(classes), EMBEDDING_SIZE], createNormalInitialiser(1)),
      ),
    )
  return gelu(dense(scope.child(2), gelu(dense(scope.child(1), x, EMBEDDING_SIZE)), EMBEDDING_SIZE))
}

function applyLevel(parent: Scope, skip: Tensor, condition: Tensor, width: number, depth: number): Tensor {
  const scope = parent.child(`level${depth}`)
  const factor = FACTORS[depth]
  let x = applyBiasedConvolution(scope.child('down'), skip, width, factor, factor)
  for (let index = 0; index < 2 * BLOCKS_PER_STAGE; index++) {
    if (index === BLOCKS_PER_STAGE && depth + 1 < FACTORS.length)
      x = applyLevel(parent, x, condition, 2 * width, depth + 1)
    // Otherwise tracing holds every activation at once: gigabytes, at a GPU batch size.
    x = tf.tidy(() => applyBlock(scope.child(index), x, condition))
  }
  const branch = applyBiasedConvolution(scope.child('up'), repeatSteps(x, factor), getChannelCount(skip))
  return skip.add(branch.mul(computeModulation(scope.child('gate'), condition, branch, 1)))
}

function applyBlock(scope: Scope, x: Tensor, condition: Tensor): Tensor {
  let body = x
  for (const half of [scope.child('first'), scope.child('second')]) {
    body = applyBiasedConvolution(half, silu(groupNorm(half, body, GROUPS)), getChannelCount(x))
  }
  return channelNorm(x.add(body))
    .mul(computeModulation(scope.child('scale'), condition, x, 1))
    .add(computeModulation(scope.child('shift'), condition, x, 0))
}

/** A value for each frame and channel of `x`, which starts near `initial`. */
function computeModulation(scope: Scope, condition: Tensor, x: Tensor, initial: number): Tensor {
  return dense(scope, condition, getChannelCount(x), 0.3, createConstantInitialiser(initial)).reshape([
    1,
    1,
    -1,
    getChannelCount(x),
  ])
}

function repeatSteps(x: Tensor, factor: number): Tensor {
  const [, length, frames, channels] = x.shape
  return tf.concat(new Array<Tensor>(factor).fill(x), 2).reshape([1, length * factor, frames, channels])
}

function applyBiasedConvolution(scope: Scope, x: Tensor, filters: number, size = 3, stride = 1): Tensor {
  const kernel = getConvolutionKernel(scope, size, getChannelCount(x), filters, 0.6).reshape([
    size,
    1,
    -1,
    filters,
  ])
  return addBias(
    tf.conv2d(x as Tensor4D, kernel as Tensor4D, [stride, 1], 'same'),
    scope.weight('bias', [filters], createConstantInitialiser(0)),
  )
}
