import { beforeAll, describe, expect, it, vi } from 'vitest'
import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { selectMatrixRows } from '../../src-main/common/rows.ts'
import { getCurrentDevice, startBackend } from '../../src-main/engine/backend.ts'
import { compileNativeStep } from '../../src-main/engine/native/compile.ts'
import { hasOneDnn } from '../../src-main/engine/native/fusions.ts'
import { loadGraph } from '../../src-main/engine/native/savedModel.ts'
import { interpretStep } from '../../src-main/engine/program.ts'
import { createFrozenScope, initialiseParameters } from '../../src-main/engine/scope.ts'
import { mapValues, createHostMatrix, createTensors } from '../../src-main/engine/tf.ts'
import { applyDdimStep, DdimSampler } from '../../src-main/methods/frames/diffusion/sampler.ts'
import { UNET_SCOPE } from '../../src-main/methods/frames/diffusion/training.ts'
import { applyUnet } from '../../src-main/methods/frames/diffusion/unet.ts'

vi.mock('../../src-main/engine/native/savedModel.ts', { spy: true })

const [WIDTH, LENGTH] = [16, 18]
const random = new Random('fusions')
const frames = (count: number) => random.normals(count * 2 * LENGTH)
const batch = {
  noisy: { shape: [3, 1, LENGTH, 2], values: frames(3) },
  sigma: createHostMatrix(Float32Array.of(0.1, 0.5, 0.9), 1),
}
const computeMaxDifference = (a, b) => Math.max(...a.map((value, index) => Math.abs(value - b[index])))
let parameters

function predict(compiler, step, inputs, precision = 'float32') {
  using program = compiler((given) => ({ outputs: { result: step(given) } }), inputs, {}, precision)
  return program.run(inputs).result.values
}
const velocity = (inputs) => applyUnet(createFrozenScope(parameters).child(UNET_SCOPE), inputs, WIDTH)

beforeAll(async () => {
  await startBackend()
  const { weight } = initialiseParameters(
    (scope) => applyUnet(scope.child(UNET_SCOPE), createTensors(batch) as any, WIDTH),
    1,
  )
  // Scales start at 1 and offsets at 0, which would hide a mix-up between them.
  parameters = mapValues(weight, ({ shape, values }) => ({
    shape,
    values: shape.length === 1 ? values.map((value) => value + random.uniformRange(-0.3, 0.3)) : values,
  }))
})

describe('a compiled U-Net', () => {
  it('matches eager execution, and approximately so at this device’s precision', () => {
    const plain = predict(interpretStep, velocity, batch)
    expect(computeMaxDifference(plain, batch.noisy.values)).toBeGreaterThan(0.5)
    expect(computeMaxDifference(plain, predict(compileNativeStep, velocity, batch))).toBeLessThan(1e-4)
    expect(
      computeMaxDifference(plain, predict(compileNativeStep, velocity, batch, getCurrentDevice().precision)),
    ).toBeLessThan(0.1)
  })

  it('keeps no norm or activation as separate passes', ({ skip }) => {
    skip(!hasOneDnn())
    predict(compileNativeStep, velocity, batch)
    const byOp = Object.groupBy(vi.mocked(loadGraph).mock.lastCall?.[0] ?? [], ({ op }) => op)
    expect(mapValues(byOp, (nodes) => nodes?.length)).toMatchObject({ _MklLayerNorm: 12, _MklSwish: 25 })
    expect(Object.keys(byOp).filter((op) => ['Mean', 'Rsqrt', 'Sigmoid'].includes(op))).toEqual([])
  })
})

describe('the sampler', () => {
  it('takes the DDIM steps of a plain loop', () => {
    let { noisy } = batch
    for (const [sigma, next] of [
      [0.6, 0.4],
      [0.4, 0.2],
      [0.2, 0],
    ]) {
      const level = (value) => createHostMatrix(new Float32Array(3).fill(value), 1)
      const step = (given) => applyDdimStep(given.noisy, velocity(given), given.sigma, given.next)
      noisy = {
        ...noisy,
        values: predict(interpretStep, step, { noisy, sigma: level(sigma), next: level(next) }),
      }
    }
    using sampler = new DdimSampler(parameters, { width: WIDTH }, LENGTH)
    expect(computeMaxDifference(noisy.values, sampler.denoise(batch.noisy.values, 0.6, 3))).toBeLessThan(0.05)
  })

  it('restores a frame the same way whatever its batch and order', () => {
    using sampler = new DdimSampler(parameters, { width: WIDTH }, LENGTH)
    // More than one batch and not a whole number of them, so that batches mix noise levels.
    const noisy = frames(300)
    const together = sampler.denoise(noisy, 0.6, 3)
    // Some CPUs' kernels round a batch's last columns differently.
    const rounding = getCurrentDevice().precision === 'float32' ? 1e-5 : 0.02
    for (const rows of [[299], random.shuffle(range(300)).subarray(0, 140)]) {
      const alone = sampler.denoise(selectMatrixRows(noisy, 2 * LENGTH, rows), 0.6, 3)
      expect(computeMaxDifference(alone, selectMatrixRows(together, 2 * LENGTH, rows))).toBeLessThan(rounding)
    }
  })
})
