import { Queue, WaitingError, Worker, type Job } from 'bullmq'
import { randomUUID } from 'node:crypto'
import { readFile, rm } from 'node:fs/promises'
import { setTimeout as pause } from 'node:timers/promises'
import { version } from '../../common/manifest.ts'
import { CancelledError, serializeError } from '../../common/failures.ts'
import { EngineCrash } from '../engineProcess.ts'
import type { JobQueue } from '../queue.ts'
import type { Report } from '../types.ts'
import type { QueueAddress } from './address.ts'
import { describeConnectionError, connectRedis, RETRY_FOREVER_OPTIONS } from './connection.ts'
import {
  validateMessage,
  trainingArtifactSchema,
  jobDataSchema,
  encodeMessage,
  requestSchema,
  decodeMessage,
  type RemoteJobData,
  type RemoteJobOutcome,
} from './messages.ts'
import { runScanJob } from './scanJobs.ts'
import { SharedDirectory } from './sharedDirectory.ts'
import { KEY_PREFIX, getHeartbeatKey, getQueueName } from './workerRegistry.ts'

const HEARTBEAT_INTERVAL_MS = 1000
const SHUTDOWN_TIMEOUT_MS = 5000
/** A training that has stalled this many times is probably what crashes the workers. */
const MAX_STALLED_COUNT = 5

export interface WorkerOptions {
  name: string
  /** How long the worker may miss heartbeats before another takes over its training. */
  leaseSeconds: number
  log(line: string): void
  /** Stops the worker, which first requeues its active training. */
  signal: AbortSignal
}

/** Takes trainings and scans from the queue, one at a time, and runs them in this machine's engine. Returns how many it finished. */
export async function runWorker(
  address: QueueAddress,
  jobs: JobQueue,
  options: WorkerOptions,
): Promise<number> {
  const { name, log, signal } = options
  const leaseMs = Math.round(1000 * options.leaseSeconds)
  const directory = await SharedDirectory.open(address.folder)
  using redis = await connectRedis(address, RETRY_FOREVER_OPTIONS, signal)
  const { device } = await jobs.runInteractive('device', undefined)
  const key = getHeartbeatKey(randomUUID())
  let activeJob: { id: string; title: string; dropper: AbortController } | undefined
  let finished = 0

  async function processJob(job: Job, token?: string): Promise<RemoteJobOutcome> {
    const abortController = new AbortController()
    try {
      const jobData = validateMessage(jobDataSchema, job.data)
      activeJob = { id: String(job.id), title: jobData.title, dropper: abortController }
      if (jobData.cancelled) abortController.abort()
      log(`Took ${jobData.title}`)
      const stop = AbortSignal.any([signal, abortController.signal])
      const delivery =
        job.name === 'scan'
          ? await runScanJob(jobData.request, { directory, root: address.folder, jobs, signal: stop })
          : await runTrainingJob(jobData, {
              folder: directory,
              jobs,
              name,
              report: createJobReporter(job, name),
              signal: stop,
            })
      log(`Finished ${jobData.title}`)
      finished++
      return { delivery }
    } catch (error) {
      if (error instanceof CancelledError && !abortController.signal.aborted) {
        await job.moveToWait(token)
        throw new WaitingError()
      }
      const { kind, message } = serializeError(error)
      log(message)
      if (error instanceof EngineCrash) throw error
      return { failure: { kind, message: `On ${name}: ${message}` } }
    } finally {
      activeJob = undefined
    }
  }

  let lastErrorMessage = ''
  function logConnectionError(error: unknown) {
    const errorMessage = `Trouble with ${address.server}: ${describeConnectionError(error, address)}. Trying again.`
    if (errorMessage !== lastErrorMessage && !signal.aborted) log((lastErrorMessage = errorMessage))
  }

  const settings = { connection: redis, prefix: KEY_PREFIX }
  const queue = new Queue<RemoteJobData>(getQueueName(directory), settings).on('error', logConnectionError)
  const stallOptions = {
    lockDuration: leaseMs,
    stalledInterval: leaseMs / 2,
    maxStalledCount: MAX_STALLED_COUNT,
  }
  const worker = new Worker(getQueueName(directory), processJob, { ...settings, ...stallOptions })
    .on('error', logConnectionError)
    .on('lockRenewalFailed', (ids) => activeJob && ids.includes(activeJob.id) && activeJob.dropper.abort())

  async function sendHeartbeat() {
    const currentJob = activeJob
    const heartbeat = { name, version, folderId: directory.id, device, training: currentJob?.title ?? null }
    await redis.set(key, JSON.stringify(heartbeat), 'PX', leaseMs)
    if (currentJob && (await queue.getJob(currentJob.id))?.data.cancelled) currentJob.dropper.abort()
  }

  async function runHeartbeatLoop() {
    for (; !signal.aborted; await pause(HEARTBEAT_INTERVAL_MS, undefined, { ref: false }))
      await sendHeartbeat().catch(logConnectionError)
  }

  await sendHeartbeat()
  log(`${name} takes trainings from ${address.server} on ${device}.`)
  void runHeartbeatLoop()
  if (!signal.aborted) await new Promise((resolve) => signal.addEventListener('abort', resolve))
  // With the server unreachable, only a forced close returns, and the lease expiry then releases the training.
  const shutdownSteps = redis.status === 'ready' ? [redis.del(key), worker.close()] : [worker.close(true)]
  await Promise.race([Promise.all(shutdownSteps), pause(SHUTDOWN_TIMEOUT_MS, undefined, { ref: false })])
  return finished
}

/** Points of the curves must all arrive, so they go into the job's log. Of other progress only the latest matters. */
function createJobReporter(job: Job, workerName: string): Report {
  const send = (sending: Promise<unknown>) => void sending.catch(() => undefined)
  return ({ point, ...progress }) => {
    if (point && Number.isFinite(point.loss)) send(job.log(JSON.stringify({ ...progress, point })))
    send(job.updateProgress({ ...progress, stage: `${progress.stage} on ${workerName}` }))
  }
}

interface TrainingContext {
  folder: SharedDirectory
  jobs: JobQueue
  name: string
  report: Report
  signal: AbortSignal
}

/** Derives every path from a validated hash. Returns the hash of the result artifact. */
async function runTrainingJob(
  { request, title }: RemoteJobData,
  { folder: directory, jobs, name, report, signal }: TrainingContext,
): Promise<string> {
  report({ stage: 'Checking the dataset', fraction: 0 })
  await directory.collectGarbage()
  const { frames, ...plan } = decodeMessage(requestSchema, await directory.get(request))
  const path = await directory.getVerifiedPath(frames.hash)
  const modelPath = directory.createPartialPath()
  try {
    const result = await jobs.run(
      'train',
      { ...plan, frames: { ...frames, path }, modelPath, cacheDirectory: directory.checkpoints },
      { title, lane: 'training', onProgress: report, signal },
    )
    const device = { ...result.device, device: `${result.device.device}, on ${name}` }
    return await directory.put(
      encodeMessage(trainingArtifactSchema, {
        modelFile: await readFile(modelPath),
        result: { ...result, device },
      }),
    )
  } finally {
    await rm(modelPath, { force: true })
  }
}
