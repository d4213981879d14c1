import type { Failure } from '../../src-preload/contract/types/failures.ts'
import type { Progress } from '../../src-preload/contract/types/methods.ts'
import { serializeError } from '../common/failures.ts'
import { startParentWatchdog } from '../common/parentWatchdog.ts'
import { getNotices, resetNotices } from '../engine/notices.ts'
import type { JobHandler, Report } from './types.ts'

export interface EngineRequest {
  name: string
  input: unknown
}

export type EngineMessage =
  | { type: 'progress'; progress: Progress }
  | { type: 'done'; output: unknown }
  | { type: 'failed'; failure: Failure }

const PROGRESS_INTERVAL_MS = 100

/** Makes this process an engine that runs the jobs that main sends, one at a time. */
export function serveJobs(handlers: Record<string, JobHandler>): void {
  startParentWatchdog()
  process.on('message', async ({ name, input }: EngineRequest) => {
    try {
      sendMessage({ type: 'done', output: await handlers[name](input as never, createThrottledReporter()) })
    } catch (error) {
      // Cached models are lost with the GPU. Exiting as a crash also makes a training retry.
      if (error instanceof Error && error.name === 'GpuLostError')
        process.stderr.write(error.message, () => process.exit(1))
      else sendMessage({ type: 'failed', failure: serializeError(error) })
    }
  })
}

function sendMessage(message: EngineMessage): void {
  process.send?.(message)
}

/** Every report carries the job's notices, newest first, and a new notice goes out at once. */
function createThrottledReporter(): Report {
  let last: Progress = { stage: 'Starting', fraction: 0 }
  let sentAt = -Infinity
  const sendProgress = (progress: Progress) => {
    last = { ...progress, point: undefined }
    sentAt = performance.now()
    sendMessage({
      type: 'progress',
      progress: { ...progress, notice: getNotices().toReversed().join(' ') || undefined },
    })
  }
  resetNotices(() => sendProgress(last))
  return (progress) => {
    const isDue = progress.stage !== last.stage || performance.now() - sentAt >= PROGRESS_INTERVAL_MS
    if (progress.point || isDue) sendProgress(progress)
  }
}
