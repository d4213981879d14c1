// Gaussian noise that a WebGPU step generates from seeds, so that the host neither draws nor sends it.
import type { Random } from '../common/random.ts'
import { createHostMatrix, tf, type HostArray, type Tensor } from './tf.ts'

/** float32 holds every integer below this. */
const SEED_LIMIT = 2 ** 24

/** Two for each row. */
export function drawNoiseSeeds(random: Random, rowCount: number): HostArray {
  return createHostMatrix(
    new Float32Array(2 * rowCount).map(() => random.integer(SEED_LIMIT)),
    2,
  )
}

/** [rows, `columnCount`], with zero mean and unit variance. */
export function generateNoise(seeds: Tensor, columnCount: number): Tensor {
  return tf.engine().runKernel('SeededNormal', { seeds }, { columnCount })
}
