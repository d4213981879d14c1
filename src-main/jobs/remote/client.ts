import { Queue, type Job } from 'bullmq'
import type { Redis } from 'ioredis'
import { hash as hashOf } from 'node:crypto'
import { writeFile } from 'node:fs/promises'
import { setTimeout as pause } from 'node:timers/promises'
import type { TrainResult } from '../../../src-preload/contract/types/methods.ts'
import { deserializeError, QuitError } from '../../common/failures.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import type { TrainRequest } from '../../methods/types.ts'
import type { Report } from '../types.ts'
import type { QueueAddress } from './address.ts'
import { connectRedis, FAIL_FAST_OPTIONS, createConnectionError } from './connection.ts'
import {
  validateMessage,
  trainingArtifactSchema,
  jobOutcomeSchema,
  encodeMessage,
  progressSchema,
  requestSchema,
  decodeMessage,
  type RemoteJobData,
} from './messages.ts'
import { SharedDirectory } from './sharedDirectory.ts'
import { countCompatibleWorkers, KEY_PREFIX, listWorkers, getQueueName } from './workerRegistry.ts'

const POLL_MS = 400
const UNCOLLECTED_RETENTION = { age: 30 * 86_400 }
/** An engine that crashes is tried twice more, as on the analyst's own machine. */
const ATTEMPTS = 3

export interface RemoteTraining {
  request: TrainRequest
  title: string
  /** Resubmitting with the same `owner` attaches to the job that is already queued. */
  owner: string
}

/** Does on a worker what the `train` job does in an engine. */
export function trainOnWorker(
  address: QueueAddress,
  { request, title, owner }: RemoteTraining,
  report: Report,
  signal: AbortSignal,
): Promise<TrainResult> {
  function copyInputs(directory: SharedDirectory) {
    report({ stage: 'Copying the dataset to the shared directory', fraction: 0 })
    return directory.putFrames(request.frames, signal)
  }
  async function readArtifact(artifact: Buffer) {
    const { modelFile, result } = decodeMessage(trainingArtifactSchema, artifact)
    await writeFile(request.modelPath, modelFile)
    return { ...result, model: readModelInfo(request.modelPath) }
  }
  const packed = encodeMessage(requestSchema, request)
  return runOnWorker(
    address,
    { name: 'train', title, owner, packed, copyInputs, readArtifact },
    report,
    signal,
  )
}

interface RemoteJob<Result> extends Omit<RemoteTraining, 'request'> {
  name: 'train' | 'scan'
  /** The encoded request. */
  packed: Uint8Array
  copyInputs(directory: SharedDirectory): Promise<unknown>
  readArtifact(artifact: Buffer): Result | Promise<Result>
}

/** After a quit the job goes on, to be collected later. */
export async function runOnWorker<Result extends object>(
  address: QueueAddress,
  { name, title, owner, packed, copyInputs, readArtifact }: RemoteJob<Result>,
  report: Report,
  signal: AbortSignal,
): Promise<Result> {
  const directory = await SharedDirectory.open(address.folder)
  using redis = await connectRedis(address, FAIL_FAST_OPTIONS, signal)
  const queue = new Queue<RemoteJobData>(getQueueName(directory), {
    connection: redis,
    prefix: KEY_PREFIX,
  }).on('error', () => undefined)
  await queue.waitUntilReady().catch((error) => {
    throw createConnectionError(address, error)
  })
  const jobId = hashOf('sha256', `${owner} ${hashOf('sha256', packed)}`)

  async function submitJob() {
    await copyInputs(directory)
    const jobData = { request: await directory.put(packed), title, cancelled: false }
    const retention = { removeOnComplete: UNCOLLECTED_RETENTION, removeOnFail: UNCOLLECTED_RETENTION }
    await queue.add(name, jobData, { jobId, attempts: ATTEMPTS, ...retention })
  }

  try {
    if (!(await queue.getJob(jobId))) countCompatibleWorkers(await listWorkers(redis, directory), address)
    for (;;) {
      const job = await pollUntilFinished({ redis, queue, jobId, submit: submitJob }, report, signal)
      const result = await collectResult(job, directory, readArtifact).finally(() => cancelJob(queue, jobId))
      if (result) return result
    }
  } catch (error) {
    if (signal.aborted && !(signal.reason instanceof QuitError)) await cancelJob(queue, jobId)
    throw error
  }
}

interface JobHandle {
  redis: Redis
  queue: Queue<RemoteJobData>
  jobId: string
  submit(): Promise<void>
}

/** Polls instead of subscribing, so that no event is lost while the server or this machine is offline. */
async function pollUntilFinished(
  { redis, queue, jobId, submit: submitJob }: JobHandle,
  report: Report,
  signal: AbortSignal,
) {
  for (let pointsRead = 0, fraction = 0; ; await pause(POLL_MS, undefined, { signal })) {
    try {
      const state = await queue.getJobState(jobId)
      const job = await queue.getJob(jobId)
      // The job is new, or the server has restarted and lost it.
      if (!job) {
        pointsRead = 0
        await submitJob()
        continue
      }
      const { logs } = await queue.getJobLogs(jobId, pointsRead)
      pointsRead += logs.length
      for (const line of logs) report(validateMessage(progressSchema, JSON.parse(line)))
      if (state === 'completed' || state === 'failed') return job
      const progress = state === 'active' ? progressSchema.safeParse(job.progress).data : undefined
      fraction = progress?.fraction ?? fraction
      report(progress ?? { stage: 'Waiting for a worker', fraction })
    } catch (error) {
      const isUnavailable =
        redis.status !== 'ready' || /^(Command timed out|LOADING)/.test((error as Error).message)
      if (!isUnavailable) throw error
      report({ stage: "Waiting for the queue's server", fraction })
    }
  }
}

/** Undefined if the job ended on an earlier cancellation and must be resubmitted. */
async function collectResult<Result>(
  job: Job<RemoteJobData>,
  directory: SharedDirectory,
  readArtifact: RemoteJob<Result>['readArtifact'],
): Promise<Result | undefined> {
  if (!job.returnvalue)
    throw new Error(
      `The workers could not finish this ${job.name === 'scan' ? 'scan' : 'training'}: ${job.failedReason}`,
    )
  const outcome = validateMessage(jobOutcomeSchema, job.returnvalue)
  if ('failure' in outcome) {
    if (outcome.failure.kind === 'cancelled') return undefined
    throw deserializeError(outcome.failure)
  }
  const result = await readArtifact(await directory.get(outcome.delivery))
  await directory.remove(outcome.delivery)
  return result
}

/** An active job is locked, so it is flagged for its worker to abort. */
async function cancelJob(queue: Queue<RemoteJobData>, jobId: string): Promise<void> {
  try {
    if (await queue.remove(jobId)) return
    const job = await queue.getJob(jobId)
    await job?.updateData({ ...job.data, cancelled: true })
  } catch {
    // With the server unreachable, the job runs to its end and expires uncollected.
  }
}
