// BullMQ and its Redis client load only once workers are turned on.
import { hostname } from 'node:os'
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { formatCountedNoun } from '../../../src-preload/shared/signalText.ts'
import { InputError } from '../../common/errors.ts'
import type { CaptureOutcome } from '../../jobs/handlers/surveyCapture.ts'
import { findSharedPath } from '../../jobs/remote/sharedPaths.ts'
import type { Report } from '../../jobs/types.ts'
import type { Context } from '../../queries/context.ts'
import { getActiveQueue } from '../../queries/queueSettings.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import type { PendingCapture } from '../../store/surveys/captures.ts'

export interface ScanTask {
  capture: PendingCapture
  options: ReadOptions
  answers: ReadOptions
}

/** A list of tasks, and the means to scan `concurrency` batches of them at a time. */
export interface Scanner {
  tasks: ScanTask[]
  concurrency: number
  batchSize: number
  scanBatch(batch: ScanTask[], signal: AbortSignal, onProgress: Report): Promise<CaptureOutcome[]>
}

/** Enough to occupy a worker's cores and to outweigh the queue's latency. */
const MAX_BATCH_SIZE = 64

/** Captures in the shared directory go to the workers. Without a usable worker they stay here, with a notice. */
export async function planRemoteScan(
  { workspace }: Context,
  run: Run,
  tasks: ScanTask[],
): Promise<{ remote?: Scanner; localTasks: ScanTask[]; notice?: string }> {
  const address = getActiveQueue()
  if (!address) return { localTasks: tasks }
  const sharedPaths = new Map<ScanTask, string>()
  for (const task of tasks) {
    const path = await findSharedPath(address.folder, task.capture.path)
    if (path) sharedPaths.set(task, path)
  }
  if (sharedPaths.size === 0) return { localTasks: tasks }

  const { queryWorkers } = await import('../../jobs/remote/workerRegistry.ts')
  const { scanOnWorker } = await import('../../jobs/remote/scanJobs.ts')
  const workers = await queryWorkers(address).catch((error) =>
    error instanceof InputError ? [] : Promise.reject(error),
  )
  const workerCount = workers.filter(({ obstacle }) => !obstacle).length
  if (workerCount === 0)
    return { localTasks: tasks, notice: `No usable worker at ${address.server}: scanning on this machine.` }

  const model = { modelPath: getModelPath(workspace, run), acceptance: run.acceptance }
  const scanBatch: Scanner['scanBatch'] = (batch, signal, onProgress) => {
    const captures = batch.map((task) => ({
      path: sharedPaths.get(task) ?? '',
      options: task.options,
      answers: task.answers,
    }))
    // With the file stamps, a result left on the queue is never taken for a file that has changed since.
    const owner = [
      hostname(),
      workspace.directory,
      ...batch.map(({ capture }) => `${capture.id} ${capture.fileStamp}`),
    ].join(' ')
    const title = `Scanning ${formatCountedNoun(batch.length, 'capture')}`
    return scanOnWorker(address, { ...model, captures, owner, title }, onProgress, signal)
  }
  // One more batch waits on the queue, for the first worker that finishes or joins.
  const concurrency = workerCount + 1
  const batchSize = Math.min(MAX_BATCH_SIZE, Math.ceil(sharedPaths.size / concurrency))
  return {
    remote: { tasks: [...sharedPaths.keys()], concurrency, batchSize, scanBatch },
    localTasks: tasks.filter((task) => !sharedPaths.has(task)),
  }
}
