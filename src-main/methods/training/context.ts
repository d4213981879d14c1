import type { Progress } from '../../../src-preload/contract/types/methods.ts'
import { mean } from '../../common/statistics.ts'
import { tryReadTensorFile, writeTensorFile } from '../../engine/tensorFile.ts'
import type { HostArrays } from '../../engine/tf.ts'
import type { TrainingTask } from '../../engine/trainer.ts'
import { trainNetworks } from '../../engine/trainingLoop.ts'
import type { CurvePoint, TrainedNetwork } from '../../engine/trainingRun.ts'
import { prepareCachePath } from './cache.ts'
import { ProgressTracker } from './progressTracker.ts'

/** Trains one job's networks through the cache, and accounts for their training time. */
export class TrainingContext {
  readonly progress: ProgressTracker
  private readonly started = performance.now()
  private cachedSeconds = 0
  readonly seed: number
  readonly classes: string[]
  private readonly cacheDirectory?: string

  constructor(
    seed: number,
    classes: string[],
    report: (progress: Progress) => void,
    cacheDirectory?: string,
  ) {
    this.seed = seed
    this.classes = classes
    this.cacheDirectory = cacheDirectory
    this.progress = new ProgressTracker(report)
  }

  /** Includes the original training time of cached networks. */
  get seconds(): number {
    return this.cachedSeconds + (performance.now() - this.started) / 1000
  }

  /** `cacheKey` must hold everything that affects the result. `[part, parts]` locates the task in the current stage. */
  train(stage: string, cacheKey: unknown, task: TrainingTask, [part, parts] = [0, 1]): TrainedNetwork {
    return this.trainSeveral([{ stage, cacheKey, task }], [part, parts])[0]
  }

  /** The tasks differ only in their frames and step counts. */
  trainSeveral(
    networks: { stage: string; cacheKey: unknown; task: TrainingTask }[],
    [part, parts] = [0, 1],
  ): TrainedNetwork[] {
    const before = performance.now()
    const fractions = networks.map(() => 0)
    const requests = networks.map(({ stage, cacheKey, task }, index) => ({
      task,
      checkpoint: this.getCachePath(cacheKey),
      report: (point: CurvePoint, isFromCheckpoint: boolean) => {
        // Points replayed from a checkpoint would distort the rate estimate.
        if (isFromCheckpoint) this.progress.resetRateEstimate()
        fractions[index] = point.step / task.steps
        // Of networks that train together, the first unfinished one is shown.
        const isShown =
          isFromCheckpoint || fractions.slice(0, index).every((fraction) => fraction === 0 || fraction === 1)
        if (isShown) this.progress.reportProgress(stage, (part + mean(fractions)) / parts, point)
      },
    }))
    const trained = trainNetworks(requests)
    this.cachedSeconds +=
      trained.reduce((sum, { seconds }) => sum + seconds, 0) - (performance.now() - before) / 1000
    return trained
  }

  /** Caches an expensive result that is not a network. */
  memoize(cacheKey: unknown, compute: () => HostArrays): HostArrays {
    const path = this.getCachePath(cacheKey)
    const saved = path && tryReadTensorFile(path)
    if (saved) {
      this.cachedSeconds += Number(saved.meta)
      return saved.arrays
    }
    const before = this.seconds
    const arrays = compute()
    if (path) writeTensorFile(path, this.seconds - before, arrays)
    return arrays
  }

  private getCachePath(cacheKey: unknown): string | undefined {
    return this.cacheDirectory ? prepareCachePath(this.cacheDirectory, this.seed, cacheKey) : undefined
  }
}
