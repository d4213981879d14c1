// Submission, replicas and failures of the GPU process.
import { join } from 'node:path'
import { afterEach, beforeAll, expect, it, vi } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { activateDevice, compileStep } from '../../src-main/engine/backend.ts'
import { computeRelativeError } from '../../src-main/engine/devices/selfTestProcess.ts'
import { FrozenNetwork } from '../../src-main/engine/inference.ts'
import { convolveWithKernel, dense } from '../../src-main/engine/layers.ts'
import { isOutOfMemory } from '../../src-main/engine/outOfMemory.ts'
import { countElements, createHostMatrix, createHostVector, mapValues } from '../../src-main/engine/tf.ts'
import { Trainer, type TrainingTask } from '../../src-main/engine/trainer.ts'
import { trainNetwork, trainNetworks } from '../../src-main/engine/trainingLoop.ts'
import { createWebgpuCompiler } from '../../src-main/engine/webgpu/compile.ts'
import { createPlan } from '../../src-main/engine/webgpu/compiler/plan.ts'
import { traceGraph } from '../../src-main/engine/webgpu/compiler/trace.ts'
import { GpuConnection } from '../../src-main/engine/webgpu/connection.ts'
import { GpuProgram } from '../../src-main/engine/webgpu/gpuProgram.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { SWIFTSHADER } from '../support/swiftShader.ts'
import { createEncoderTestTask, createUnetTestTask } from '../support/tasks.ts'
import { emulateSubgroupMatrices } from './subgroupMatrixEmulation.ts'

const directory = createScratchDirectory()

beforeAll(async () => {
  Object.assign(process.env, SWIFTSHADER)
  await activateDevice('webgpu', 'It is being tested.')
})
afterEach(() => vi.restoreAllMocks())

const compileDoubling = (shape = [1]) =>
  compileStep(
    ({ x }) => ({ outputs: { y: x.mul(2) } }),
    { x: { ...createHostVector([1]), shape } },
    {},
    'float32',
  ) as GpuProgram

function getConnection() {
  using program = compileDoubling()
  return program.gpu
}

/** Fits y = `slope` · x, on frames that stay on the device. */
function createRegressionTask(slope: number, steps: number, frameCount = 20): TrainingTask {
  const frames = new Random(slope).normals(frameCount)
  const evaluate = (scope, { x, slopes }) => ({
    loss: dense(scope.child('net'), x, 1).sub(x.mul(slopes)).square().mean(),
  })
  const slopes = createHostMatrix(new Float32Array(4).fill(slope), 1)
  return {
    steps,
    seed: 0,
    optimisers: { net: { kind: 'adamw', learningRate: 0.1, schedule: 'one-cycle', weightDecay: 0 } },
    routines: [[{ network: 'net', evaluate }]],
    getBatch: () => ({ x: createHostMatrix(new Float32Array(4), 1), slopes }),
    residentDataset: {
      shape: [frameCount, 1],
      readFrames: () => frames,
      getDraws: (step) => ({
        rows: createHostVector([0, 1, 2, 3].map((row) => (4 * step + row) % frameCount)),
        slopes,
      }),
      assembleBatch: (x) => ({ x }),
    },
  }
}

it('compiles a SigRes34 training step to at most 250 dispatches', () => {
  let dispatchCount = Infinity
  const compiler = (step, example, state) => {
    const options = { maxThreads: 256, hasMatrixUnits: false, isHalfPrecision: false, replicaCount: 1 }
    dispatchCount = createPlan(traceGraph(step, example, state), options).plan.step.length
    throw new Error('Planned.')
  }
  expect(() =>
    new Trainer(createEncoderTestTask('sigres34', 'softmax', {}, { batchSize: 128 }), compiler).runStep(0),
  ).toThrow('Planned.')
  expect(dispatchCount).toBeLessThanOrEqual(250)
})

it('reads back at most once in 50 steps', () => {
  const gpu = getConnection()
  const before = gpu.call('getCounters').readBacks
  const { parameters } = trainNetwork(createRegressionTask(3, 500), () => {})
  expect(parameters['net/kernel'].values[0]).toBeCloseTo(3, 3)
  expect(gpu.call('getCounters').readBacks - before).toBeLessThanOrEqual(10)
})

it('trains networks together exactly as it does alone, in the dispatches of the longest', () => {
  const gpu = getConnection()
  const tasks = [createRegressionTask(1, 70), createRegressionTask(-2, 30, 9), createRegressionTask(3, 100)]
  const dispatchCounts: number[] = []
  const countDispatches = (train) => {
    const before = gpu.call('getCounters').dispatches
    const result = train()
    dispatchCounts.push(gpu.call('getCounters').dispatches - before)
    return result
  }
  const alone = tasks.map((task) => countDispatches(() => trainNetwork(task, () => {})).parameters)
  const requests = tasks.map((task, index) => ({
    task,
    report() {},
    checkpoint: join(directory, `${index}`),
  }))
  for (let round = 0; round < 2; round++)
    expect(countDispatches(() => trainNetworks(requests)).map(({ parameters }) => parameters)).toEqual(alone)
  // The second round finds each network's checkpoint.
  expect(dispatchCounts.slice(-2)).toEqual([dispatchCounts[2], 0])
})

