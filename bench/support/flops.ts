// How much of a network's time its matrix products would take, at the best rate that this machine reaches.
import type { Tensor4D } from '@tensorflow/tfjs'
import { Random } from '../../src-main/common/random.ts'
import { compileStep } from '../../src-main/engine/backend.ts'
import { concatShards, splitIntoShards } from '../../src-main/engine/batchShards.ts'
import { createFrozenScope, initialiseParameters, type Scope } from '../../src-main/engine/scope.ts'
import { tf, type Tensor, type Tensors } from '../../src-main/engine/tf.ts'
import { sortTopologically } from '../../src-main/engine/webgpu/compiler/graph.ts'
import { traceGraph } from '../../src-main/engine/webgpu/compiler/trace.ts'
import type { Precision } from '../../src-preload/contract/types/devices.ts'
import { measureMedianSeconds } from '../timing.ts'

const [ROWS, WIDTH, PRODUCTS] = [1024, 512, 48]

/** In GFLOP/s: a compiled chain of matrix products, written as the convolutions that may run in bfloat16. */
export function measureMatmulRate(precision: Precision): number {
  const random = new Random('products')
  const inputs = { x: { shape: [2, 1, ROWS / 2, WIDTH], values: random.normals(ROWS * WIDTH) } }
  const step = (given: Tensors) => {
    const matrix = tf.tensor4d(random.normals(WIDTH * WIDTH, WIDTH ** -0.5), [1, 1, WIDTH, WIDTH])
    const chain = ({ x }: Tensors) => {
      for (let product = 0; product < PRODUCTS; product++) x = tf.conv2d(x as Tensor4D, matrix, 1, 'valid')
      return { x: x.slice([0, 0, 0, 0], [1, 1, 1, 1]) }
    }
    return { outputs: concatShards(splitIntoShards(given).map(chain)) }
  }
  using program = compileStep(step, inputs, {}, precision)
  return (2 * PRODUCTS * ROWS * WIDTH * WIDTH) / measureMedianSeconds(() => program.run(inputs), 7, 1) / 1e9
}

/** The floating-point operations of the convolutions and matrix products in one forward pass. */
export function countMatmulFlops(forward: (scope: Scope) => Tensor): number {
  const { weight, statistic } = initialiseParameters(forward, 0)
  const step = () => ({ outputs: { result: forward(createFrozenScope({ ...weight, ...statistic })) } })
  const products = sortTopologically([traceGraph(step, {}, {}).outputs.result]).filter(
    (node) => node.kind === 'product',
  )
  return 2 * products.reduce((total, { rows, columns, depth }) => total + rows * columns * depth, 0)
}
