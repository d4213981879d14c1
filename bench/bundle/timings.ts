import { compileStep, getCurrentDevice } from '../../src-main/engine/backend.ts'
import type { Compiler } from '../../src-main/engine/program.ts'
import { createFrozenScope } from '../../src-main/engine/scope.ts'
import { createHostMatrix, type HostArrays, type Tensors } from '../../src-main/engine/tf.ts'
import { Trainer, type TrainingTask } from '../../src-main/engine/trainer.ts'
import type { GpuProgram } from '../../src-main/engine/webgpu/gpuProgram.ts'
import { applyDdimStep } from '../../src-main/methods/frames/diffusion/sampler.ts'
import { UNET_SCOPE } from '../../src-main/methods/frames/diffusion/training.ts'
import { applyUnet } from '../../src-main/methods/frames/diffusion/unet.ts'
import type { Precision } from '../../src-preload/contract/types/devices.ts'
import { LENGTH, PUBLISHED_UNET } from '../support/engineWorkloads.ts'
import { measureMedianSeconds } from '../timing.ts'
import { createDenoiserTask, createRandomExamples, createSigresTask } from './checks.ts'
import type { Sizes } from './sizes.ts'

/** The batch of each class's denoiser at the `standard` budget. */
const DENOISER_BATCH_SIZE = 32

/** Slowest first. Timestamps add about a microsecond to each dispatch. */
function describeKernels(program: GpuProgram) {
  const kernels = Map.groupBy(program.profileKernels(), ({ label }) => label)
    .entries()
    .map(([label, times]) => ({
      label,
      dispatches: times.length,
      microseconds: Math.round(times.reduce((sum, time) => sum + time.microseconds, 0)),
    }))
  return {
    dispatches: program.dispatchLabels.length,
    kernels: [...kernels].sort((a, b) => b.microseconds - a.microseconds),
  }
}

/** Whole steps, as a training runs them: with batch selection, augmentation and the read-back of losses. */
function timeTraining(tasks: TrainingTask[], batchSize: number, { stepCount, rounds }: Sizes) {
  const programs: GpuProgram[] = []
  const compiler: Compiler = (...args) => (programs[0] = compileStep(...args) as GpuProgram)
  using trainer = new Trainer(tasks, compiler)
  const runWindow = (round: number, count = stepCount) =>
    trainer.runSteps(
      tasks.map(() => round * stepCount),
      count,
    )
  const compileSeconds = measureMedianSeconds(() => runWindow(0, 1), 1, 0)
  const [program] = programs
  const { readBacks } = program.gpu.call('getCounters')
  const seconds = measureMedianSeconds(runWindow, rounds, 1) / stepCount
  const stepsPerReadBack =
    ((rounds + 1) * stepCount) / (program.gpu.call('getCounters').readBacks - readBacks)
  return {
    framesPerSecond: (tasks.length * batchSize) / seconds,
    compileSeconds,
    stepsPerReadBack,
    ...describeKernels(program),
  }
}

/** One forward pass on inputs that are already on the GPU, as the peer times it. */
function timePass(
  forward: (inputs: Tensors) => Tensors,
  inputs: HostArrays,
  precision: Precision,
  { stepCount, rounds }: Sizes,
) {
  const started = performance.now()
  using program = compileStep(
    (tensors) => ({ outputs: forward(tensors) }),
    inputs,
    {},
    precision,
  ) as GpuProgram
  program.run(inputs)
  const compileSeconds = (performance.now() - started) / 1000
  const seconds = measureMedianSeconds(() => program.repeatStep(stepCount), rounds, 1) / stepCount
  return { seconds, compileSeconds, ...describeKernels(program) }
}

export function timeWorkloads(sizes: Sizes) {
  const examples = createRandomExamples(sizes.scoring)
  const frames = { shape: [sizes.scoring, 1, LENGTH, 2], values: examples.read() }
  const { architecture, task } = createSigresTask(examples, sizes.training)
  const denoiserTask = createDenoiserTask(examples, sizes.largeTraining)
  const [encoder, denoiser] = [task, denoiserTask].map((each) => new Trainer(each).parameters)

  const classify = (inputs: Tensors) => ({
    logits: architecture.forward(createFrozenScope(encoder), inputs).logits,
  })
  const denoise = ({ noisy, sigma, next }: Tensors) => {
    const velocity = applyUnet(
      createFrozenScope(denoiser).child(UNET_SCOPE),
      { noisy, sigma },
      PUBLISHED_UNET.width,
    )
    return { noisy: applyDdimStep(noisy, velocity, sigma, next) }
  }
  const [sigma, next] = [0.25, 0.24].map((level) => createHostMatrix(Float32Array.of(level), 1))
  const { seconds: encoderSeconds, ...encoding } = timePass(classify, { iq: frames }, 'float32', sizes)
  const { seconds: ddimSeconds, ...denoising } = timePass(
    denoise,
    { noisy: frames, sigma, next },
    getCurrentDevice().precision,
    sizes,
  )
  const jointBatchSize = Math.min(DENOISER_BATCH_SIZE, sizes.largeTraining)
  return {
    'train.sigres34': timeTraining([task], sizes.training, sizes),
    'train.sigres34.batch640': timeTraining(
      [createSigresTask(examples, sizes.largeTraining).task],
      sizes.largeTraining,
      sizes,
    ),
    'train.denoiser.batch640': timeTraining([denoiserTask], sizes.largeTraining, sizes),
    'train.denoiser.batch32': timeTraining(
      [createDenoiserTask(examples, jointBatchSize)],
      jointBatchSize,
      sizes,
    ),
    'train.denoiser.batch32.together': timeTraining(
      Array.from({ length: sizes.replicaCount }, () => createDenoiserTask(examples, jointBatchSize)),
      jointBatchSize,
      sizes,
    ),
    'score.softmax': { framesPerSecond: sizes.scoring / encoderSeconds, ...encoding },
    'score.cpldiff': {
      framesPerSecond: sizes.scoring / (encoderSeconds + PUBLISHED_UNET.denoisingSteps * ddimSeconds),
      ...denoising,
    },
  }
}
