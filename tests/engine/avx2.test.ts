// oneDNN limited to AVX2, as on most laptops. It reads this once, so the file has a process of its own.
import { beforeAll, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { computeCovariance } from '../../src-main/engine/linearAlgebra.ts'
import { createHostMatrix } from '../../src-main/engine/tf.ts'
import { transposeFrames } from '../../src-main/methods/data/frameOps.ts'

Object.assign(process.env, { ONEDNN_MAX_CPU_ISA: 'AVX2', WAVESIFT_PRECISION: 'float32' })
beforeAll(startBackend)

it.each([13, 37, 70, 131])('a covariance of %i values is symmetric to the bit, as Cholesky needs', (size) => {
  const { values } = computeCovariance(createHostMatrix(new Random(size).normals(1500 * size), size))
  expect(transposeFrames(values, size, size)).toEqual(values)
})
