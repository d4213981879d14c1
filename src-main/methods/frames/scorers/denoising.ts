// CPLDiff's score: λ · ℓ + (1 − λ) · exp(−mean((s − ŝ)²)), where ŝ is the frame after noise is added and the
// predicted class's diffusion model removes it.
import { crc32 } from 'node:zlib'
import { z } from 'zod'
import { range } from '../../../common/frames.ts'
import { Random } from '../../../common/random.ts'
import { getRow, splitRows } from '../../../common/rows.ts'
import { mean, softmax } from '../../../common/statistics.ts'
import { selectByKeyPrefix, addKeyPrefix, type HostArrays } from '../../../engine/tf.ts'
import { deinterleaveFrames, interleaveFrames } from '../../data/frameOps.ts'
import { defineScorer } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { DIFFUSION_NETWORKS } from '../../recipes/trainingSettings.ts'
import { DdimSampler } from '../diffusion/sampler.ts'
import { createDiffusionTask, prepareDiffusionFrame } from '../diffusion/training.ts'
import { mapByClass } from './byClass.ts'

/** Seeded by the signs of the samples, so that neither batch, order nor gain changes it. */
export function generateFrameNoise(frame: Float32Array): Float32Array {
  return new Random('denoising', crc32(Uint8Array.from(frame, (value) => +(value > 0)))).normals(frame.length)
}

export const denoisingScorer = defineScorer({
  id: 'denoising',
  name: 'Denoising',
  description:
    'The encoder’s similarity, fused with how well the class’s own diffusion model restores the frame.',
  schema: z.strictObject({
    encoderWeight: setting.number(
      'λ',
      0.8,
      [0, 1],
      'The weight of the encoder’s similarity; denoising has the rest.',
    ),
    noiseLevel: setting.number('Noise level σ', 0.25, [0.01, 1], 'Where denoising starts.'),
    denoisingSteps: setting.integer('DDIM steps', 25, [1, 200], 'From that level down to none.'),
    antithetic: setting.flag(
      'Antithetic noise',
      false,
      'Averages the restorations from the noise and from its negative, which cancels most of the noise that remains.',
    ),
    network: setting.choice(
      'Network',
      DIFFUSION_NETWORKS,
      'The first paper’s U-Net, or a residual network that trains much faster.',
    ),
    width: setting.unetWidth('Network width', 32),
    steps: setting.integer('Steps', 1000, [1, 1e7], 'Training of each class’s model when no epochs are set.'),
    mostPasses: setting.integer(
      'Maximum passes',
      0,
      [0, 1e5],
      'Reduces the step count, to no fewer than 400, to avoid overfitting a small class. 0 sets no limit.',
    ),
    epochs: setting.integer(
      'Epochs',
      0,
      [0, 1e5],
      '0 leaves the length to the steps. Epochs train at a constant rate.',
    ),
    batchSize: setting.integer('Batch', 32, [8, 4096], 'Frames in a training step.'),
    learningRate: setting.number('Learning rate', 0.004, [1e-6, 1], 'Of AdamW.'),
    highestNoise: setting.number(
      'Highest training σ',
      1,
      [0.01, 1],
      'Levels above the starting one are never used in scoring.',
    ),
    aligned: setting.flag(
      'Align phase',
      false,
      'Removes the carrier phase first, so that a small model need not learn every rotation.',
    ),
    unitVariance: setting.flag(
      'Unit variance',
      false,
      'Scales I and Q to a variance of 1 each, as the first paper does. At unit power, the noise is 3 dB stronger.',
    ),
  }),
  make: ({ encoderWeight, noiseLevel, denoisingSteps, antithetic, ...training }) => ({
    workload: ({ classCount }, train) => ({
      task: createDiffusionTask(train.filterByClass(0), training, 0),
      repeats: classCount,
      passes: denoisingSteps * (antithetic ? 2 : 1),
    }),

    fit({ train, classCount, trainingContext, inherited = {} }) {
      const labels = [...range(classCount)].filter(
        (label) => Object.keys(selectByKeyPrefix(`${label}`, inherited)).length === 0,
      )
      const trained = trainingContext.trainSeveral(
        labels.map((label) => {
          const own = train.filterByClass(label)
          return {
            stage: `Training the denoiser for ${trainingContext.classes[label]}`,
            cacheKey: ['denoiser', own.computeHash(), training],
            task: createDiffusionTask(own, training, trainingContext.seed),
          }
        }),
      )
      const state: HostArrays = { ...inherited }
      for (const [index, label] of labels.entries())
        Object.assign(state, addKeyPrefix(`${label}`, trained[index].parameters))
      return state
    },

    load(state, { classCount, frameLength, temperature }) {
      const width = 2 * frameLength
      const denoisers = Array.from({ length: classCount }, (_, label) => selectByKeyPrefix(`${label}`, state))
      const sampler = new DdimSampler(denoisers, training, frameLength)
      const [alpha, beta] = [Math.cos, Math.sin].map((wave) => wave((noiseLevel * Math.PI) / 2))

      const restore = (frames: Float32Array, label: number) => {
        const original = frames.slice()
        const noise = new Float32Array(frames.length)
        splitRows(original, width).forEach((frame, row) => {
          noise.set(generateFrameNoise(frame), row * width)
          prepareDiffusionFrame(frame, training)
        })
        const denoise = (gain: number) => {
          const planes = original.map((value, index) => alpha * value + gain * noise[index])
          const noisy = interleaveFrames(planes, frameLength)
          return sampler.denoise(noisy, noiseLevel, denoisingSteps, label)
        }
        const restored = denoise(beta)
        if (antithetic)
          denoise(-beta).forEach((value, index) => (restored[index] = (restored[index] + value) / 2))
        return { original, restored: deinterleaveFrames(restored, frameLength) }
      }

      return {
        denoise: restore,
        score({ frames, logits }, classes) {
          const fidelity = mapByClass(frames, classes, (own, label) => {
            const { original, restored } = restore(own.values, label)
            const errors = restored.map((value, index) => (value - original[index]) ** 2)
            return Float32Array.from(splitRows(errors, width), (row) => Math.exp(-mean(row)))
          })
          const similarity = Float32Array.from(classes, (label, frame) => {
            const row = getRow(logits.values, classCount, frame)
            return temperature ? row[label] * temperature : softmax(row)[label]
          })
          return {
            raw: similarity.map(
              (value, frame) => encoderWeight * value + (1 - encoderWeight) * fidelity[frame],
            ),
            evidence: { 'Encoder similarity': similarity, 'Denoising fidelity': fidelity },
          }
        },
        [Symbol.dispose]: () => sampler[Symbol.dispose](),
      }
    },
  }),
})