it('trains fewer networks together when they do not fit', () => {
  const { call } = GpuConnection.prototype
  vi.spyOn(GpuConnection.prototype, 'call').mockImplementation(function (
    this: GpuConnection,
    name,
    ...args: any
  ) {
    if (name === 'load' && args[0].step.every(({ workgroups }) => workgroups[2] > 2))
      throw new Error('WebGPU out-of-memory error')
    return call.call(this, name, ...args)
  })
  const tasks = [1, 2, 3].map((slope) => createRegressionTask(slope, 20))
  const trained = trainNetworks(tasks.map((task) => ({ task, report() {} })))
  expect(trained.map(({ parameters }) => parameters)).toEqual(
    tasks.map((task) => trainNetwork(task, () => {}).parameters),
  )
})

it('assembles the denoiser’s clean frames as the host does', () => {
  const { getBatch, residentDataset } = createUnetTestTask(18, 4)
  const { shape, readFrames, getDraws, assembleBatch } = residentDataset as any
  const inputs = { ...getDraws(1), table: { shape, values: readFrames() } }
  using program = compileStep(
    (draws) => ({ outputs: assembleBatch(draws.table.gather(draws.rows.toInt()), draws) }),
    inputs,
    {},
    'float32',
  )
  const { clean, noise } = program.run(inputs)
  getBatch(1).clean.values.forEach((value, index) => expect(clean.values[index]).toBeCloseTo(value, 5))
  expect(noise.shape).toEqual(clean.shape)
})

it('recognises Dawn’s error for a buffer that is too large, and goes on working', () => {
  expect(() => compileDoubling([2 ** 29])).toThrow(expect.toSatisfy(isOutOfMemory))
  using program = compileDoubling()
  expect(program.run({ x: createHostVector([4]) }).y).toEqual(createHostVector([8]))
})

it('does without matrix units that the adapter claims but cannot run', () => {
  const gpu = getConnection()
  const adapter = {
    name: 'test',
    driver: '',
    isSoftware: true,
    hasFloat16: true,
    hasMatrixUnits: true,
    maxThreads: 256,
  }
  const inputs = { x: { shape: [1, 1, 2, 1], values: Float32Array.of(2, 3) } }
  const step = ({ x }) => ({ outputs: { y: convolveWithKernel(x, x.slice(0, [1, 1, 1, 1])) } })
  using program = createWebgpuCompiler(gpu, adapter)(step as any, inputs, {}, 'float16')
  expect([...program.run(inputs).y.values]).toEqual([4, 6])
})

it('convolves with emulated matrix units as it does without', () => {
  const gpu = getConnection()
  const { call } = GpuConnection.prototype
  vi.spyOn(gpu, 'call').mockImplementation((name, ...args: any) => {
    if (name === 'load') args[0].shaders = args[0].shaders.map(emulateSubgroupMatrices)
    return call.call(gpu, name, ...args)
  })
  const random = new Random('emulation')
  const inputs = mapValues({ x: [2, 1, 70, 2], first: [1, 3, 2, 68], second: [1, 3, 68, 2] }, (shape) => ({
    shape,
    values: random.normals(countElements(shape)),
  }))
  const step: any = ({ x, first, second }) => ({
    outputs: { y: convolveWithKernel(convolveWithKernel(x, first).relu(), second).add(x) },
  })
  const [emulated, plain] = [true, false].map((isHalfPrecision) => {
    using program = new GpuProgram(
      gpu,
      step,
      inputs,
      {},
      { maxThreads: 256, hasMatrixUnits: true, isHalfPrecision, replicaCount: 1 },
    )
    expect(program.dispatchLabels.filter((label) => label.endsWith('matrix units'))).toHaveLength(
      isHalfPrecision ? 2 : 0,
    )
    return program.run(inputs).y.values
  })
  expect(computeRelativeError(emulated, plain)).toBeLessThan(2e-3)
})

it('scores on after the GPU is lost', () => {
  using network = new FrozenNetwork({}, (_, { x }) => ({ y: x.square() }), { x: [1] }, 2)
  expect([...network.run({ x: Float32Array.of(2) }).y]).toEqual([4])
  getConnection()[Symbol.dispose]()
  expect([...network.run({ x: Float32Array.of(3) }).y]).toEqual([9])
})
