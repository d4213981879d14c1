// Values that the build computes on the CPU, and that the bundle computes again on the GPU.
import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { compileStep } from '../../src-main/engine/backend.ts'
import { computeSelfTestOutputs } from '../../src-main/engine/selfTest.ts'
import { Trainer, type TrainingTask } from '../../src-main/engine/trainer.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'
import { DdimSampler } from '../../src-main/methods/frames/diffusion/sampler.ts'
import { createDiffusionTask } from '../../src-main/methods/frames/diffusion/training.ts'
import { Encoder } from '../../src-main/methods/model/encoder.ts'
import { createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { createEncoderTask } from '../../src-main/methods/training/encoderTask.ts'
import { CLASSES, createArchitecture, LENGTH, PUBLISHED_UNET } from '../support/engineWorkloads.ts'

export const REFERENCE_FILE = 'reference.bin'

/** Relative errors. A ReLU input that rounds to the other side of zero changes the gradient visibly. */
export function getTolerance(name: string, precision: string): number {
  if (name.endsWith('gradient')) return 2e-2
  return name === 'denoiser.frames' && precision === 'float16' ? 2e-3 : 1e-4
}

export function createRandomExamples(count: number): Examples {
  const labels = range(count).map((row) => row % CLASSES.length)
  return Examples.inMemory(new Random('bundle').normals(count * 2 * LENGTH), LENGTH, labels, 'rms')
}

export function createSigresTask(examples: Examples, batchSize: number) {
  const architecture = createArchitecture(createRecipe('softmax', 'standard'), examples)
  return {
    architecture,
    task: createEncoderTask(architecture, examples, { ...architecture.method.training, batchSize }, 1),
  }
}

export function createDenoiserTask(examples: Examples, batchSize: number): TrainingTask {
  const settings = { steps: 1000, epochs: 0, batchSize, learningRate: 0.001, highestNoise: 1, aligned: false }
  return createDiffusionTask(examples, { ...settings, ...PUBLISHED_UNET }, 1)
}

/** Keeps the stored gradients small. */
const GRADIENT_STRIDE = 7

/** After one step, Adam's first moment is a tenth of the gradient. */
function takeFirstStep(task: TrainingTask) {
  using trainer = new Trainer(task, compileStep, 'float32')
  const { parameters } = trainer
  const loss = Float32Array.of(trainer.runStep(0).loss)
  return {
    parameters,
    loss,
    gradient: trainer.state[`${Object.keys(task.optimisers)[0]}/first`].values.filter(
      (_, index) => index % GRADIENT_STRIDE === 0,
    ),
  }
}

export function computeCheckedValues(batchSize: number): Record<string, Float32Array> {
  const examples = createRandomExamples(batchSize)
  const { architecture, task } = createSigresTask(examples, batchSize)
  const sigres = takeFirstStep(task)
  // The GPU would draw other noise than the CPU.
  const denoiser = takeFirstStep({ ...createDenoiserTask(examples, batchSize), residentDataset: undefined })
  using encoder = new Encoder(architecture, sigres.parameters)
  using sampler = new DdimSampler(denoiser.parameters, PUBLISHED_UNET, LENGTH)
  const { outputs, gradient } = computeSelfTestOutputs()
  return {
    'selfTest.outputs': outputs,
    'selfTest.gradient': gradient,
    'sigres34.loss': sigres.loss,
    'sigres34.gradient': sigres.gradient,
    'sigres34.logits': encoder.encode(examples.read()).logits.values,
    'denoiser.loss': denoiser.loss,
    'denoiser.gradient': denoiser.gradient,
    'denoiser.frames': sampler.denoise(examples.read(), 0.25, 3),
  }
}
