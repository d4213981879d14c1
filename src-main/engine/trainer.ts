import type { Precision } from '../../src-preload/contract/types/devices.ts'
import { concatFloat32, getRow } from '../common/rows.ts'
import { mean } from '../common/statistics.ts'
import { compileStep, getTrainingPrecision, isWebgpuActive } from './backend.ts'
import { createHostFeed, createResidentFeed, type BatchFeed } from './batchFeed.ts'
import { getLearningRate } from './optimiser.ts'
import { reduceBatchSize, MIN_TRAINING_BATCH_SIZE, reportReducedBatch } from './outOfMemory.ts'
import { runSteps, type Compiler, type Program } from './program.ts'
import { initialiseParameters } from './scope.ts'
import { mapValues, countElements, createTensors, type HostArrays } from './tf.ts'
import { ParameterLayout } from './trainingStep.ts'
import type { TrainingTask } from './trainingTask.ts'

export type { TrainingTask } from './trainingTask.ts'

export interface StepMetrics {
  loss: number
  accuracy?: number
}

/** Steps for each read-back of their losses. */
export const getWindowSize = () => (isWebgpuActive() ? 64 : 1)

export const getRowCount = (batch: HostArrays) =>
  Object.values(batch).find(({ shape }) => shape.length > 0)?.shape[0] ?? 0

function sliceBatch(batch: HostArrays, start: number, count: number): HostArrays {
  return mapValues(batch, (array) => {
    const [rows, ...row] = array.shape
    if (rows === undefined || rows <= count) return array
    const width = countElements(row)
    return { shape: [count, ...row], values: array.values.subarray(start * width, (start + count) * width) }
  })
}

/** The arrays of several replicas, in the form that a program takes. */
export const joinReplicas = (replicas: HostArrays[]): HostArrays =>
  replicas.length === 1
    ? replicas[0]
    : mapValues(replicas[0], ({ shape }, key) => ({
        shape,
        values: concatFloat32(replicas.map((arrays) => arrays[key].values)),
      }))

export const selectReplica = (arrays: HostArrays, replica: number): HostArrays =>
  mapValues(arrays, ({ shape, values }) => ({ shape, values: getRow(values, countElements(shape), replica) }))

/**
 * A task's compiled routines and the state that they share. On WebGPU it also takes several tasks that differ only in
 * their frames and step counts, and trains them as replicas.
 */
export class Trainer implements Disposable {
  readonly layout: ParameterLayout
  private readonly programs = new Map<number, Program>()
  private current: Program | undefined
  private restored: HostArrays
  readonly weightCount: number
  /** Set once a full batch has run out of device memory. */
  maxBatchSize: number | undefined
  private tasks: TrainingTask[]
  private feed: BatchFeed
  private readonly batchSize: number
  private readonly compiler: Compiler
  private readonly precision: Precision

  constructor(
    tasks: TrainingTask | TrainingTask[],
    compiler: Compiler = compileStep,
    precision: Precision = getTrainingPrecision(),
  ) {
    this.tasks = [tasks].flat()
    this.compiler = compiler
    this.precision = precision
    this.feed = createResidentFeed(this.tasks) ?? createHostFeed(this.tasks)
    const [task] = this.tasks
    const batch = task.getBatch(0)
    this.batchSize = getRowCount(batch)
    const sampleBatch = sliceBatch(batch, 0, MIN_TRAINING_BATCH_SIZE)
    const found = initialiseParameters(
      (scope) => task.routines.flat().forEach(({ evaluate }) => evaluate(scope, createTensors(sampleBatch))),
      task.seed,
      task.initialParameters,
    )
    this.weightCount = Object.values(found.weight).reduce((count, { values }) => count + values.length, 0)
    this.layout = new ParameterLayout(found)
    this.restored = joinReplicas(this.tasks.map(() => this.layout.createInitialState()))
  }

  runStep(step: number): StepMetrics {
    return this.runSteps([step], 1)[0][0]
  }

