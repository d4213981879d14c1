// With α = cos(πσ/2) and β = sin(πσ/2), a network sees αs + βε. The U-Net predicts v = αε − βs, and the residual one s.
import { Random } from '../../../common/random.ts'
import { splitRows } from '../../../common/rows.ts'
import { drawNoiseSeeds, generateNoise } from '../../../engine/deviceNoise.ts'
import type { Scope } from '../../../engine/scope.ts'
import { createHostMatrix, createHostVector, type Tensor } from '../../../engine/tf.ts'
import type { TrainingTask } from '../../../engine/trainer.ts'
import { oneHot, type Examples } from '../../data/examples.ts'
import { alignPhase, interleaveFrames, normaliseFrame, rotateFrame } from '../../data/frameOps.ts'
import { rotateFrames } from '../../data/frameTensorOps.ts'
import { planTraining, type DIFFUSION_NETWORKS } from '../../recipes/trainingSettings.ts'
import { applyResidualDenoiser } from './residualDenoiser.ts'
import { applyUnet, type UnetInputs } from './unet.ts'

export const UNET_SCOPE = 'unet'

/** Keeps v finite at σ = 0, as in the rows that pad a batch. */
const MIN_BETA = 1e-6

export interface DiffusionArchitecture {
  /** The U-Net if absent. */
  network?: (typeof DIFFUSION_NETWORKS)[number]
  width: number
}

export interface DiffusionSettings extends DiffusionArchitecture {
  steps: number
  epochs: number
  mostPasses?: number
  batchSize: number
  learningRate: number
  /** σ is drawn uniformly from 0 to this. */
  highestNoise: number
  /** Frames are rotated to a standard phase, up to quarter turns, and not to a random one. */
  aligned: boolean
  /** I and Q each have the variance of the noise, 1. At unit power they have half of it. */
  unitVariance?: boolean
}

/** Brings a normalised frame, in place, to the scale and phase at which a diffusion model works. */
export function prepareDiffusionFrame(
  frame: Float32Array,
  { aligned, unitVariance }: Pick<DiffusionSettings, 'aligned' | 'unitVariance'>,
): void {
  if (aligned) alignPhase(frame)
  if (!unitVariance) return
  normaliseFrame(frame, 'rms')
  for (let index = 0; index < frame.length; index++) frame[index] *= Math.SQRT2
}

export function computeNoiseCoefficients(sigma: Tensor): { alpha: Tensor; beta: Tensor } {
  const angle = sigma.mul(Math.PI / 2).reshape([-1, 1, 1, 1])
  return { alpha: angle.cos(), beta: angle.sin() }
}

/** From the root scope. The residual network predicts the clean frame s, and v = (αx − s) / β. */
export function predictVelocity(
  root: Scope,
  inputs: UnetInputs,
  { network, width }: DiffusionArchitecture,
): Tensor {
  const scope = root.child(UNET_SCOPE)
  if (network !== 'residual') return applyUnet(scope, inputs, width)
  const { alpha, beta } = computeNoiseCoefficients(inputs.sigma)
  return alpha
    .mul(inputs.noisy)
    .sub(applyResidualDenoiser(scope, inputs, width))
    .div(beta.maximum(MIN_BETA))
}

/** With `classCount`, the network is also told each frame's class. */
export function createDiffusionTask(
  train: Examples,
  settings: DiffusionSettings,
  seed: number,
  classCount?: number,
): TrainingTask {
  const { frameLength } = train
  const { steps, batchSize } = planTraining(settings, train.count, frameLength)
  const getBatchRows = train.createBatchSampler(batchSize, seed)
  const shape = [batchSize, 1, frameLength, 2]
  const schedule = settings.epochs > 0 ? 'constant' : 'one-cycle'
  const readFrames = (rows?: Int32Array) => {
    const frames = train.read(rows)
    for (const frame of splitRows(frames, 2 * frameLength)) prepareDiffusionFrame(frame, settings)
    return frames
  }
  const drawRotations = (step: number) => {
    const random = new Random(seed, 'diffusion', step)
    const rows = getBatchRows(step)
    const angles = Array.from(rows, () =>
      settings.aligned ? (random.integer(4) * Math.PI) / 2 : random.uniformRange(0, 2 * Math.PI),
    )
    return { random, rows, angles }
  }
  const drawConditions = (rows: Int32Array, random: Random) => ({
    sigma: createHostMatrix(
      Float32Array.from(rows, () => random.uniformRange(0, settings.highestNoise)),
      1,
    ),
    ...(classCount
      ? {
          classes: createHostMatrix(
            oneHot(
              rows.map((row) => train.labels[row]),
              classCount,
            ),
            classCount,
          ),
        }
      : {}),
  })
  return {
    steps,
    seed,
    optimisers: {
      [UNET_SCOPE]: { kind: 'adamw', learningRate: settings.learningRate, schedule, weightDecay: 0.01 },
    },
    routines: [
      [
        {
          network: UNET_SCOPE,
          evaluate(scope, { clean, noise, sigma, classes }) {
            const { alpha, beta } = computeNoiseCoefficients(sigma)
            const noisy = alpha.mul(clean).add(beta.mul(noise))
            const [apply, target] =
              settings.network === 'residual'
                ? [applyResidualDenoiser, clean]
                : [applyUnet, alpha.mul(noise).sub(beta.mul(clean))]
            const prediction = apply(scope.child(UNET_SCOPE), { noisy, sigma, classes }, settings.width)
            return { loss: prediction.sub(target).square().mean() }
          },
        },
      ],
    ],
    getBatch(step) {
      const { random, rows, angles } = drawRotations(step)
      const frames = readFrames(rows)
      splitRows(frames, 2 * frameLength).forEach((frame, row) => rotateFrame(frame, angles[row]))
      return {
        clean: { shape, values: interleaveFrames(frames, frameLength) },
        noise: { shape, values: random.normals(frames.length) },
        ...drawConditions(rows, random),
      }
    },
    residentDataset: {
      shape: shape.with(0, train.count),
      readFrames: () => interleaveFrames(readFrames(), frameLength),
      getDraws(step) {
        const { random, rows, angles } = drawRotations(step)
        return {
          rows: createHostVector(rows),
          angles: createHostVector(angles),
          seeds: drawNoiseSeeds(random, batchSize),
          ...drawConditions(rows, random),
        }
      },
      assembleBatch: (frames, { angles, seeds }) => ({
        clean: rotateFrames(frames, angles),
        noise: generateNoise(seeds, 2 * frameLength).reshape(frames.shape),
      }),
    },
  }
}
