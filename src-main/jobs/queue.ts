import type { JobStatus } from '../../src-preload/contract/types/jobs.ts'
import { CancelledError } from '../common/failures.ts'
import { EnginePool, type PoolOptions } from './enginePool.ts'
import { EngineProcess, type EngineScript } from './engineProcess.ts'
import { explainOutOfMemory } from './outOfMemory.ts'
import type { JobInput, JobName, JobOutput } from './registry.ts'
import type { EngineRequest } from './serve.ts'
import type { Report } from './types.ts'

/** Each lane has its own process, so a long training or scan blocks neither an import nor an interactive request. */
type LaneName = 'training' | 'scanning' | 'work' | 'interactive' | 'viewing'

const isListed = (lane: LaneName | null) => lane !== 'interactive' && lane !== 'viewing'

export interface JobOptions {
  /** Shown in the job bar. */
  title: string
  tag?: string
  lane?: 'training' | 'scanning' | 'work'
  onProgress?: Report
  signal?: AbortSignal
}

interface Task {
  /** Null for work that waits for no engine. */
  lane: LaneName | null
  perform(report: Report): Promise<unknown>
  /** Makes `perform` reject with `error`. */
  stop(error: Error): void
}

interface Job extends JobStatus, Task {
  onProgress?: Report
  resolve(output: unknown): void
  reject(error: unknown): void
}

const ENGINE_IDLE_TIMEOUT_MS = 300_000

export class JobQueue {
  private jobs: Job[] = []
  private nextId = 1
  private readonly lanes: Record<LaneName, { engine: EngineProcess; idleTimer?: NodeJS.Timeout }>
  private readonly pool: EnginePool
  private closeReason?: CancelledError
  private readonly onChange: (jobs: JobStatus[]) => void

  constructor(script: EngineScript, onChange: (jobs: JobStatus[]) => void = () => undefined) {
    this.onChange = onChange
    this.pool = new EnginePool(script)
    const lane = () => ({ engine: new EngineProcess(script) })
    this.lanes = { training: lane(), scanning: lane(), work: lane(), interactive: lane(), viewing: lane() }
  }

  /** Queues a job that shows in the job bar. Rejects with CancelledError if it is cancelled. */
  run<Name extends JobName>(name: Name, input: JobInput<Name>, options: JobOptions) {
    return this.enqueue(this.createEngineTask(options.lane ?? 'work', { name, input }), options) as Promise<
      JobOutput<Name>
    >
  }

  /** For short calls that a person is waiting on. They do not show in the job bar. */
  runInteractive<Name extends JobName>(name: Name, input: JobInput<Name>, signal?: AbortSignal) {
    return this.enqueue(this.createEngineTask('interactive', { name, input }), {
      title: name,
      signal,
    }) as Promise<JobOutput<Name>>
  }

  /** Like `runInteractive`, on a separate lane so that spectrogram tiles never wait for other requests. */
  runViewing<Name extends JobName>(name: Name, input: JobInput<Name>) {
    return this.enqueue(this.createEngineTask('viewing', { name, input }), { title: name }) as Promise<
      JobOutput<Name>
    >
  }

  /** For one of many independent jobs, on all cores. It does not show in the job bar: track the whole as one task. */
  runPooled<Name extends JobName>(name: Name, input: JobInput<Name>, options: PoolOptions = {}) {
    return this.pool.run({ name, input }, options) as Promise<JobOutput<Name>>
  }

  /**
   * Shows work that runs in main or on another machine as a job. It starts at once. When `signal` aborts it must
   * clean up and reject.
   */
  trackTask<Output>(work: (report: Report, signal: AbortSignal) => Promise<Output>, options: JobOptions) {
    const abortController = new AbortController()
    const perform = (report: Report) =>
      work(report, abortController.signal).catch((error) =>
        Promise.reject(abortController.signal.reason ?? error),
      )
    return this.enqueue(
      { lane: null, perform, stop: (error) => abortController.abort(error) },
      options,
    ) as Promise<Output>
  }

  list(): JobStatus[] {
    return this.jobs
      .filter((job) => isListed(job.lane))
      .map(({ id, title, tag, state, progress }) => ({ id, title, tag, state, progress }))
  }

  cancel(id: number, error = new CancelledError()): void {
    const job = this.jobs.find((other) => other.id === id)
    if (job?.state === 'running') return job.stop(error)
    if (!job) return
    job.reject(error)
    this.remove(job)
  }

  /** An engine keeps the device that it started on. Running jobs finish there, and later ones get new engines. */
  recycleEngines(): void {
    for (const { engine } of Object.values(this.lanes)) engine.retire()
    this.pool.retire()
  }

  /** Every job, and every later one, rejects with `error`. */
  close(error = new CancelledError()): void {
    this.closeReason = error
    for (const job of this.jobs) this.cancel(job.id, error)
    for (const { engine } of Object.values(this.lanes)) engine.stop()
    this.pool.close(error)
  }

  private createEngineTask(lane: LaneName, request: EngineRequest): Task {
    const { engine } = this.lanes[lane]
    return { lane, perform: (report) => engine.run(request, report), stop: (error) => engine.stop(error) }
  }

  private enqueue(task: Task, { signal, ...options }: JobOptions) {
    if (this.closeReason || signal?.aborted) return Promise.reject(this.closeReason ?? new CancelledError())
    const id = this.nextId++
    const { promise, resolve, reject } = Promise.withResolvers()
    const cancel = () => this.cancel(id)
    signal?.addEventListener('abort', cancel)
    const job: Job = { ...options, ...task, id, state: 'queued', progress: null, resolve, reject }
    this.jobs.push(job)
    if (!job.lane) this.start(job)
    this.scheduleNext(job.lane)
    return promise.finally(() => signal?.removeEventListener('abort', cancel))
  }

  private remove(job: Job): void {
    this.jobs = this.jobs.filter((other) => other !== job)
    this.scheduleNext(job.lane)
  }

  private scheduleNext(name: LaneName | null): void {
    if (!name) return this.onChange(this.list())
    const lane = this.lanes[name]
    const next = this.jobs.find((job) => job.lane === name)
    clearTimeout(lane.idleTimer)
    if (!next) lane.idleTimer = setTimeout(() => lane.engine.stop(), ENGINE_IDLE_TIMEOUT_MS).unref()
    else if (next.state === 'queued' && !this.closeReason) this.start(next)
    if (isListed(name)) this.onChange(this.list())
  }

  private start(job: Job): void {
    job.state = 'running'
    const report: Report = (progress) => {
      const { stage, fraction, secondsLeft, notice } = progress
      job.progress = { stage, fraction, secondsLeft, notice }
      job.onProgress?.(progress)
      if (isListed(job.lane)) this.onChange(this.list())
    }
    void job
      .perform(report)
      .then(job.resolve, (error) => job.reject(explainOutOfMemory(job.title, error)))
      .finally(() => this.remove(job))
  }
}