  /**
   * Runs `maxStepCount` steps from each task's own first step, or fewer if the routine changes.
   * Returns the metrics by task and step.
   */
  runSteps(firstSteps: number[], maxStepCount: number): StepMetrics[][] {
    const getRoutine = (offset: number) => this.tasks[0].getRoutineIndex?.(firstSteps[0] + offset) ?? 0
    let stepCount = 1
    while (stepCount < maxStepCount && getRoutine(stepCount) === getRoutine(0)) stepCount++
    for (;;) {
      try {
        return this.runRoutine(getRoutine(0), firstSteps, stepCount)
      } catch (error) {
        // Training fewer tasks together changes no result, so the caller tries that first.
        if (this.tasks.length > 1) throw error
        this.maxBatchSize = reduceBatchSize(
          error,
          this.maxBatchSize ?? this.batchSize,
          MIN_TRAINING_BATCH_SIZE,
        )
        const { state } = this
        this[Symbol.dispose]()
        this.state = state
        this.feed = createHostFeed(this.tasks)
        reportReducedBatch(this.maxBatchSize)
      }
    }
  }

  /** A batch that does not fit makes several updates, so that training still sees the same frames. */
  private runRoutine(routine: number, firstSteps: number[], stepCount: number): StepMetrics[][] {
    const { batchSize, maxBatchSize: rows = batchSize } = this
    const parts = rows < batchSize ? Math.ceil(batchSize / rows) : 1
    let latest = { offset: -1, batches: [] as HostArrays[] }
    const getInputs = (update: number) => {
      const offset = Math.floor(update / parts)
      if (latest.offset !== offset)
        latest = { offset, batches: firstSteps.map((step, task) => this.feed.getInputs(task, step + offset)) }
      const start = Math.min((update % parts) * rows, batchSize - rows)
      return joinReplicas(
        latest.batches.map((batch, task) => ({
          ...sliceBatch(batch, start, rows),
          ...getLearningRates(this.tasks[task], firstSteps[task] + offset, parts),
        })),
      )
    }
    const program = this.activateProgram(routine, getInputs)
    const outputs = runSteps(program, stepCount * parts, getInputs)
    this.current = program
    return this.tasks.map((_, task) =>
      Array.from({ length: stepCount }, (_, offset) => {
        const updates = outputs.slice(offset * parts, (offset + 1) * parts)
        const average = (key: string) => mean(updates.map((update) => update[key].values[task]))
        return { loss: average('loss'), accuracy: updates[0].accuracy && average('accuracy') }
      }),
    )
  }

  private activateProgram(routine: number, getInputs: (update: number) => HostArrays): Program {
    let program = this.programs.get(routine)
    if (program && program === this.current) return program
    // Kept in host memory until the program has run, in case it cannot.
    const { state } = this
    this.state = state
    program?.writeState(state)
    const [{ routines, optimisers }] = this.tasks
    const step = this.feed.adaptStep(this.layout.createStep(routines[routine], optimisers))
    program ??= this.compiler(step, getInputs(0), state, this.precision, this.tasks.length)
    this.programs.set(routine, program)
    return program
  }

  /** Resets the state for a task with the same networks and batch shapes. It compiles again only for resident frames. */
  restart(task: TrainingTask): this {
    if (isWebgpuActive() && [task, ...this.tasks].some(({ residentDataset }) => residentDataset))
      this[Symbol.dispose]()
    this.tasks = [task]
    this.feed = createResidentFeed(this.tasks) ?? createHostFeed(this.tasks)
    this.state = this.layout.createInitialState()
    return this
  }

  get state(): HostArrays {
    return this.current?.readState() ?? this.restored
  }

  set state(state: HostArrays) {
    this.current = undefined
    this.restored = state
  }

  /** Of the first task. */
  get parameters(): HostArrays {
    return this.layout.unpackParameters(this.state)
  }

  [Symbol.dispose](): void {
    for (const program of this.programs.values()) program[Symbol.dispose]()
    this.programs.clear()
  }
}

/** For a step that is split into `parts` updates. */
function getLearningRates({ optimisers, steps }: TrainingTask, step: number, parts: number): HostArrays {
  return Object.fromEntries(
    Object.entries(optimisers).map(([network, optimiser]) => {
      // The usual rules: SGD's learning rate scales with batch size, and Adam's with its square root.
      const rateScale = optimiser.kind === 'sgd' ? 1 / parts : 1 / Math.sqrt(parts)
      return [
        `${network}/rate`,
        { shape: [], values: Float32Array.of(rateScale * getLearningRate(optimiser, step / steps)) },
      ]
    }),
  )
}
