// One network's progress through training: loss curve, divergence check and checkpoint.
import { z } from 'zod'
import { InputError } from '../common/errors.ts'
import { getCurrentDevice } from './backend.ts'
import { setNotice } from './notices.ts'
import { reportReducedBatch } from './outOfMemory.ts'
import { tryReadTensorFile, writeTensorFile } from './tensorFile.ts'
import type { HostArrays } from './tf.ts'
import type { StepMetrics, Trainer, TrainingTask } from './trainer.ts'

export interface CurvePoint extends StepMetrics {
  step: number
}

export interface TrainedNetwork {
  parameters: HostArrays
  weightCount: number
  seconds: number
}

export interface TrainingRequest {
  task: TrainingTask
  /** Gets the whole curve, also where it comes from the checkpoint. */
  report(point: CurvePoint, isFromCheckpoint: boolean): void
  /** It holds the optimiser's state while training runs and the finished parameters afterwards. */
  checkpoint?: string
}

const CURVE_POINTS = 100

const checkpointSchema = z.object({
  step: z.int(),
  seconds: z.number(),
  weightCount: z.int(),
  device: z.string().optional(),
  mostRows: z.int().optional(),
  curve: z.array(z.object({ step: z.int(), loss: z.number(), accuracy: z.number().optional() })),
})

/** Starts from the request's checkpoint, if there is one. */
export class TrainingRun {
  readonly task: TrainingTask
  /** As of the last save: the optimiser's state, or the parameters once finished. */
  arrays: HostArrays | undefined
  private readonly request: TrainingRequest
  private readonly progress: z.output<typeof checkpointSchema>
  private recent: StepMetrics[] = []

  constructor(request: TrainingRequest) {
    this.request = request
    this.task = request.task
    const file = request.checkpoint ? tryReadTensorFile(request.checkpoint) : undefined
    this.arrays = file?.arrays
    this.progress = file
      ? checkpointSchema.parse(file.meta)
      : { step: 0, seconds: 0, weightCount: 0, curve: [] }
    const { curve, device, mostRows } = this.progress
    curve.forEach((point) => request.report(point, true))
    if (device && device !== getCurrentDevice().device)
      setNotice('cache', `Training that was done earlier on ${device} was used again.`)
    if (mostRows) reportReducedBatch(mostRows)
  }

  get step(): number {
    return this.progress.step
  }

  get remainingStepCount(): number {
    return this.task.steps - this.step
  }

  get result(): TrainedNetwork {
    return {
      parameters: this.arrays ?? {},
      weightCount: this.progress.weightCount,
      seconds: this.progress.seconds,
    }
  }

  recordSteps(metrics: StepMetrics[], seconds: number): void {
    const { progress, task } = this
    progress.seconds += seconds
    for (const { loss, accuracy } of metrics) {
      const step = ++progress.step
      if (!Number.isFinite(loss))
        throw new InputError(
          `Training diverged at step ${step}: the loss is not a number. Lower the learning rate.`,
        )
      this.recent.push({ loss, accuracy })
      if (step % Math.ceil(task.steps / CURVE_POINTS) !== 0 && step < task.steps) continue
      const average = (key: keyof StepMetrics) =>
        this.recent.reduce((sum, recent) => sum + (recent[key] ?? 0), 0) / this.recent.length
      const point = {
        step,
        loss: average('loss'),
        accuracy: accuracy === undefined ? undefined : average('accuracy'),
      }
      progress.curve.push(point)
      this.recent = []
      this.request.report(point, false)
    }
  }

  /** `state` is this run's part of the trainer's. */
  save(trainer: Trainer, state: HostArrays): void {
    const { progress, request } = this
    this.arrays = this.remainingStepCount > 0 ? state : trainer.layout.unpackParameters(state)
    const mostRows = trainer.maxBatchSize ?? progress.mostRows
    Object.assign(progress, { weightCount: trainer.weightCount, device: getCurrentDevice().device, mostRows })
    if (request.checkpoint) writeTensorFile(request.checkpoint, progress, this.arrays)
  }
}
