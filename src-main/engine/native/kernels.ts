// TensorFlow kernels that tfjs does not reach, or whose gradients it builds from many slow ops.
import { NORM_EPSILON, PORTABLE_KERNELS } from '../portableKernels.ts'
import { isTensorflowActive, tf, type Tensor } from '../tf.ts'
import { attribute, DataType, getNativeBackend, type Attribute } from './binding.ts'

function runNativeKernel(
  op: string,
  inputs: Tensor[],
  attributes: Attribute[] = [],
  outputCount = 1,
): Tensor[] {
  if (!isTensorflowActive()) return PORTABLE_KERNELS[op](...inputs)
  const typed = [attribute.type('T', DataType.float32), ...attributes]
  return getNativeBackend().executeMultipleOutputs(op, typed, inputs, outputCount)
}

interface Differentiable {
  value: Tensor
  /** The tensors that `gradient` needs. */
  saved?: Tensor[]
  gradient(upstream: Tensor, saved: Tensor[]): Tensor[]
}

export function applyCustomGradient(inputs: Tensor[], forward: () => Differentiable): Tensor {
  return tf.customGrad((...args) => {
    const { value, saved = [], gradient } = forward()
    ;(args[inputs.length] as (tensors: Tensor[]) => void)(saved)
    return { value, gradFunc: gradient }
  })(...inputs)
}

/** An activation whose gradient kernel takes its output and the upstream gradient. */
function createActivation(op: string, order: (output: Tensor, upstream: Tensor) => Tensor[]) {
  return (x: Tensor): Tensor =>
    applyCustomGradient([x], () => {
      const [value] = runNativeKernel(op, [x])
      return { value, saved: [value], gradient: (dy, [y]) => runNativeKernel(`${op}Grad`, order(y, dy)) }
    })
}

export const relu = createActivation('Relu', (y, dy) => [dy, y])
export const sigmoid = createActivation('Sigmoid', (y, dy) => [y, dy])
export const tanh = createActivation('Tanh', (y, dy) => [y, dy])

/** Adds along the last axis, in the form that TensorFlow fuses into a convolution. */
export function addBias(x: Tensor, bias: Tensor): Tensor {
  return applyCustomGradient([x, bias], () => ({
    value: runNativeKernel('BiasAdd', [x, bias])[0],
    gradient: (dy) => [dy.clone(), runNativeKernel('BiasAddGrad', [dy])[0]],
  }))
}

/** Normalises a 4-D tensor by its batch's statistics, which `observe` receives (the variance unbiased). */
export function normaliseBatch(
  x: Tensor,
  scale: Tensor,
  offset: Tensor,
  observe: (mean: Tensor, variance: Tensor) => void,
): Tensor {
  const attributes = [
    attribute.type('U', DataType.float32),
    attribute.float('epsilon', NORM_EPSILON),
    attribute.bool('is_training', true),
  ]
  return applyCustomGradient([x, scale, offset], () => {
    const none = tf.zeros([0])
    const [value, mean, variance, ...reserved] = runNativeKernel(
      'FusedBatchNormV3',
      [x, scale, offset, none, none],
      attributes,
      6,
    )
    observe(mean, variance)
    return {
      value,
      saved: [x, scale, ...reserved],
      gradient: (dy, saved) =>
        runNativeKernel('FusedBatchNormGradV3', [dy, ...saved], attributes, 5).slice(0, 3),
    }
  })
}

export function stopGradient(x: Tensor): Tensor {
  return applyCustomGradient([x], () => ({ value: x.clone(), gradient: (dy) => [tf.zerosLike(dy)] }))
}
