// The TensorFlow kernels of native/kernels.ts in tfjs ops, for every other back end. Inputs and outputs are in TensorFlow's order.
import { type Tensor, tf } from './tf.ts'

export const NORM_EPSILON = 1e-5

const getLeadingAxes = (x: Tensor) => x.shape.slice(1).map((_, axis) => axis)
const getRowCount = (x: Tensor) => x.size / x.shape[x.rank - 1]

export const PORTABLE_KERNELS: Record<string, (...inputs: Tensor[]) => Tensor[]> = {
  Relu: (x) => [x.relu()],
  Sigmoid: (x) => [x.sigmoid()],
  Tanh: (x) => [x.tanh()],
  ReluGrad: (dy, y) => [dy.mul(y.step())],
  SigmoidGrad: (y, dy) => [dy.mul(y).mul(tf.sub(1, y))],
  TanhGrad: (y, dy) => [dy.mul(tf.sub(1, y.square()))],
  BiasAdd: (x, bias) => [x.add(bias)],
  BiasAddGrad: (dy) => [dy.sum(getLeadingAxes(dy))],

  FusedBatchNormV3(x, scale, offset) {
    const rowCount = getRowCount(x)
    const mean = x.mean(getLeadingAxes(x))
    const variance = tf.squaredDifference(x, mean).mean(getLeadingAxes(x))
    const gain = variance.add(NORM_EPSILON).rsqrt()
    const value = x.sub(mean).mul(gain.mul(scale)).add(offset)
    // The last two are TensorFlow's reserve spaces, which only the gradient reads.
    return [value, mean, variance.mul(rowCount / Math.max(1, rowCount - 1)), mean, gain]
  },

  FusedBatchNormGradV3(dy, x, scale, mean, gain) {
    const standardised = x.sub(mean).mul(gain)
    const dOffset = dy.sum(getLeadingAxes(x))
    const dScale = dy.mul(standardised).sum(getLeadingAxes(x))
    const explained = standardised
      .mul(dScale)
      .add(dOffset)
      .mul(1 / getRowCount(x))
    return [dy.sub(explained).mul(gain.mul(scale)), dScale, dOffset]
  },
}
