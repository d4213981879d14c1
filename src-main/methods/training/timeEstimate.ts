import type { Recipe } from '../../../src-preload/contract/types/methods.ts'
import { range } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { getWindowSize, Trainer, type TrainingTask } from '../../engine/trainer.ts'
import { getMaxReplicaCount } from '../../engine/trainingLoop.ts'
import { Examples } from '../data/examples.ts'
import { getGeneratorSettings } from '../frames/diffusion/augmentation.ts'
import { createDiffusionTask } from '../frames/diffusion/training.ts'
import { EncoderArchitecture } from '../model/encoder.ts'
import { assembleMethod, checkRecipe } from '../recipes/catalogue.ts'
import { createEncoderTask } from './encoderTask.ts'

export interface EstimateRequest {
  recipe: Recipe
  frameLength: number
  classCount: number
  trainFrames: number
}

export interface TrainingTimeEstimate {
  /** The time to train each network, under a key that is the same in all recipes that would share it. */
  networks: Record<string, number>
  /** The time that a run takes even when its networks are cached. */
  rest: number
}

/** A forward pass costs about this fraction of a training step. */
const FORWARD_COST_RATIO = 0.3
/** Calibration, test and statistics together pass about this many frames for each training frame. */
const SCORED_FRAME_RATIO = 1
const PROBE_FRAMES = 64
const TIMED_SECONDS = 0.3

/** Times a few real steps of every network that the recipe trains, on random frames. */
export function estimateTrainingTime({
  recipe,
  frameLength,
  classCount,
  trainFrames,
}: EstimateRequest): TrainingTimeEstimate {
  const complete = checkRecipe(recipe)
  const method = assembleMethod(complete)
  const { training } = method
  const examples = (count: number) => {
    const random = new Random('estimate')
    const pool = random.normals(2 * frameLength * 4096)
    const read = (rows: ArrayLike<number>) =>
      rows.length <= 4096
        ? pool.slice(0, 2 * frameLength * rows.length)
        : random.normals(2 * frameLength * rows.length)
    return new Examples(
      { frameLength, read },
      range(count),
      range(count).map((row) => row % classCount),
      training.normalisation,
    )
  }
  const real = examples(Math.max(trainFrames, classCount))
  const scoredFrames = SCORED_FRAME_RATIO * trainFrames
  const generatedFrames = training.generatedFrames * classCount

  const started = performance.now()
  const probe = real
    .subset(range(PROBE_FRAMES).map((row) => row % real.count))
    .toBackboneInputs(method.backbone)
  const extractionSeconds =
    ((performance.now() - started) / 1000 / PROBE_FRAMES) * (trainFrames + scoredFrames)
  const inputs = probe.hasExtractedFeatures
    ? probe.subset(range(real.count).map((row) => row % PROBE_FRAMES))
    : examples(real.count + generatedFrames)
  const architecture = new EncoderArchitecture(
    method,
    method.backbone.frontEnd?.tune(inputs) ?? {},
    frameLength,
    classCount,
  )
  const estimate: TrainingTimeEstimate = {
    networks: {},
    rest: probe.hasExtractedFeatures ? extractionSeconds : 0,
  }
  const include = (cacheKey: unknown[], task: TrainingTask, repeats: number, forwardFrames: number) => {
    const [batchSize] = Object.values(task.getBatch(0))[0].shape
    const replicaCount = Math.min(repeats, getMaxReplicaCount(batchSize))
    const { compiling, step } = measureTaskTime(task, replicaCount)
    estimate.networks[JSON.stringify(cacheKey)] = repeats * (compiling / replicaCount + step * task.steps)
    estimate.rest += (step * FORWARD_COST_RATIO * forwardFrames) / batchSize
  }
  const encoder = [complete.backbone, complete.objective, complete.training]
  include(encoder, createEncoderTask(architecture, inputs, training, 0), 1, scoredFrames * training.views)
  if (generatedFrames > 0) {
    const settings = getGeneratorSettings(training)
    include(
      [settings],
      createDiffusionTask(real, settings, 0, classCount),
      1,
      generatedFrames * training.samplingSteps,
    )
  }
  const workload = method.scorer.workload?.({ classCount, frameLength, temperature: undefined }, real)
  if (workload) include([complete.scorer], workload.task, workload.repeats, scoredFrames * workload.passes)
  return estimate
}

/** The seconds to compile all of a task's routines, and for a mean step of one of `replicaCount` that train together. */
function measureTaskTime(task: TrainingTask, replicaCount: number) {
  const now = () => performance.now() / 1000
  const seconds = { compiling: 0, step: 0 }
  task.routines.forEach((_, routine) => {
    const started = now()
    const tasks = new Array<TrainingTask>(replicaCount).fill({ ...task, getRoutineIndex: () => routine })
    using trainer = new Trainer(tasks)
    const runSteps = (firstStep: number, count: number) =>
      trainer
        .runSteps(
          tasks.map(() => firstStep),
          count,
        )
        .flat().length
    runSteps(0, 1)
    const compiled = now()
    let steps = 0
    // The window grows, so that a slow device still answers soon.
    do steps += runSteps(steps + 1, Math.min(steps + 1, getWindowSize()))
    while (now() - compiled < TIMED_SECONDS)
    seconds.compiling += compiled - started
    seconds.step += (now() - compiled) / steps / task.routines.length
  })
  return seconds
}
