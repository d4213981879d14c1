import { z } from 'zod'
import { SHARD_COUNT } from '../../engine/batchShards.ts'
import { SCHEDULES } from '../../engine/optimiser.ts'
import { NORMALISATIONS } from '../data/frameOps.ts'
import { setting } from '../parts/setting.ts'

export const DIFFUSION_NETWORKS = ['unet', 'residual'] as const

export const trainingSchema = z.strictObject({
  steps: setting.integer('Steps', 4000, [1, 1e7], 'How long to train when no epochs are set.'),
  mostPasses: setting.integer(
    'Maximum passes',
    0,
    [0, 1e5],
    'Reduces the step count, to no fewer than 400, to avoid overfitting a small dataset. 0 sets no limit.',
  ),
  epochs: setting.integer(
    'Epochs',
    0,
    [0, 1e5],
    'Passes over the training frames; 0 leaves the length to the steps.',
  ),
  batchSize: setting.integer(
    'Batch',
    128,
    [8, 4096],
    'With a step count, it shrinks for frames over 128 samples so that a step costs the same.',
  ),
  optimiser: setting.choice('Optimiser', ['adamw', 'sgd'], 'SGD has momentum 0.9.'),
  learningRate: setting.number('Learning rate', 0.004, [1e-6, 10], 'The peak of the schedule.'),
  schedule: setting.choice(
    'Schedule',
    SCHEDULES,
    '"step" divides the rate by ten after each 30% of training.',
  ),
  weightDecay: setting.number('Weight decay', 0.01, [0, 1], 'On kernels only.'),
  normalisation: setting.choice(
    'Normalisation',
    NORMALISATIONS,
    'The pooled deviation is the first paper’s formula; it depends on phase.',
  ),
  rotate: setting.flag('Random phase', true, 'Rotates each training frame by a random angle.'),
  reverse: setting.flag(
    'Time reversal',
    false,
    'Reverses and conjugates half of the training frames. This keeps the spectrum but flips a chirp.',
  ),
  views: setting.integer(
    'Views',
    1,
    [1, 8],
    'Scoring averages this many reversed or quarter-turned copies of a frame.',
  ),
  generatedFrames: setting.integer(
    'Generated frames',
    0,
    [0, 1e5],
    'For each class, from a diffusion model of the training frames.',
  ),
  realShare: setting.number(
    'Real share',
    0,
    [0, 0.9],
    'Real frames are repeated to fill this fraction of a training set that has generated frames.',
  ),
  generatorNetwork: setting.choice(
    'Generator network',
    DIFFUSION_NETWORKS,
    'The first paper’s U-Net, or a residual network that trains much faster.',
  ),
  generatorSteps: setting.integer(
    'Generator steps',
    3000,
    [1, 1e7],
    'Training of that model when no epochs are set.',
  ),
  generatorEpochs: setting.integer('Generator epochs', 0, [0, 1e5], '0 leaves the length to the steps.'),
  generatorWidth: setting.unetWidth('Generator width', 16),
  samplingSteps: setting.integer('Sampling steps', 20, [1, 1000], 'DDIM steps for each generated frame.'),
  keptExamples: setting.integer(
    'Kept examples',
    600,
    [20, 1e4],
    'Training frames of each class stored in the model, to explain verdicts and to learn new classes.',
  ),
})

export type TrainingSettings = z.output<typeof trainingSchema>

const REFERENCE_LENGTH = 128
const MIN_BATCH_SIZE = 16
const MIN_LIMITED_STEPS = 400

/** The steps and batch that a length in steps or epochs comes to. */
export function planTraining(
  {
    steps,
    epochs,
    batchSize,
    mostPasses,
  }: Pick<TrainingSettings, 'steps' | 'epochs' | 'batchSize'> & { mostPasses?: number },
  frameCount: number,
  frameLength: number,
): { steps: number; batchSize: number } {
  const shrunk = Math.min(batchSize, Math.max(MIN_BATCH_SIZE, (batchSize * REFERENCE_LENGTH) / frameLength))
  const requested = epochs > 0 ? Math.min(batchSize, Math.max(frameCount, MIN_BATCH_SIZE)) : shrunk
  const batch = SHARD_COUNT * Math.ceil(requested / SHARD_COUNT)
  const stepsPerEpoch = Math.ceil(frameCount / batch)
  const limit = mostPasses ? Math.max(MIN_LIMITED_STEPS, mostPasses * stepsPerEpoch) : Infinity
  return { steps: epochs > 0 ? epochs * stepsPerEpoch : Math.min(steps, limit), batchSize: batch }
}
