import { tf, type Tensor, type Tensors } from './tf.ts'

export const SCHEDULES = ['one-cycle', 'constant', 'step'] as const

export interface Optimiser {
  kind: 'adamw' | 'sgd'
  learningRate: number
  schedule: (typeof SCHEDULES)[number]
  /** Decoupled in AdamW, an L2 penalty in SGD. Only kernels decay. */
  weightDecay: number
  /** Adam's β₁, or SGD's momentum; 0.9 if absent. */
  momentum?: number
}

const SECOND_MOMENT_DECAY = 0.999
const ADAM_EPSILON = 1e-8
const WARM_UP = 0.1

/** The rate at `progress`, from 0 to 1, through training. */
export function getLearningRate({ learningRate, schedule }: Optimiser, progress: number): number {
  if (schedule === 'constant') return learningRate
  if (schedule === 'step') return learningRate * 0.1 ** Math.floor(progress / 0.3)
  if (progress < WARM_UP) return learningRate * (0.04 + (0.96 * progress) / WARM_UP)
  return (learningRate * (1 + Math.cos((Math.PI * (progress - WARM_UP)) / (1 - WARM_UP)))) / 2
}

/** Optimiser state besides the weights: `first` and `second` moments and the `count` of updates. */
export const MOMENTS = ['first', 'second'] as const

/** One update of all of a network's weights as a single vector, which takes a dozen ops whatever its depth. */
export function applyGradient(
  { kind, weightDecay, momentum = 0.9 }: Optimiser,
  { weights, first, second, count }: Tensors,
  gradient: Tensor,
  rate: Tensor,
  decays: Float32Array,
): Tensors {
  const penalty = weights.mul(tf.tensor(decays.map((decay) => decay * weightDecay)))
  if (kind === 'sgd') {
    const velocity = first.mul(momentum).add(gradient).add(penalty)
    return { weights: weights.sub(velocity.mul(rate)), first: velocity }
  }
  const next = {
    first: first.mul(momentum).add(gradient.mul(1 - momentum)),
    second: second.mul(SECOND_MOMENT_DECAY).add(gradient.square().mul(1 - SECOND_MOMENT_DECAY)),
    count: count.add(1),
  }
  const correction = (decay: number) => tf.sub(1, tf.pow(decay, next.count))
  const deviationCorrection = correction(SECOND_MOMENT_DECAY).sqrt()
  const direction = next.first
    .mul(deviationCorrection.div(correction(momentum)))
    .div(next.second.sqrt().add(deviationCorrection.mul(ADAM_EPSILON)))
  return { ...next, weights: weights.sub(direction.add(penalty).mul(rate)) }
}
