// The first paper's few-shot remedy: a class-conditional diffusion model of the training frames makes more of them.
import type { Exhibit } from '../../../../src-preload/contract/types/methods.ts'
import { range } from '../../../common/frames.ts'
import { Random } from '../../../common/random.ts'
import { concatFloat32 } from '../../../common/rows.ts'
import { createHostVector } from '../../../engine/tf.ts'
import { Examples } from '../../data/examples.ts'
import { deinterleaveFrames } from '../../data/frameOps.ts'
import type { TrainingSettings } from '../../recipes/trainingSettings.ts'
import type { TrainingContext } from '../../training/context.ts'
import { DdimSampler } from './sampler.ts'
import { createDiffusionTask, type DiffusionSettings } from './training.ts'

const SHOWN_FRAMES = 6

export function getGeneratorSettings(training: TrainingSettings): DiffusionSettings {
  const { generatorWidth: width, generatorSteps: steps, generatorEpochs: epochs } = training
  const asPublished = epochs > 0
  return {
    network: training.generatorNetwork,
    width,
    steps,
    epochs,
    batchSize: asPublished ? training.batchSize : 32,
    learningRate: asPublished ? training.learningRate : 0.004,
    highestNoise: 1,
    aligned: !asPublished,
    unitVariance: training.generatorNetwork === 'residual',
  }
}

export function generateExamples(
  train: Examples,
  training: TrainingSettings,
  trainingContext: TrainingContext,
): Examples {
  const { classes, seed } = trainingContext
  const { frameLength } = train
  const { generatedFrames: count, samplingSteps } = training
  const settings = getGeneratorSettings(training)
  const cacheKey = ['generator', train.computeHash(), [...train.labels], settings]
  const task = createDiffusionTask(train, settings, seed, classes.length)
  const { parameters } = trainingContext.train('Training the generator', cacheKey, task, [0, 2])

  const { frames } = trainingContext.memoize([cacheKey, count, samplingSteps], () => {
    using sampler = new DdimSampler(parameters, settings, frameLength, classes.length)
    const byClass = classes.map((_, label) => {
      trainingContext.progress.reportProgress('Generating frames', (1 + label / classes.length) / 2)
      const noise = new Random(seed, 'generated', label).normals(count * 2 * frameLength)
      return sampler.denoise(noise, 1, samplingSteps, label)
    })
    return { frames: createHostVector(deinterleaveFrames(concatFloat32(byClass), frameLength)) }
  })
  const labels = range(count * classes.length).map((row) => Math.floor(row / count))
  return Examples.inMemory(frames.values, frameLength, labels, train.normalisation)
}

/** The generated frames, and the real ones repeated until they are about `realShare` of all. */
export function mixGeneratedExamples(generated: Examples, real: Examples, realShare: number): Examples {
  const repeatCount = Math.max(1, Math.round(((realShare / (1 - realShare)) * generated.count) / real.count))
  return generated.concat(real.subset(range(repeatCount * real.count).map((row) => row % real.count)))
}

export function createGeneratedFrameExhibits(
  generated: Examples,
  real: Examples,
  classes: string[],
): Exhibit[] {
  return classes.map((className, label) => {
    const sampleFrames = (examples: Examples) => examples.filterByClass(label).sample(SHOWN_FRAMES).read()
    return {
      kind: 'generated-frames',
      className,
      generated: sampleFrames(generated),
      real: sampleFrames(real),
    }
  })
}
