import { join } from 'node:path'
import pLimit from 'p-limit'
import { getSurveyJobTag } from '../../../src-preload/contract/shell.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { formatCountedNoun } from '../../../src-preload/shared/signalText.ts'
import { CancelledError, QuitError, serializeError } from '../../common/failures.ts'
import { removeDirectory } from '../../formats/io/temporary.ts'
import type { CaptureOutcome } from '../../jobs/handlers/surveyCapture.ts'
import { createStageReporter } from '../../jobs/handlers/library.ts'
import { POOL_SIZE } from '../../jobs/enginePool.ts'
import type { Report } from '../../jobs/types.ts'
import type { Context } from '../../queries/context.ts'
import { memoizeById } from '../../queries/memoize.ts'
import { withStatementCache } from '../../store/database/statementCache.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import { listPendingCaptures, type PendingCapture } from '../../store/surveys/captures.ts'
import * as store from '../../store/surveys/surveys.ts'
import { runTransaction } from '../../store/workspace.ts'
import { storeCaptureOutcome } from './captureResults.ts'
import { refreshSurvey } from './refresh.ts'
import { planRemoteScan, type Scanner, type ScanTask } from './remoteScanning.ts'

/** Each commit waits for the disk, so results are committed together. A crash repeats at most this much scanning. */
const COMMIT_INTERVAL_MS = 300
const MAX_CAPTURES_PER_COMMIT = 16
const MIN_REFRESH_INTERVAL_MS = 1000
/** The pause after each grouping, in multiples of its duration. It keeps a scan's time linear in its size. */
const REFRESH_BACKOFF = 10

function createLocalScanner({ workspace, jobs }: Context, run: Run, tasks: ScanTask[]): Scanner {
  const model = { modelPath: getModelPath(workspace, run), acceptance: run.acceptance }
  async function scanTask({ capture, options, answers }: ScanTask, signal: AbortSignal, onProgress: Report) {
    const scratch = join(workspace.session.directory, `capture-${capture.id}`)
    const file = { paths: [capture.path], options, scratch }
    try {
      return await jobs.runPooled('scanCapture', { ...model, file, answers }, { signal, onProgress })
    } catch (error) {
      if (error instanceof CancelledError) throw error
      // A file that crashes its engine must not stop the others.
      return { message: serializeError(error).message }
    } finally {
      await removeDirectory(scratch)
    }
  }
  // One more than there are engines, so that none waits while main stores a result.
  return {
    tasks,
    concurrency: POOL_SIZE + 1,
    batchSize: 1,
    scanBatch: async ([task], ...rest) => [await scanTask(task, ...rest)],
  }
}

/** Commits outcomes in batches, and shows results while the scan runs. */
function createResultWriter(context: Context, surveyId: number, run: Run, isLive: boolean) {
  const { changed } = context
  const workspace = withStatementCache(context.workspace)
  const buffered: [PendingCapture, CaptureOutcome][] = []
  let [nextCommitTime, nextRefreshTime] = [0, 0]

  function commit(): void {
    if (buffered.length === 0) return
    runTransaction(workspace, () => {
      for (const [capture, outcome] of buffered.splice(0))
        storeCaptureOutcome(workspace, capture, outcome, run)
      store.incrementRevision(workspace, surveyId)
    })
    nextCommitTime = performance.now() + COMMIT_INTERVAL_MS
  }

  async function refreshInBackground(): Promise<void> {
    const startTime = performance.now()
    nextRefreshTime = Infinity
    changed('surveys')
    // The final refresh reports any failure that persists.
    await refreshSurvey(context, surveyId).catch(() => undefined)
    const duration = performance.now() - startTime
    nextRefreshTime = performance.now() + Math.max(MIN_REFRESH_INTERVAL_MS, REFRESH_BACKOFF * duration)
  }

  return {
    commit,
    add(capture: PendingCapture, outcome: CaptureOutcome): void {
      buffered.push([capture, outcome])
      if (performance.now() < nextCommitTime && buffered.length < MAX_CAPTURES_PER_COMMIT) return
      commit()
      if (isLive && performance.now() >= nextRefreshTime) void refreshInBackground()
    },
  }
}

function listScanTasks({ workspace }: Context, surveyId: number): ScanTask[] {
  const options = store.getReadOptions(workspace, surveyId, store.ALL_FILES)
  const answersByExtension = new Map<string, ScanTask['answers']>()
  return listPendingCaptures(workspace, surveyId).map((capture) => ({
    capture,
    options,
    answers: answersByExtension.getOrInsertComputed(capture.extension, (extension) =>
      store.getReadOptions(workspace, surveyId, extension),
    ),
  }))
}

async function scanTasks(
  context: Context,
  { tasks, run, writer }: { tasks: ScanTask[]; run: Run; writer: ReturnType<typeof createResultWriter> },
  report: Report,
  cancelSignal: AbortSignal,
): Promise<void> {
  const { remote, localTasks, notice } = await planRemoteScan(context, run, tasks)
  const failure = new AbortController()
  const signal = AbortSignal.any([cancelSignal, failure.signal])
  const totalCount = tasks.length
  let doneCount = 0
  const reportStage = createStageReporter((progress) => report({ ...progress, notice }))
  const reportDone = () => reportStage(formatCountedNoun(totalCount, 'capture'), doneCount / totalCount)
  // One long capture would otherwise show no progress until it ends.
  const onProgress: Report = totalCount === 1 ? report : () => undefined

  async function drainScanner({ tasks: queue, batchSize, scanBatch }: Scanner): Promise<void> {
    while (queue.length > 0) {
      signal.throwIfAborted()
      const batch = queue.splice(0, batchSize)
      const outcomes = await scanBatch(batch, signal, onProgress)
      batch.forEach(({ capture }, index) => writer.add(capture, outcomes[index]))
      doneCount += batch.length
      reportDone()
    }
  }

  reportDone()
  const scanners = [createLocalScanner(context, run, localTasks), ...(remote ? [remote] : [])]
  await Promise.all(
    scanners.flatMap((scanner) =>
      Array.from({ length: scanner.concurrency }, () =>
        drainScanner(scanner).catch((error) => failure.abort(error)),
      ),
    ),
  )
  writer.commit()
  signal.throwIfAborted()
}

const getScanQueue = memoizeById(Infinity, () => pLimit(1))

/**
 * Scans the survey's pending captures, and then groups their bursts. What was scanned before a cancellation or a
 * crash is kept. With `isLive`, the signals are also updated during the scan.
 */
export async function scanSurvey(context: Context, surveyId: number, run: Run, { isLive = false } = {}) {
  const { workspace, jobs, changed } = context
  await getScanQueue(
    workspace,
    surveyId,
  )(async () => {
    const tasks = listScanTasks(context, surveyId)
    const writer = createResultWriter(context, surveyId, run, isLive)
    const options = {
      title: `Scanning ${store.getSurvey(workspace, surveyId).name}`,
      tag: getSurveyJobTag(surveyId),
    }
    store.setScanOwner(workspace, surveyId, workspace.session.id)
    try {
      if (tasks.length > 0)
        await jobs.trackTask((...args) => scanTasks(context, { tasks, run, writer }, ...args), options)
      store.setScanOwner(workspace, surveyId, null)
    } catch (error) {
      // The owner that a quit leaves in place makes the scan resume when the workspace next opens.
      if (!(error instanceof QuitError)) store.setScanOwner(workspace, surveyId, null)
      throw error
    } finally {
      changed('surveys')
    }
  })
  await refreshSurvey(context, surveyId)
}
