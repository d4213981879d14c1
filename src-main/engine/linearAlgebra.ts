// Dense linear algebra for scorers, on TensorFlow's kernels.
import { tf, type HostArray, type Tensor } from './tf.ts'

/** Runs a few ops eagerly on arrays from host memory. */
export function runEagerOps(inputs: HostArray[], callback: (...tensors: Tensor[]) => Tensor): HostArray {
  tf.engine().startScope()
  try {
    const result = callback(...inputs.map(({ shape, values }) => tf.tensor(values, shape)))
    return { shape: result.shape, values: result.dataSync<'float32'>() }
  } finally {
    tf.engine().endScope()
  }
}

export function computeCovariance(rows: HostArray): HostArray {
  return runEagerOps([rows], (x) => {
    const centred = x.sub(x.mean(0))
    const products = tf.matMul(centred, centred, true)
    // Some CPUs' kernels round the two triangles differently.
    return products.add(products.transpose()).div(2 * Math.max(1, rows.shape[0] - 1))
  })
}

/** [rows of a, rows of b]. */
export function computeSquaredDistances(a: Tensor, b: Tensor): Tensor {
  return a
    .square()
    .sum(1, true)
    .add(b.square().sum(1))
    .sub(tf.matMul(a, b, false, true).mul(2))
}
