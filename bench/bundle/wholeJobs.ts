// Jobs from start to end, with the work that stays on the CPU.
import { join } from 'node:path'
import { GENERATOR_CLASSES } from '../../src-main/dsp/simulation/generator.ts'
import { activateDevice } from '../../src-main/engine/backend.ts'
import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import { createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createPublishedCpldiffRecipe, measureScoringSpeed, withFrames } from '../support/engineWorkloads.ts'

const SCORED_FRAMES = 8192
const PAPER = { classCount: 11, unknownCount: 2 }

/** Frames per second from frames in the host's memory to verdicts. */
export async function timeVerdicts() {
  const measure = async (recipe: Parameters<typeof measureScoringSpeed>[0]) =>
    Math.round((await measureScoringSpeed(recipe, SCORED_FRAMES, SCORED_FRAMES)).framesPerSecond)
  return {
    softmax: await measure(createRecipe('softmax', 'standard')),
    cpldiff: await measure(createPublishedCpldiffRecipe()),
  }
}

/** Trains `cpldiff` at the `paper` budget on generated frames, then calibrates and tests the same networks in float32. */
export function runPaperBudget(frameCount: number) {
  const classes = GENERATOR_CLASSES.slice(0, PAPER.classCount)
  const experiment = createDefaultExperiment(classes, { unknown: classes.slice(-PAPER.unknownCount) })
  return withFrames(
    frameCount,
    async (dataset, directory) => {
      const request = {
        ...dataset,
        experiment,
        recipe: createRecipe('cpldiff', 'paper'),
        cacheDirectory: directory,
      }
      const run = (name: string) => {
        const { counts, seconds, device, metrics } = trainRun(
          { ...request, modelPath: join(directory, name) },
          () => {},
        )
        const { accuracy, auroc, oscr, tpr, tnr } = metrics
        return {
          precision: device.precision,
          reason: device.reason,
          counts,
          seconds,
          accuracy,
          auroc,
          oscr,
          tpr,
          tnr,
        }
      }
      const first = run('first')
      process.env.WAVESIFT_PRECISION = 'float32'
      await activateDevice('webgpu', 'Selected explicitly.')
      return [first, run('float32')]
    },
    classes,
  )
}
