import * as fc from 'fast-check'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeAll, describe, expect, it, vi } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { Random } from '../../src-main/common/random.ts'
import { getCurrentDevice, startBackend } from '../../src-main/engine/backend.ts'
import { FrozenNetwork } from '../../src-main/engine/inference.ts'
import { batchNorm, conv1d, applyConvBatchNorm } from '../../src-main/engine/layers.ts'
import { getNativeBackend } from '../../src-main/engine/native/binding.ts'
import { compileNativeStep } from '../../src-main/engine/native/compile.ts'
import { getLearningRate } from '../../src-main/engine/optimiser.ts'
import { interpretStep } from '../../src-main/engine/program.ts'
import { createConstantInitialiser, initialiseParameters } from '../../src-main/engine/scope.ts'
import { readTensorFile, writeTensorFile } from '../../src-main/engine/tensorFile.ts'
import { mapValues, createHostMatrix, tf, createHostVector } from '../../src-main/engine/tf.ts'
import { Trainer } from '../../src-main/engine/trainer.ts'
import { trainNetwork } from '../../src-main/engine/trainingLoop.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { createEncoderTestTask, createUnetTestTask } from '../support/tasks.ts'

beforeAll(startBackend)
const directory = createScratchDirectory()

function collectLosses(task, compiler, precision) {
  using trainer = new Trainer(task, compiler, precision)
  return Array.from({ length: task.steps }, (_, step) => trainer.runStep(step).loss)
}

describe('a compiled step', () => {
  it.each([
    ['SigRes34 with CPL', () => createEncoderTestTask('sigres34', 'cpl')],
    ['DRSN with filters and centre loss', () => createEncoderTestTask('drsn', 'centre', { filters: 2 })],
    ['LSTM with GCPL', () => createEncoderTestTask('lstm', 'gcpl', { units: 8, samplesPerStep: 8 })],
    ['a GAN in turn with plain ARPL', () => createEncoderTestTask('sigres10', 'arpl-cs')],
    ['the receiver network with outliers', () => createEncoderTestTask('receiver', 'outliers')],
    ['a conditional U-Net', createUnetTestTask],
  ])('matches the eager one for %s', (_, makeTask) => {
    const eager = collectLosses(makeTask(), interpretStep, 'float32')
    const compiled = collectLosses(makeTask(), compileNativeStep, 'float32')
    expect(new Set(eager).size).toBe(4)
    compiled.forEach((loss, step) =>
      expect(Math.abs(loss / eager[step] - 1)).toBeLessThan(step ? 0.01 : 1e-5),
    )
  })

  it('stays near float32 at this device’s precision', () => {
    const exact = collectLosses(createEncoderTestTask('sigres10', 'softmax'), compileNativeStep, 'float32')
    collectLosses(
      createEncoderTestTask('sigres10', 'softmax'),
      compileNativeStep,
      getCurrentDevice().precision,
    ).forEach((loss, step) => expect(Math.abs(loss / exact[step] - 1)).toBeLessThan(0.03))
  })

  it('leaks no tensor over 2,000 steps, and no session', () => {
    const { binding } = getNativeBackend()
    const countResources = () => [
      tf.memory().numTensors,
      binding.getNumOfTensors(),
      binding.getNumOfSavedModels(),
    ]
    const before = countResources()
    trainNetwork(createEncoderTestTask('sigres10', 'softmax', {}, { steps: 2000, batchSize: 8 }), () => {})
    expect(countResources()).toEqual(before)
  })

  it('refuses a step that reads a tensor back', () => {
    const step = ({ x }) => ({ outputs: { y: tf.scalar(x.sum().dataSync()[0]) } })
    expect(() => compileNativeStep(step as any, { x: createHostVector([1]) }, {}, 'float32')).toThrow(
      /read a tensor back/,
    )
  })
})

