import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { serialize } from 'node:v8'
import pLimit from 'p-limit'
import { InputError } from '../../common/errors.ts'
import { listActiveBursts } from '../../queries/bursts/list.ts'
import type { Context } from '../../queries/context.ts'
import { getRecordingFile } from '../../queries/library/recordingFile.ts'
import { memoizeById } from '../../queries/memoize.ts'
import { getScan } from '../../store/bursts/scans.ts'
import { getModelPath, getRun } from '../../store/runs/runs.ts'
import { listOutdatedRecordingIds } from '../../store/surveys/captures.ts'
import { listSignals, readSignalArray, replaceSignals } from '../../store/surveys/signals.ts'
import { listTaughtTypes } from '../../store/surveys/signalTypes.ts'
import { readBurstPages, readBursts } from '../../store/surveys/signatures.ts'
import * as store from '../../store/surveys/surveys.ts'
import type { Workspace } from '../../store/types.ts'
import { runTransaction } from '../../store/workspace.ts'
import { storeMeasurements } from './captureResults.ts'

/** Signatures follow the boxes that the analyst has drawn or changed in a recording. */
async function remeasureRecording({ workspace, jobs }: Context, surveyId: number, recordingId: number) {
  const { runId, revision } = getScan(workspace, recordingId)
  if (runId === null) return
  const run = getRun(workspace, runId)
  const file = getRecordingFile(workspace, recordingId)
  const request = { file, modelPath: getModelPath(workspace, run), acceptance: run.acceptance }
  const bursts = await jobs
    .run(
      'measureBursts',
      { ...request, bursts: listActiveBursts(workspace, recordingId) },
      { title: 'Measuring edited bursts' },
    )
    // A capture that cannot be read now keeps its last signatures.
    .catch((error) => (error instanceof InputError ? undefined : Promise.reject(error)))
  runTransaction(workspace, () => {
    if (!bursts || getScan(workspace, recordingId).revision !== revision) return
    storeMeasurements(workspace, recordingId, run, bursts)
    store.incrementRevision(workspace, surveyId)
  })
}

const readBaseline = (workspace: Workspace, baselineId: number) =>
  listSignals(workspace, baselineId).map((signal) => ({
    number: signal.number,
    typeId: signal.typeId,
    isNamed: signal.kind !== 'group',
    examples: readBursts(workspace, readSignalArray(workspace, signal, 'exampleIds')).map(
      ({ signature }) => signature,
    ),
  }))

async function summariseIfStale({ workspace, jobs, changed }: Context, surveyId: number): Promise<void> {
  const { name, runId, baselineId, acceptance } = store.getSurvey(workspace, surveyId)
  // Read first: a change during the summary then leaves the keys stale, and the next refresh includes it.
  const keys = {
    contentKey: store.computeContentKey(workspace, surveyId),
    baselineKey: baselineId
      ? `${baselineId} ${store.getSummaryKeys(workspace, baselineId).contentKey}`
      : null,
  }
  const stored = store.getSummaryKeys(workspace, surveyId)
  if (stored.contentKey === keys.contentKey && stored.baselineKey === keys.baselineKey) return
  const pages: Uint8Array[] = []
  for (const page of readBurstPages(workspace, surveyId)) {
    pages.push(serialize(page))
    await yieldToEventLoop()
  }
  const request = {
    pages,
    acceptance,
    types: listTaughtTypes(workspace, runId),
    previous: listSignals(workspace, surveyId).map((signal) => ({
      number: signal.number,
      memberIds: readSignalArray(workspace, signal, 'memberIds'),
    })),
    baseline: baselineId ? readBaseline(workspace, baselineId) : [],
  }
  const signals = await jobs.run('summariseSurvey', request, { title: `Grouping the bursts of ${name}` })
  runTransaction(workspace, () => {
    if (store.listSurveys(workspace).some(({ id }) => id === surveyId))
      replaceSignals(workspace, surveyId, signals, keys)
  })
  changed('surveys')
}

const getRefreshQueue = memoizeById(Infinity, () => pLimit(1))

const refreshOwnSignals = (context: Context, surveyId: number) =>
  getRefreshQueue(
    context.workspace,
    surveyId,
  )(async () => {
    for (const recordingId of listOutdatedRecordingIds(context.workspace, surveyId))
      await remeasureRecording(context, surveyId, recordingId)
    await summariseIfStale(context, surveyId)
  })

/** Brings the survey's signals up to date with its captures, the library and its baseline. Cheap if they are. */
export async function refreshSurvey(context: Context, surveyId: number): Promise<void> {
  const { baselineId } = store.getSurvey(context.workspace, surveyId)
  if (baselineId !== null) await refreshOwnSignals(context, baselineId)
  await refreshOwnSignals(context, surveyId)
}
