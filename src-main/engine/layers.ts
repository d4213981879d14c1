// Sequences are [frames, 1, time, channels], the layout that oneDNN convolves without reordering.
import type { Tensor4D } from '@tensorflow/tfjs'
import { addBias, normaliseBatch, relu, sigmoid, tanh, applyCustomGradient } from './native/kernels.ts'
import { NORM_EPSILON } from './portableKernels.ts'
import { createConstantInitialiser, createNormalInitialiser, type Initialiser, type Scope } from './scope.ts'
import { tf, type Tensor } from './tf.ts'

export { addBias, relu, sigmoid, stopGradient, tanh } from './native/kernels.ts'

const NORM_MOMENTUM = 0.1

export const getChannelCount = (x: Tensor) => x.shape[x.rank - 1]
export const getSequenceLength = (x: Tensor) => x.shape[x.rank - 2]

export function dense(
  scope: Scope,
  x: Tensor,
  units: number,
  gain = 1,
  bias: Initialiser = createConstantInitialiser(0),
): Tensor {
  const inputs = getChannelCount(x)
  const product = tf.matMul(
    x,
    scope.weight('kernel', [inputs, units], createNormalInitialiser(gain / Math.sqrt(inputs))),
  )
  return addBias(product, scope.weight('bias', [units], bias))
}

export function getConvolutionKernel(
  scope: Scope,
  size: number,
  inputs: number,
  filters: number,
  gain = Math.SQRT2,
) {
  return scope.weight(
    'kernel',
    [1, size, inputs, filters],
    createNormalInitialiser(gain / Math.sqrt(size * inputs)),
  )
}

export function convolveWithKernel(x: Tensor, kernel: Tensor, stride = 1): Tensor {
  return tf.conv2d(x as Tensor4D, kernel as Tensor4D, [1, stride], 'same')
}

export function conv1d(scope: Scope, x: Tensor, filters: number, size = 3, stride = 1, gain = Math.SQRT2) {
  return convolveWithKernel(x, getConvolutionKernel(scope, size, getChannelCount(x), filters, gain), stride)
}

function getNormParameters(parent: Scope, channels: number, initialScale: number) {
  const scope = parent.child(`norm${parent.normSuffix}`)
  return {
    scope,
    scale: scope.weight('scale', [channels], createConstantInitialiser(initialScale)),
    offset: scope.weight('offset', [channels], createConstantInitialiser(0)),
    mean: scope.statistic('mean', [channels], createConstantInitialiser(0)),
    variance: scope.statistic('variance', [channels], createConstantInitialiser(1)),
  }
}

/** Batch norm at inference is x · gain + bias. */
function getFrozenNorm(parent: Scope, channels: number) {
  const { scale, offset, mean, variance } = getNormParameters(parent, channels, 1)
  const gain = scale.mul(variance.add(NORM_EPSILON).rsqrt())
  return { gain, bias: offset.sub(mean.mul(gain)) }
}

export function batchNorm(parent: Scope, x: Tensor, initialScale = 1): Tensor {
  if (!parent.training) {
    const { gain, bias } = getFrozenNorm(parent, getChannelCount(x))
    return addBias(x.mul(gain), bias)
  }
  if (x.rank === 2)
    return batchNorm(parent, x.reshape([-1, 1, 1, getChannelCount(x)]), initialScale).reshape(x.shape)
  const { scope, scale, offset, mean, variance } = getNormParameters(parent, getChannelCount(x), initialScale)
  const updateMovingAverage = (running: Tensor, latest: Tensor) =>
    running.mul(1 - NORM_MOMENTUM).add(latest.mul(NORM_MOMENTUM))
  return normaliseBatch(x, scale, offset, (batchMean, batchVariance) => {
    scope.update('mean', updateMovingAverage(mean, batchMean))
    scope.update('variance', updateMovingAverage(variance, batchVariance))
  })
}

