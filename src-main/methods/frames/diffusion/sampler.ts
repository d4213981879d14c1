import { range } from '../../../common/frames.ts'
import { selectMatrixRows, getRow } from '../../../common/rows.ts'
import { getCurrentDevice, isWebgpuActive } from '../../../engine/backend.ts'
import { SHARD_COUNT } from '../../../engine/batchShards.ts'
import { FrozenNetwork, IteratedNetwork } from '../../../engine/inference.ts'
import type { Scope } from '../../../engine/scope.ts'
import {
  createHostMatrix,
  mapValues,
  type HostArrays,
  type Tensor,
  type Tensors,
} from '../../../engine/tf.ts'
import { oneHot } from '../../data/examples.ts'
import { computeNoiseCoefficients, predictVelocity, type DiffusionArchitecture } from './training.ts'

/** Values per activation in one shard: small enough that a few activations stay in a core's private cache. */
const SHARD_VALUES = 2 ** 18
/** The convolutions' inner loop runs over frames; above the maximum, a small request would be mostly padding. */
const SHARD_FRAMES = { min: 15, max: 63 }

/** An odd count, since columns that lie a power of two apart share cache sets and make the norms three times as slow. */
function getShardFrameCount(frameLength: number, width: number): number {
  const fitting = Math.floor(SHARD_VALUES / (frameLength * width))
  return Math.min(Math.max(fitting, SHARD_FRAMES.min), SHARD_FRAMES.max) | 1
}

/** One DDIM step from noise level `sigma` to `next`, given the predicted v. */
export function applyDdimStep(noisy: Tensor, velocity: Tensor, sigma: Tensor, next: Tensor): Tensor {
  // α′(αx − βv) + β′(βx + αv) is a rotation by the difference of the two angles.
  const { alpha, beta } = computeNoiseCoefficients(next.sub(sigma))
  return alpha.mul(noisy).add(beta.mul(velocity))
}

/** Runs trained diffusion models down the noise levels. Frames are interleaved I, Q pairs. */
export class DdimSampler implements Disposable {
  private readonly network: FrozenNetwork | IteratedNetwork
  private readonly batchSize: number
  private readonly frameLength: number
  private readonly classCount: number

  /** `parameters` is one network, which is class-conditional if `classCount` is given, or a network for each class. */
  constructor(
    parameters: HostArrays | HostArrays[],
    architecture: DiffusionArchitecture,
    frameLength: number,
    classCount = 0,
  ) {
    this.frameLength = frameLength
    this.classCount = classCount
    this.batchSize = SHARD_COUNT * getShardFrameCount(frameLength, architecture.width)
    const forward = (scope: Scope, { noisy, sigma, next, classes }: Tensors) => ({
      noisy: applyDdimStep(
        noisy,
        predictVelocity(scope, { noisy, sigma, classes }, architecture),
        sigma,
        next,
      ),
    })
    const frameShape = { noisy: [1, frameLength, 2] }
    const example = this.createConditions([0], 1, 1, 0)
    const { precision } = getCurrentDevice()
    this.network = isWebgpuActive()
      ? new IteratedNetwork([parameters].flat(), forward, frameShape, example, this.batchSize, precision)
      : new FrozenNetwork(
          parameters,
          forward,
          { ...frameShape, ...mapValues(example, ({ shape }) => shape.slice(1)) },
          this.batchSize,
          precision,
        )
  }

  /** From noise level `start` to none, in even steps, as frames of the class `label`. */
  denoise(noisy: Float32Array, start: number, steps: number, label = 0): Float32Array {
    const { network } = this
    const variant = this.classCount ? 0 : label
    if (network instanceof IteratedNetwork) {
      const iterations = Array.from({ length: steps }, (_, step) =>
        this.createConditions([step], start, steps, label),
      )
      return network.run({ noisy }, iterations, variant).noisy
    }
    const width = 2 * this.frameLength
    const count = noisy.length / width
    const current = noisy.slice()
    // The last frames of one step share a batch with the first of the next, so that only the final batch is padded.
    const stride = count < this.batchSize ? count : count - (count % this.batchSize)
    for (let done = 0; done < steps * count; done += stride) {
      const passes = Array.from(range(Math.min(stride, steps * count - done)), (index) => done + index)
      const frames = passes.map((pass) => pass % count)
      const conditions = this.createConditions(
        passes.map((pass) => Math.floor(pass / count)),
        start,
        steps,
        label,
      )
      const inputs = {
        noisy: selectMatrixRows(current, width, frames),
        ...mapValues(conditions, ({ values }) => values),
      }
      const result = network.run(inputs, variant)
      frames.forEach((frame, row) => current.set(getRow(result.noisy, width, row), frame * width))
    }
    return current
  }

  [Symbol.dispose](): void {
    this.network[Symbol.dispose]()
  }

  /** What the network is told besides the frames: a row for each of `stepIndices`. */
  private createConditions(stepIndices: number[], start: number, steps: number, label: number): HostArrays {
    const getLevels = (ahead: number) =>
      createHostMatrix(
        Float32Array.from(stepIndices, (step) => start * (1 - (step + ahead) / steps)),
        1,
      )
    const { classCount } = this
    return {
      sigma: getLevels(0),
      next: getLevels(1),
      ...(classCount
        ? {
            classes: createHostMatrix(
              oneHot(
                stepIndices.map(() => label),
                classCount,
              ),
              classCount,
            ),
          }
        : {}),
    }
  }
}
