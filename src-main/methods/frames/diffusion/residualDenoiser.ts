// A residual network over patches of samples, which predicts the clean frame. Each block is modulated by its own mean
// over time, which carries what a whole frame has in common: symbol timing, carrier phase and channel.
import {
  applyConvBatchNorm,
  averageOverTime,
  conv1d,
  dense,
  getChannelCount,
  getSequenceLength,
  relu,
} from '../../../engine/layers.ts'
import type { Scope } from '../../../engine/scope.ts'
import { tf, type Tensor } from '../../../engine/tf.ts'
import type { UnetInputs } from './unet.ts'

const PATCH_SAMPLES = 8
const BLOCK_COUNT = 6
/** Brings the σ of scoring to the scale of the other inputs. */
const SIGMA_GAIN = 4

export function applyResidualDenoiser(
  scope: Scope,
  { noisy, sigma, classes }: UnetInputs,
  width: number,
): Tensor {
  const length = getSequenceLength(noisy)
  const patchCount = Math.ceil(length / PATCH_SAMPLES)
  const patches = noisy
    .pad([
      [0, 0],
      [0, 0],
      [0, patchCount * PATCH_SAMPLES - length],
      [0, 0],
    ])
    .reshape([-1, 1, patchCount, 2 * PATCH_SAMPLES])
  // A sampler may give one row of each for all frames.
  const conditions = [sigma, ...(classes ? [classes] : [])].map((rows) =>
    rows.mul(SIGMA_GAIN).broadcastTo([noisy.shape[0], getChannelCount(rows)]),
  )
  let x = conv1d(scope.child('input'), patches, width, 3, 1, 1)
  for (let index = 0; index < BLOCK_COUNT; index++) x = applyBlock(scope.child(index), x, conditions)
  return conv1d(scope.child('output'), x, 2 * PATCH_SAMPLES, 3, 1, 0.3)
    .reshape([-1, 1, patchCount * PATCH_SAMPLES, 2])
    .slice([0, 0, 0], [-1, 1, length])
}

function applyBlock(scope: Scope, x: Tensor, conditions: Tensor[]): Tensor {
  const width = getChannelCount(x)
  const hidden = relu(applyConvBatchNorm(scope.child('first'), x, width))
  const summary = tf.concat([averageOverTime(hidden), ...conditions], 1)
  const context = relu(dense(scope.child('context'), summary, width, Math.SQRT2))
  const gains = dense(scope.child('gains'), context, width, 0.5).add(1).reshape([-1, 1, 1, width])
  return x.add(applyConvBatchNorm(scope.child('second'), hidden.mul(gains), width, 1, 1, 0.1))
}