/** A convolution and its batch norm, which at inference is folded into the kernel. */
export function applyConvBatchNorm(
  scope: Scope,
  x: Tensor,
  filters: number,
  size = 3,
  stride = 1,
  initialScale = 1,
) {
  const kernel = getConvolutionKernel(scope, size, getChannelCount(x), filters)
  if (scope.training) return batchNorm(scope, convolveWithKernel(x, kernel, stride), initialScale)
  const { gain, bias } = getFrozenNorm(scope, filters)
  return addBias(convolveWithKernel(x, kernel.mul(gain), stride), bias)
}

/** Two convolutions and a shortcut, activated after the sum. It starts as the shortcut alone. */
export function applyResidualBlock(scope: Scope, x: Tensor, filters: number, stride: number): Tensor {
  const first = relu(applyConvBatchNorm(scope.child('first'), x, filters, 3, stride))
  const body = applyConvBatchNorm(scope.child('second'), first, filters, 3, 1, 0.1)
  const keepsShape = stride === 1 && getChannelCount(x) === filters
  return relu(body.add(keepsShape ? x : applyConvBatchNorm(scope.child('shortcut'), x, filters, 1, stride)))
}

export function maxPool(x: Tensor, size: number): Tensor {
  return tf.maxPool(x as Tensor4D, [1, size], [1, size], 'valid')
}

/** [frames, channels]. */
export function averageOverTime(x: Tensor): Tensor {
  const [frames, , length, channels] = x.shape
  return applyCustomGradient([x], () => ({
    value: x.reshape([frames, length, channels]).mean(1),
    gradient: (dy) => [dy.div(length).reshape([frames, 1, 1, channels]).tile([1, 1, length, 1])],
  }))
}

/** Repeats each time step. */
export function upsampleNearest(x: Tensor, factor: number): Tensor {
  if (factor === 1) return x
  const [frames, , length, channels] = x.shape
  return tf.concat(new Array<Tensor>(factor).fill(x), 3).reshape([frames, 1, length * factor, channels])
}

export function silu(x: Tensor): Tensor {
  return x.mul(sigmoid(x))
}

export function gelu(x: Tensor): Tensor {
  return x.mul(x.mul(Math.SQRT1_2).erf().add(1)).mul(0.5)
}

export function normaliseRowsL2(x: Tensor): Tensor {
  return x.mul(x.square().sum(-1, true).add(1e-12).rsqrt())
}

export function logSoftmax(logits: Tensor): Tensor {
  return applyCustomGradient([logits], () => {
    const shifted = logits.sub(logits.max(-1, true))
    const value = shifted.sub(shifted.exp().sum(-1, true).log())
    return { value, saved: [value], gradient: (dy, [y]) => [dy.sub(y.exp().mul(dy.sum(-1, true)))] }
  })
}

/** The mean over frames; `targets` are rows of probabilities. */
export function crossEntropy(logits: Tensor, targets: Tensor): Tensor {
  return logSoftmax(logits).mul(targets).sum().div(-logits.shape[0])
}

/** One LSTM layer over a list of [frames, channels] time steps. Returns every step's output. */
export function lstm(scope: Scope, steps: Tensor[], units: number): Tensor[] {
  const inputs = getChannelCount(steps[0]) + units
  const kernel = scope.weight('kernel', [inputs, 4 * units], createNormalInitialiser(1 / Math.sqrt(inputs)))
  // The forget gate starts open, so that early steps still reach the loss.
  const bias = scope.weight('bias', [4 * units], (_, size) => new Float32Array(size).fill(1, 0, units))
  let output: Tensor = tf.zeros([steps[0].shape[0], units])
  let cell = output
  return steps.map((step) => {
    const [forgetGate, inputGate, outputGate, candidate] = tf.split(
      addBias(tf.matMul(tf.concat([step, output], 1), kernel), bias),
      4,
      1,
    )
    cell = sigmoid(forgetGate)
      .mul(cell)
      .add(sigmoid(inputGate).mul(tanh(candidate)))
    return (output = sigmoid(outputGate).mul(tanh(cell)))
  })
}
