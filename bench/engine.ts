// Frames per second on 128-sample frames and nine classes. Scoring runs from frames in memory to verdicts.
import { startBackend } from '../src-main/engine/backend.ts'
import { mapValues } from '../src-main/engine/tf.ts'
import { createDiffusionTask } from '../src-main/methods/frames/diffusion/training.ts'
import { createRecipe } from '../src-main/methods/recipes/catalogue.ts'
import { createEncoderTask } from '../src-main/methods/training/encoderTask.ts'
import type { Precision } from '../src-preload/contract/types/devices.ts'
import {
  createArchitecture,
  createEncoderPass,
  createExamples,
  createPublishedCpldiffRecipe,
  measureScoringSpeed,
  measureStepSpeed,
  PUBLISHED_UNET,
  runUnetPass,
  withFrames,
  type Speed,
} from './support/engineWorkloads.ts'
import { scaleCount, type Benchmarks, type Figures } from './support/figures.ts'
import { measureMatmulRate } from './support/flops.ts'

const benchmarkTraining = (methodId: string) => () =>
  withFrames(4000, (dataset) => {
    const examples = createExamples(dataset)
    const architecture = createArchitecture(createRecipe(methodId, 'standard'), examples)
    return measureStepSpeed(
      createEncoderTask(architecture, examples, architecture.method.training, 1),
      createEncoderPass(architecture),
    )
  })

const benchmarkDenoiser = () =>
  withFrames(4000, (dataset) => {
    const settings = {
      steps: 1000,
      epochs: 0,
      batchSize: 32,
      learningRate: 0.004,
      highestNoise: 1,
      aligned: true,
    }
    return measureStepSpeed(
      createDiffusionTask(createExamples(dataset), { ...settings, ...PUBLISHED_UNET }, 1),
      runUnetPass,
    )
  })

const benchmarkEncoderScoring = (methodId: string) => () =>
  measureScoringSpeed(createRecipe(methodId, 'standard'), 9000, scaleCount(8192, 1024))

const SPEEDS: Record<string, () => Promise<Speed>> = {
  'train.sigres34': benchmarkTraining('softmax'),
  'train.sift': benchmarkTraining('sift'),
  'train.opendistance': benchmarkTraining('opendistance'),
  'train.denoiser': benchmarkDenoiser,
  'score.softmax': benchmarkEncoderScoring('softmax'),
  'score.sift': benchmarkEncoderScoring('sift'),
  'score.opendistance': benchmarkEncoderScoring('opendistance'),
  'score.cpldiff': () => measureScoringSpeed(createPublishedCpldiffRecipe(), 3600, scaleCount(2304, 256)),
}

function toFigures(key: string, { framesPerSecond, compileSeconds, operations, precision }: Speed): Figures {
  const peakMegabytes = (process.resourceUsage().maxRSS * 1024) / 1e6
  const gigaflops = (framesPerSecond * operations) / 1e9
  return {
    [key]: Math.round(framesPerSecond),
    compileSeconds,
    gigaflops,
    shareOfProductRate: gigaflops / measureMatmulRate(precision),
    peakMegabytes,
  }
}

export const benchmarks: Benchmarks = {
  async machine() {
    const { precision } = await startBackend()
    const rates = [...new Set<Precision>(['float32', precision])].map((each) => [
      `${each}Gigaflops`,
      measureMatmulRate(each),
    ])
    return Object.fromEntries(rates)
  },
  ...mapValues(SPEEDS, (measure, key) => async () => toFigures(key, await measure())),
}