describe('the optimiser', () => {
  /** Two steps on the loss w², from w = 1. */
  function descend(optimiser) {
    const evaluate = (scope) => ({
      loss: scope.child('net').weight('kernel', [1], createConstantInitialiser(1)).square().sum(),
    })
    const optimisers = { net: { learningRate: 0.1, weightDecay: 0.5, schedule: 'constant', ...optimiser } }
    const task = {
      steps: 2,
      seed: 0,
      optimisers,
      routines: [[{ network: 'net', evaluate }]],
      getBatch: () => ({}),
    }
    return trainNetwork(task, () => {}).parameters['net/kernel'].values[0]
  }

  it('takes AdamW’s steps', () => {
    // The first step gives 1 − 0.1 (1 + 0.5) = 0.85, so the gradients are 2 and 1.7.
    const direction = (0.09 * 2 + 0.1 * 1.7) / 0.19 / Math.sqrt((0.000999 * 4 + 0.001 * 1.7 ** 2) / 0.001999)
    expect(descend({ kind: 'adamw' })).toBeCloseTo(0.85 - 0.1 * (direction + 0.5 * 0.85), 4)
  })

  it('takes SGD’s steps', () => {
    expect(descend({ kind: 'sgd' })).toBeCloseTo(0.75 - 0.1 * (0.9 * 2.5 + 2.5 * 0.75), 5)
  })

  it('follows its schedule', () => {
    const rates = (schedule) =>
      [0.1, 0.55, 0.95].map(
        (index) => +getLearningRate({ learningRate: 1, schedule } as any, index).toFixed(3),
      )
    expect(rates('one-cycle')).toEqual([1, 0.5, 0.008])
    expect(rates('step')).toEqual([1, 0.1, 0.001])
  })

  it('throws when the loss diverges', () => {
    expect(() => descend({ kind: 'sgd', learningRate: 1e30 })).toThrow(/diverged at step 2/)
  })
})

it('resumes from a checkpoint to exactly the weights of an uninterrupted run', () => {
  const task = () => createEncoderTestTask('sigres10', 'softmax', {}, { steps: 10 })
  const uninterrupted = trainNetwork(task(), () => {})
  const checkpoint = join(directory, 'checkpoint')
  let now = 0
  const clock = vi.spyOn(performance, 'now').mockImplementation(() => (now += 60_000))
  const crash = ({ step }) => {
    if (step === 6) throw new Error('crash')
  }
  expect(() => trainNetwork(task(), crash, { checkpoint })).toThrow('crash')
  clock.mockRestore()

  const repeated: number[] = []
  const resumed = trainNetwork(task(), ({ step }, isEarlier) => void (isEarlier || repeated.push(step)), {
    checkpoint,
  })
  expect(repeated).toEqual([6, 7, 8, 9, 10])
  expect(resumed.parameters).toEqual(uninterrupted.parameters)
})

it('gives the same answer with batch norm folded into the kernel', () => {
  const random = new Random(1)
  const x = random.normals(5 * 8 * 2)
  const { weight, statistic } = initialiseParameters(
    (scope) => applyConvBatchNorm(scope, tf.tensor(x, [5, 1, 8, 2]), 4),
    1,
  )
  const parameters = mapValues({ ...weight, ...statistic }, ({ shape, values }) => ({
    shape,
    values: values.map(() => random.uniformRange(0.2, 1)),
  }))
  const forward = (scope, { x }) => ({
    folded: applyConvBatchNorm(scope, x, 4),
    apart: batchNorm(scope, conv1d(scope, x, 4)),
  })
  using network = new FrozenNetwork(parameters, forward as any, { x: [1, 8, 2] }, 4)
  const { folded, apart } = network.run({ x })
  expect(folded).toHaveLength(5 * 8 * 4)
  folded.forEach((value, index) => expect(value).toBeCloseTo(apart[index], 4))
})

it('reads back a tensor file, and rejects it if modified or truncated', () => {
  const path = join(directory, 'tensors')
  const arrays = { a: createHostMatrix(Float32Array.of(1, 2, 3, NaN), 2), 'b/é': createHostVector([]) }
  writeTensorFile(path, { note: '<b>' }, arrays)
  expect(readTensorFile(path)).toEqual({ meta: { note: '<b>' }, arrays })
  const bytes = readFileSync(path)
  const property = fc.property(fc.nat(bytes.length - 1), fc.nat(255), (index, flip) => {
    writeFileSync(
      path,
      flip ? bytes.map((byte, other) => (other === index ? byte ^ flip : byte)) : bytes.subarray(0, index),
    )
    expect(() => readTensorFile(path)).toThrow(InputError)
  })
  return fc.assert(property, { seed: 4 })
})
