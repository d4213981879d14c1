// ARPL with confusing samples. A GAN makes frames that look real yet lie equally far from every reciprocal point:
// generator and classifier both minimise F = exp(−mean entropy of softmax(d)) on them.
import { z } from 'zod'
import { Random } from '../../../common/random.ts'
import {
  batchNorm,
  getChannelCount,
  conv1d,
  dense,
  logSoftmax,
  averageOverTime,
  applyConvBatchNorm,
  relu,
  stopGradient,
  upsampleNearest,
} from '../../../engine/layers.ts'
import type { Optimiser } from '../../../engine/optimiser.ts'
import type { Scope } from '../../../engine/scope.ts'
import { createHostMatrix, tf, type Tensor, type Tensors } from '../../../engine/tf.ts'
import type { NetworkUpdate } from '../../../engine/trainingStep.ts'
import { defineObjective } from '../../parts/interfaces.ts'
import { setting } from '../../parts/setting.ts'
import { arplSettings, createArplObjective } from './arpl.ts'
import { computePrototypeDistances } from './gcpl.ts'

const LATENT_SIZE = 100
const GENERATOR_WIDTHS = [64, 32, 32, 16]
const DISCRIMINATOR_WIDTHS = [16, 32, 64]
const GAN_OPTIMISER: Optimiser = {
  kind: 'adamw',
  learningRate: 2e-4,
  schedule: 'constant',
  weightDecay: 0,
  momentum: 0.5,
}

/** Frames of unit power, as the real ones are. */
function generateFrames(root: Scope, latent: Tensor, frameLength: number): Tensor {
  const scope = root.child('generator')
  const [first, ...widths] = GENERATOR_WIDTHS
  const seedLength = Math.ceil(frameLength / 2 ** widths.length)
  let x = relu(batchNorm(scope, dense(scope, latent, seedLength * first).reshape([-1, 1, seedLength, first])))
  for (const [index, width] of widths.entries())
    x = relu(applyConvBatchNorm(scope.child(index), upsampleNearest(x, 2), width))
  const iq = conv1d(scope.child('out'), x, 2, 5).slice([0, 0, 0, 0], [-1, -1, frameLength, -1])
  return iq.mul(iq.square().mean([1, 2, 3], true).mul(2).add(1e-6).rsqrt())
}

/** The log-odds that each frame is real. */
function runDiscriminator(root: Scope, iq: Tensor): Tensor {
  const scope = root.child('discriminator')
  let x = iq
  for (const [index, width] of DISCRIMINATOR_WIDTHS.entries()) {
    const linear = conv1d(scope.child(index), x, width, 4, 2)
    x = relu(linear).mul(0.8).add(linear.mul(0.2))
  }
  return dense(scope, averageOverTime(x), 1)
}

export function computeConfusionPenalty(distances: Tensor): Tensor {
  const logarithms = logSoftmax(distances)
  return logarithms.exp().mul(logarithms).sum(1).mean().exp()
}

export const arplCs = defineObjective({
  id: 'arpl-cs',
  name: 'ARPL with confusing samples',
  description: 'ARPL, also trained on borderline frames from a GAN.',
  schema: z.strictObject({
    ...arplSettings,
    confusionWeight: setting.number(
      'Confusion weight',
      0.1,
      [0, 100],
      'Of the entropy term on generated frames.',
    ),
  }),
  make: (settings) => ({
    ...createArplObjective(settings),
    extend(task, encoder) {
      const [[plain]] = task.routines
      const fake = (scope: Scope, latent: Tensor) => generateFrames(scope, latent, encoder.frameLength)
      const penalty = (scope: Scope, iq: Tensor, { targets }: Tensors) => {
        const features = encoder.features(scope.withNormSuffix('-generated'), { iq })
        const { distances } = computePrototypeDistances(
          encoder.head(scope),
          features,
          getChannelCount(targets),
        )
        return computeConfusionPenalty(distances).mul(settings.confusionWeight)
      }
      const adversarial: NetworkUpdate[] = [
        {
          network: 'discriminator',
          evaluate(scope, { iq, latent }) {
            const realLoss = tf.softplus(runDiscriminator(scope, iq).neg())
            const fakeLoss = tf.softplus(runDiscriminator(scope, stopGradient(fake(scope, latent))))
            return { loss: realLoss.add(fakeLoss).mean() }
          },
        },
        {
          network: 'generator',
          evaluate(scope, batch) {
            const iq = fake(scope, batch.latent)
            return {
              loss: tf
                .softplus(runDiscriminator(scope, iq).neg())
                .mean()
                .add(penalty(scope, iq, batch)),
            }
          },
        },
        {
          network: plain.network,
          evaluate(scope, batch) {
            const real = plain.evaluate(scope, batch)
            return {
              ...real,
              loss: real.loss.add(penalty(scope, stopGradient(fake(scope, batch.freshLatent)), batch)),
            }
          },
        },
      ]
      // A run shorter than two epochs still alternates.
      const period = Math.min(encoder.stepsPerEpoch, Math.ceil(task.steps / 2))
      return {
        ...task,
        optimisers: { ...task.optimisers, generator: GAN_OPTIMISER, discriminator: GAN_OPTIMISER },
        routines: [adversarial, [plain]],
        getRoutineIndex: (step) => Math.floor(step / period) % 2,
        getBatch(step) {
          const batch = task.getBatch(step)
          const random = new Random(task.seed, 'latent', step)
          const latent = () => createHostMatrix(random.normals(batch.iq.shape[0] * LATENT_SIZE), LATENT_SIZE)
          return { ...batch, latent: latent(), freshLatent: latent() }
        },
      }
    },
  }),
})
