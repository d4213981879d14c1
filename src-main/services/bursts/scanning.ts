import { getRecordingJobTag } from '../../../src-preload/contract/shell.ts'
import type { Burst, StoredVerdict, Sensitivity } from '../../../src-preload/contract/types/bursts.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { listActiveBursts } from '../../queries/bursts/list.ts'
import type { Context } from '../../queries/context.ts'
import { getBurstLabelState } from '../../queries/labels/labelState.ts'
import { getRecordingFile } from '../../queries/library/recordingFile.ts'
import { memoizeById } from '../../queries/memoize.ts'
import { createBurstFinder, listBursts, isSameBurstRequest, writeBursts } from '../../store/bursts/bursts.ts'
import { readDemodulationOverrides } from '../../store/bursts/demodulationOverrides.ts'
import { getScan, updateScan } from '../../store/bursts/scans.ts'
import { addVerdicts, readVerdictSummaries, deleteVerdicts } from '../../store/bursts/verdicts.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { findSampleChecksums } from '../../store/library/sampleChecksums.ts'
import { getRun, getModelPath } from '../../store/runs/runs.ts'
import { runTransaction } from '../../store/workspace.ts'
import { reconcileDetections } from './reconcile.ts'
import { synchronizeSamples } from './sampleChanges.ts'
import { resolveDefaultRun } from './starterRun.ts'

/** A small first batch lowers the latency of the first verdicts. Each batch is committed separately. */
const BATCH_SIZES = { first: 32, later: 256 }

export function setRecordingRun({ workspace, changed }: Context, recordingId: number, run: Run): void {
  runTransaction(workspace, () =>
    updateScan(workspace, getRecording(workspace, recordingId).id, { runId: run.id }),
  )
  changed('bursts')
}

/** The run chosen for a recording; at first, the one in use in the starter model's family. */
export async function resolveRecordingRun(context: Context, recordingId: number): Promise<Run> {
  const { workspace } = context
  const { runId } = getScan(workspace, recordingId)
  if (runId !== null) return getRun(workspace, runId)
  const run = await resolveDefaultRun(context)
  if (getScan(workspace, recordingId).runId === null) setRecordingRun(context, recordingId, run)
  return resolveRecordingRun(context, recordingId)
}

/** Detects the bursts of the whole file, stores them in one transaction, and classifies them. */
export async function scanRecording(
  context: Context,
  recordingId: number,
  sensitivity: Sensitivity,
): Promise<void> {
  const { workspace, jobs, changed } = context
  const isVerified = findSampleChecksums(workspace, recordingId) !== undefined
  await synchronizeSamples(context, recordingId)
  const file = getRecordingFile(workspace, recordingId)
  const title = `Scanning ${getRecording(workspace, recordingId).name}`
  const detected = await jobs.run(
    'detectBursts',
    { file, sensitivity },
    { title, lane: 'scanning', tag: getRecordingJobTag(recordingId) },
  )
  const recorded = runTransaction(workspace, () => {
    if (getRecording(workspace, recordingId).fingerprint !== file.fingerprint) return false
    const { entries } = getBurstLabelState(workspace, recordingId)
    const labelled = new Set(entries.flatMap(({ changes }) => changes.flatMap(({ frames }) => [...frames])))
    // Overrides of the demodulator are the analyst's work too, so their bursts stay like labelled ones.
    for (const number of readDemodulationOverrides(workspace, recordingId).keys()) labelled.add(number)
    const { bursts, dropped } = reconcileDetections(listBursts(workspace, recordingId), labelled, detected)
    writeBursts(workspace, recordingId, bursts, dropped)
    // Verdicts from before the first checksums may be of other samples.
    if (!isVerified) deleteVerdicts(workspace, recordingId)
    updateScan(workspace, recordingId, { sensitivity })
    return true
  })
  if (!recorded) return scanRecording(context, recordingId, sensitivity)
  changed('bursts')
  await classifyPendingBursts(context, recordingId)
}

const getPendingClassification = memoizeById(Infinity, (): { work?: Promise<void> } => ({}))

/** Ends when every burst has a verdict, also those that change meanwhile. */
export function classifyPendingBursts(context: Context, recordingId: number): Promise<void> {
  const slot = getPendingClassification(context.workspace, recordingId)
  return (slot.work ??= classifyInBatches(context, recordingId).finally(() => delete slot.work))
}

async function classifyInBatches(context: Context, recordingId: number): Promise<void> {
  const { workspace, jobs, changed } = context
  for (let size = BATCH_SIZES.first; ; size = BATCH_SIZES.later) {
    const run = await resolveRecordingRun(context, recordingId)
    const predictions = readVerdictSummaries(workspace, recordingId, run)
    const pending = listActiveBursts(workspace, recordingId).filter(({ number }) => !predictions.has(number))
    if (pending.length === 0) return
    const bursts = pending.slice(0, size)
    const file = getRecordingFile(workspace, recordingId)
    const decisions = await jobs.run(
      'decideBursts',
      { file, bursts, modelPath: getModelPath(workspace, run), acceptance: run.acceptance },
      {
        title: `Classifying the bursts of ${getRecording(workspace, recordingId).name}, ${formatCount(pending.length)} to go`,
        tag: getRecordingJobTag(recordingId),
      },
    )
    runTransaction(workspace, () => {
      const sameSamples = getRecording(workspace, recordingId).fingerprint === file.fingerprint
      if (!sameSamples || getScan(workspace, recordingId).runId !== run.id) return
      const findBurst = createBurstFinder(workspace, recordingId)
      const isUnchanged = (burst: Burst, latest = findBurst(burst.number)) =>
        latest && isSameBurstRequest(latest, burst)
      const current = bursts.flatMap((burst, index): [number, StoredVerdict][] =>
        isUnchanged(burst) ? [[burst.number, decisions[index]]] : [],
      )
      addVerdicts(workspace, recordingId, run, current)
    })
    changed('bursts')
  }
}

/** Scans the recording if it was never scanned or its samples have changed, then classifies every burst that has no verdict. */
export async function completeScan(context: Context, recordingId: number): Promise<void> {
  const getSensitivity = () => getScan(context.workspace, recordingId).sensitivity
  const sensitivity = getSensitivity()
  if (sensitivity !== null) await synchronizeSamples(context, recordingId)
  await (getSensitivity() === null
    ? scanRecording(context, recordingId, sensitivity ?? 'normal')
    : classifyPendingBursts(context, recordingId))
}

/** A report only reads, so its recordings are scanned beforehand. */
export async function completeScans(context: Context, recordingIds: number[] = []): Promise<void> {
  for (const recordingId of new Set(recordingIds)) await completeScan(context, recordingId)
}
