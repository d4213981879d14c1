// Workloads on 128-sample frames and nine classes, for the benchmarks and the bundle.
import { join } from 'node:path'
import { createMemoryFrameSource, createFileFrameSource, range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import {
  generateFrames,
  GENERATOR_CLASSES,
  GENERATOR_DEFAULTS,
} from '../../src-main/dsp/simulation/generator.ts'
import { getCurrentDevice, startBackend } from '../../src-main/engine/backend.ts'
import type { Scope } from '../../src-main/engine/scope.ts'
import { mapValues, tf, type Tensor } from '../../src-main/engine/tf.ts'
import { getWindowSize, Trainer, type TrainingTask } from '../../src-main/engine/trainer.ts'
import { computeThresholds, computeVerdicts } from '../../src-main/evaluation/calibration.ts'
import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import { writeFrames } from '../../src-main/formats/datasets/writeFrames.ts'
import { withTemporaryDirectory } from '../../src-main/formats/io/temporary.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'
import { applyUnet } from '../../src-main/methods/frames/diffusion/unet.ts'
import { scoreFrames } from '../../src-main/methods/inference/classify.ts'
import { EncoderArchitecture } from '../../src-main/methods/model/encoder.ts'
import { Model } from '../../src-main/methods/model/model.ts'
import { readModel } from '../../src-main/methods/model/modelFile.ts'
import { assembleMethod, createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import type { TrainRequest } from '../../src-main/methods/types.ts'
import type { Precision } from '../../src-preload/contract/types/devices.ts'
import type { Recipe } from '../../src-preload/contract/types/methods.ts'
import { countMatmulFlops } from './flops.ts'
import { measureMedianSeconds } from '../timing.ts'

type Dataset = Pick<TrainRequest, 'frames' | 'index'>

export interface Speed {
  framesPerSecond: number
  /** Before the first result. */
  compileSeconds: number
  /** In convolutions and matrix products, for each frame. */
  operations: number
  precision: Precision
}

export const CLASSES = GENERATOR_CLASSES.slice(0, 9)
export const LENGTH = 128
export const PUBLISHED_UNET = { width: 32, denoisingSteps: 25 }
/** The gradients of a product's two operands are each a product of the same size. */
const PASSES_IN_TRAINING = 3

export function withFrames<Result>(
  count: number,
  work: (dataset: Dataset, directory: string) => Promise<Result>,
  classes = CLASSES,
) {
  return withTemporaryDirectory(async (directory) => {
    await startBackend()
    const { index, batches } = generateFrames({
      ...GENERATOR_DEFAULTS,
      classes,
      frames: count,
      snrs: [18],
    })
    return work({ index, frames: await writeFrames(join(directory, 'frames'), LENGTH, batches) }, directory)
  })
}

export const createExamples = ({ frames, index }: Dataset) =>
  new Examples(createFileFrameSource(frames), range(frames.count), index.label, 'rms')

export function createArchitecture(recipe: Recipe, examples: Examples) {
  const method = assembleMethod(recipe)
  return new EncoderArchitecture(
    method,
    method.backbone.frontEnd?.tune(examples) ?? {},
    LENGTH,
    CLASSES.length,
  )
}

export const createEncoderPass = (architecture: EncoderArchitecture) => (scope: Scope) =>
  architecture.forward(
    scope,
    mapValues(architecture.frontEnd.rowShapes, (shape) => tf.zeros([1, ...shape])),
  ).logits

export const runUnetPass = (scope: Scope) =>
  applyUnet(scope, { noisy: tf.zeros([1, 1, LENGTH, 2]), sigma: tf.zeros([1, 1]) }, PUBLISHED_UNET.width)

/** Whole steps, with reading the batch from disk and augmenting it. */
export async function measureStepSpeed(task: TrainingTask, pass: (scope: Scope) => Tensor): Promise<Speed> {
  const started = performance.now()
  using trainer = new Trainer(task)
  trainer.runStep(0)
  const compileSeconds = (performance.now() - started) / 1000
  const [batchSize] = Object.values(task.getBatch(0))[0].shape
  const stepCount = getWindowSize()
  const runWindow = (round: number) => trainer.runSteps([round * stepCount], stepCount)
  return {
    framesPerSecond:
      (stepCount * batchSize) /
      (stepCount > 1 ? measureMedianSeconds(runWindow, 3, 1) : measureMedianSeconds(runWindow)),
    compileSeconds,
    operations: PASSES_IN_TRAINING * countMatmulFlops(pass),
    precision: getCurrentDevice().precision,
  }
}

/** Briefly trained, since speed does not depend on the weights, but at the recipe's full size. */
export function measureScoringSpeed(recipe: Recipe, trainFrames: number, scoredFrames: number) {
  return withFrames(trainFrames, async (dataset, directory) => {
    const modelPath = join(directory, 'model')
    const shortRecipe = { ...recipe, training: { ...recipe.training, steps: 100 } }
    const experiment = createDefaultExperiment(CLASSES, { calibrationShare: 0.05, testShare: 0.01 })
    trainRun({ ...dataset, experiment, recipe: shortRecipe, modelPath, cacheDirectory: directory }, () => {})
    using model = new Model(readModel(modelPath))
    const { calibration, acceptance } = model.data.info
    const rows = new Random('bench').shuffle(range(trainFrames)).subarray(0, scoredFrames)
    const source = createMemoryFrameSource(createFileFrameSource(dataset.frames).read(rows), LENGTH)
    const work = () =>
      computeVerdicts(
        scoreFrames(model, source, range(scoredFrames)),
        computeThresholds(calibration, acceptance),
      )
    const first = measureMedianSeconds(work, 1, 0)
    const seconds = measureMedianSeconds(work, 3, 0)
    const denoises = recipe.scorer.id === 'denoising'
    const encoder = countMatmulFlops(createEncoderPass(createArchitecture(recipe, createExamples(dataset))))
    return {
      framesPerSecond: scoredFrames / seconds,
      compileSeconds: first - seconds,
      operations: encoder + (denoises ? PUBLISHED_UNET.denoisingSteps * countMatmulFlops(runUnetPass) : 0),
      precision: denoises ? getCurrentDevice().precision : 'float32',
    }
  })
}

export function createPublishedCpldiffRecipe(): Recipe {
  return {
    ...createRecipe('cpldiff', 'standard'),
    scorer: { id: 'denoising', settings: { ...PUBLISHED_UNET, steps: 1 } },
  }
}
