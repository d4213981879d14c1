import { beforeAll, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { compileStep, activateDevice } from '../../src-main/engine/backend.ts'
import {
  assertMatchesReference,
  computeRelativeError,
} from '../../src-main/engine/devices/selfTestProcess.ts'
import type { SelfTestOutputs } from '../../src-main/engine/devices/types.ts'
import { compileNativeStep } from '../../src-main/engine/native/compile.ts'
import { computeSelfTestOutputs } from '../../src-main/engine/selfTest.ts'
import { Trainer } from '../../src-main/engine/trainer.ts'
import { DdimSampler } from '../../src-main/methods/frames/diffusion/sampler.ts'
import { createDiffusionTask } from '../../src-main/methods/frames/diffusion/training.ts'
import { BACKBONES, OBJECTIVES } from '../../src-main/methods/recipes/registry.ts'
import { createRandomExamples } from '../support/examples.ts'
import { SWIFTSHADER } from '../support/swiftShader.ts'
import { createEncoderTestTask, createUnetTestTask } from '../support/tasks.ts'

let cpuReference: { trial: SelfTestOutputs; denoised: Record<string, Float32Array[]> }

/** Three steps of an untrained network for each of two classes, on frames whose length needs padding. */
function denoiseFrames(network: 'unet' | 'residual') {
  const examples = createRandomExamples(4, 18, 1)
  const settings = {
    width: 8,
    steps: 1,
    epochs: 0,
    batchSize: 4,
    learningRate: 1,
    highestNoise: 1,
    aligned: false,
  }
  const denoisers = [1, 2].map(
    (seed) => new Trainer(createDiffusionTask(examples, { ...settings, network }, seed)).parameters,
  )
  using sampler = new DdimSampler(denoisers, { network, width: 8 }, 18)
  const noisy = new Random('noisy').normals(3 * 18 * 2)
  return [1, 0].map((label) => sampler.denoise(noisy, 0.5, 3, label))
}

// With no adapter this fails, and every test with it.
beforeAll(async () => {
  Object.assign(process.env, SWIFTSHADER, { WAVESIFT_PRECISION: 'float32' })
  await activateDevice('cpu', 'It is the reference.')
  cpuReference = {
    trial: computeSelfTestOutputs(),
    denoised: { unet: denoiseFrames('unet'), residual: denoiseFrames('residual') },
  }
  await activateDevice('webgpu', 'It is being tested.')
})

const withoutResidentDataset = (task) => ({ ...task, residentDataset: undefined })

function runOnBothBackends<Result>(makeTask, work: (trainer: Trainer) => Result): Result[] {
  return [compileNativeStep, compileStep].map((compiler) => {
    // TensorFlow gets batches from the host, so that they also check those that the GPU assembles.
    const task = compiler === compileNativeStep ? withoutResidentDataset(makeTask()) : makeTask()
    using trainer = new Trainer(task, compiler, 'float32')
    return work(trainer)
  })
}

const PAIRS: [string, string, object?][] = [
  ['receiver', 'outliers', { width: 8 }],
  ['sigres34', 'cpl'],
  ['sigres10', 'arpl-cs'],
  ['drsn', 'centre', { filters: 2 }],
  ['resnet', 'arpl'],
  ['cnn', 'softmax'],
  ['lstm', 'gcpl', { units: 8, samplesPerStep: 8, filters: 1 }],
]

// A part that is added later is tested too, with the plainest partner.
for (const { id } of BACKBONES) if (!PAIRS.some(([backbone]) => backbone === id)) PAIRS.push([id, 'softmax'])
for (const { id } of OBJECTIVES)
  if (!PAIRS.some(([, objective]) => objective === id)) PAIRS.push(['sigres10', id])

it.each([
  ...PAIRS.map(([backbone, objective, settings]) => ({
    name: `${backbone} with ${objective}`,
    makeTask: () => createEncoderTestTask(backbone, objective, settings, { batchSize: 8, reverse: true }),
  })),
  { name: 'the conditional U-Net', makeTask: () => withoutResidentDataset(createUnetTestTask(18, 4)) },
  {
    name: 'the residual denoiser',
    makeTask: () => withoutResidentDataset(createUnetTestTask(18, 8, 'residual')),
  },
])('gives TensorFlow’s loss and gradients for $name', ({ makeTask }) => {
  const [native, webgpu] = runOnBothBackends(makeTask, (trainer) => ({
    ...trainer.runStep(0),
    state: trainer.state,
  }))
  expect(Math.abs(webgpu.loss / native.loss - 1)).toBeLessThan(1e-5)
  // After one step, Adam's first moment is a tenth of the gradient.
  const compared = Object.keys(native.state).filter((key) => /first$|statistics/.test(key))
  expect(compared).not.toHaveLength(0)
  for (const key of compared)
    expect(computeRelativeError(webgpu.state[key].values, native.state[key].values), key).toBeLessThan(2e-3)
})

it('continues training from the weights and moments on the GPU, and from a state that is written to it', () => {
  const makeTask = () =>
    createEncoderTestTask('receiver', 'outliers', { width: 8 }, { batchSize: 8, learningRate: 0.01 })
  const [native, webgpu] = runOnBothBackends(makeTask, (trainer) => {
    const steps = () => Float32Array.from([0, 0, 0, 0], (step) => trainer.runStep(step + 1).loss)
    return { losses: steps(), again: (trainer.restart(makeTask()), steps()) }
  })
  expect(webgpu.losses[3]).toBeLessThan(webgpu.losses[0] * 0.8)
  expect(computeRelativeError(webgpu.losses, native.losses)).toBeLessThan(5e-3)
  expect(computeRelativeError(webgpu.again, webgpu.losses)).toBeLessThan(1e-4)
})

it('passes the self-test', () => {
  expect(() => assertMatchesReference(cpuReference.trial, computeSelfTestOutputs())).not.toThrow()
})

it.each(['unet', 'residual'] as const)('denoises with each class’s %s network as the CPU does', (network) => {
  const [first, second] = denoiseFrames(network)
  expect(computeRelativeError(first, cpuReference.denoised[network][0])).toBeLessThan(1e-4)
  expect(computeRelativeError(second, cpuReference.denoised[network][1])).toBeLessThan(1e-4)
  expect(computeRelativeError(first, second)).toBeGreaterThan(0.01)
})
