import { join } from 'node:path'
import { afterEach, beforeAll, beforeEach, expect, it, vi } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { Random } from '../../src-main/common/random.ts'
import { compileStep, getCurrentDevice, activateDevice } from '../../src-main/engine/backend.ts'
import { FrozenNetwork } from '../../src-main/engine/inference.ts'
import { dense } from '../../src-main/engine/layers.ts'
import { getNativeBackend } from '../../src-main/engine/native/binding.ts'
import { getNotices, resetNotices } from '../../src-main/engine/notices.ts'
import { isOutOfMemory } from '../../src-main/engine/outOfMemory.ts'
import { createConstantInitialiser, initialiseParameters } from '../../src-main/engine/scope.ts'
import { createHostMatrix, tf } from '../../src-main/engine/tf.ts'
import { Trainer, type TrainingTask } from '../../src-main/engine/trainer.ts'
import { trainNetwork } from '../../src-main/engine/trainingLoop.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { createEncoderTestTask } from '../support/tasks.ts'

const directory = createScratchDirectory()
let real: ReturnType<typeof getNativeBackend>['binding']

beforeAll(async () => {
  await activateDevice('cpu', 'For a test.')
  real = getNativeBackend().binding
})
beforeEach(() => resetNotices())
afterEach(() => void (getNativeBackend().binding = real))

const OOM_MESSAGE =
  'Invalid TF_Status: 8\nMessage: OOM when allocating tensor with shape[64,1,128,32] and type float'

/** Makes one call of the binding fail whenever `shouldFail` returns true for its arguments. */
function injectOutOfMemory(call: string, shouldFail: (...args: any[]) => boolean) {
  const value = (...args) => {
    if (shouldFail(...args)) throw new Error(OOM_MESSAGE)
    return real[call](...args)
  }
  getNativeBackend().binding = Object.create(real, { [call]: { value } })
}

/** The loss is w · mean(x), so with SGD w counts the frames that it has seen. */
const createSumTask = (rows: number, steps = 1): TrainingTask => ({
  steps,
  seed: 0,
  optimisers: { net: { kind: 'sgd', momentum: 0, learningRate: 1, schedule: 'constant', weightDecay: 0 } },
  routines: [
    [
      {
        network: 'net',
        evaluate: (scope, { x }) => ({
          loss: x.mean().mul(scope.weight('net/w', [], createConstantInitialiser(0))),
        }),
      },
    ],
  ],
  getBatch: () => ({
    x: createHostMatrix(
      new Float32Array(rows).map((_, row) => row ** 2),
      1,
    ),
  }),
})
const MEAN_OF_32_SQUARES = 325.5

it.each([
  OOM_MESSAGE,
  'Session fail to run with error: 2 root error(s) found.\n  (0) RESOURCE_EXHAUSTED: failed to allocate memory',
  'Invalid TF_Status: 13\nMessage: Failed copying input tensor from CPU:0 to GPU:0: Dst tensor is not initialized.',
  'Session fail to run with error: CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED',
  'failed to create cublas handle: CUBLAS_STATUS_ALLOC_FAILED',
  'WebGPU stopped (status 1). vkQueueSubmit failed with VK_ERROR_OUT_OF_DEVICE_MEMORY',
  'WebGPU validation error: Binding size (4294967296) of [Buffer] is larger than the maximum storage buffer binding size (2147483644).',
])('detects out-of-memory in %j', (message) => expect(isOutOfMemory(new Error(message))).toBe(true))

it('rethrows any other error without a retry', () => {
  const compiler = vi.fn(() => {
    throw new Error('Invalid TF_Status: 3\nMessage: Incompatible shapes')
  })
  expect(() => new Trainer(createSumTask(32), compiler).runStep(0)).toThrow('Incompatible shapes')
  expect(compiler).toHaveBeenCalledOnce()
})

it('halves the batch until it fits, keeps what was learned, and still trains on every frame', () => {
  let maxRows = 32
  const limited: typeof compileStep = (step, example, ...rest) => {
    const program = compileStep(step, example, ...rest)
    const run = (inputs) => {
      if (inputs.x.shape[0] > maxRows) throw new Error(OOM_MESSAGE)
      return program.run(inputs)
    }
    return { ...program, run }
  }
  using trainer = new Trainer(createSumTask(32), limited)
  trainer.runStep(0)
  expect(getNotices()).toEqual([])
  maxRows = 9
  trainer.runStep(1)
  expect(trainer.parameters['net/w'].values[0]).toBeCloseTo(-2 * MEAN_OF_32_SQUARES, 3)
  expect(getCurrentDevice().reason).toBe(
    'For a test. The device ran out of memory, so training took batches of 8.',
  )
  maxRows = 3
  expect(() => trainer.runStep(2)).toThrow(InputError)
})

it('leaks no tensors when memory runs out in the middle of a gradient', () => {
  const countResources = () => [tf.memory().numTensors, real.getNumOfTensors(), real.getNumOfSavedModels()]
  const before = countResources()
  let failures = 0
  injectOutOfMemory('executeOp', (op) => op === 'Conv2DBackpropFilter' && failures++ === 0)
  trainNetwork(createEncoderTestTask('sigres10', 'softmax'), () => {})
  expect(getNotices()).toEqual([expect.stringContaining('batches of 8')])
  expect(countResources()).toEqual(before)
})

it('repeats the notice when a network that was trained in smaller batches comes from the cache', () => {
  const checkpoint = join(directory, 'checkpoint')
  injectOutOfMemory('createTensor', ([rows]) => rows > 16)
  trainNetwork(createSumTask(32), () => {}, { checkpoint })
  resetNotices()
  trainNetwork(createSumTask(32), () => {}, { checkpoint })
  expect(getNotices()).toEqual([expect.stringContaining('batches of 16')])
})

it('scores in smaller batches, with the same results', () => {
  const forward = (scope, { x }) => ({ y: dense(scope, x, 2) })
  const { weight } = initialiseParameters((scope) => forward(scope, { x: tf.zeros([1, 3]) }), 1)
  const x = new Random(1).normals(3 * 101)
  const score = () => {
    using network = new FrozenNetwork(weight, forward as any, { x: [3] }, 64)
    return network.run({ x }).y
  }
  const whole = score()
  injectOutOfMemory('createTensor', ([rows]) => rows > 20)
  score().forEach((value, index) => expect(value).toBeCloseTo(whole[index], 5))
  expect(getNotices()).toEqual(['The device ran out of memory, so scoring took batches of 16.'])
})
