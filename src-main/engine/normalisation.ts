// Normalisation within a frame, which unlike batch norm is the same in training and inference.
// engine/native/fusions.ts recognises exactly these sequences of ops.
import { getChannelCount } from './layers.ts'
import { applyCustomGradient } from './native/kernels.ts'
import { NORM_EPSILON } from './portableKernels.ts'
import { createConstantInitialiser, type Scope } from './scope.ts'
import { isTensorflowActive, tf, type Tensor } from './tf.ts'

type Average = (values: Tensor) => Tensor

function computeMoments(average: Average, x: Tensor) {
  const mean = average(x)
  return { mean, variance: average(tf.squaredDifference(x, mean)) }
}

/** Zero mean and unit variance, where `average` gives a mean that broadcasts over its input. */
function standardise(x: Tensor, average: Average, moments = () => computeMoments(average, x)): Tensor {
  return applyCustomGradient([x], () => {
    const { mean, variance } = moments()
    const gain = variance.add(NORM_EPSILON).rsqrt()
    const value = x.sub(mean).mul(gain)
    return {
      value,
      saved: [value, gain],
      gradient: (dy, [y, savedGain]) => [
        dy
          .sub(average(dy))
          .sub(y.mul(average(dy.mul(y))))
          .mul(savedGain),
      ],
    }
  })
}

/** Over the channels of each time step. */
export function channelNorm(x: Tensor): Tensor {
  return standardise(x, (values) => values.mean(-1, true))
}

/** Over time and each group of channels of [1, time, frames, channels], with a learned scale and offset for each channel. */
export function groupNorm(scope: Scope, x: Tensor, groups: number): Tensor {
  const channels = getChannelCount(x)
  const size = channels / groups
  const pooling = new Float32Array(size * size).fill(1 / size)
  const overTime: Average = (values) => values.mean(1, true)
  const overGroup: Average = (values) =>
    tf.matMul(values.reshape([-1, size]), tf.tensor(pooling, [size, size])).reshape(values.shape)
  // A group's variance is the mean of its channels' variances plus the variance of their means.
  const moments = () => {
    const channelMoments = computeMoments(overTime, x)
    const mean = overGroup(channelMoments.mean)
    return {
      mean,
      variance: overGroup(channelMoments.variance.add(tf.squaredDifference(channelMoments.mean, mean))),
    }
  }
  // oneDNN needs the moments by column. On WebGPU, one reduction over both axes fuses with the ops around it.
  const standardised = isTensorflowActive()
    ? standardise(x, (values) => overGroup(overTime(values)), moments)
    : standardise(x.reshape([x.shape[1] ?? 0, -1, size]), (values) => values.mean([0, 2], true)).reshape(
        x.shape,
      )
  return standardised
    .mul(scope.weight('scale', [channels], createConstantInitialiser(1)))
    .add(scope.weight('offset', [channels], createConstantInitialiser(0)))
}
