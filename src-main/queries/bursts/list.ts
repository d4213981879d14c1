import type { BurstDetail, BurstList } from '../../../src-preload/contract/types/burstList.ts'
import type { Burst } from '../../../src-preload/contract/types/bursts.ts'
import { createBurstFinder, listBursts } from '../../store/bursts/bursts.ts'
import { getScan } from '../../store/bursts/scans.ts'
import { listStaleLabels, STALE_LABEL_WARNING } from '../../store/bursts/staleLabels.ts'
import { readVerdicts, readVerdictSummaries } from '../../store/bursts/verdicts.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { getRun } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import { getBurstLabelState } from '../labels/labelState.ts'
import { getLabelHistory } from '../labels/log.ts'
import { findStarterRunId } from '../runs/starter.ts'

/** Excludes deleted bursts, and boxes that a change of sample type left beyond the last sample. */
export function listActiveBursts(workspace: Workspace, recordingId: number): Burst[] {
  const { samples } = getRecording(workspace, recordingId)
  return listBursts(workspace, recordingId).filter(
    ({ deleted, box }) => !deleted && box.sampleStart < samples,
  )
}

export function getBurstList(workspace: Workspace, recordingId: number): BurstList {
  const { runId, sensitivity } = getScan(workspace, recordingId)
  const predictions =
    runId === null ? undefined : readVerdictSummaries(workspace, recordingId, getRun(workspace, runId))
  const { labels, codes } = getBurstLabelState(workspace, recordingId)
  const staleNumbers = listStaleLabels(workspace, recordingId)
  const bursts = listActiveBursts(workspace, recordingId).map(({ number, box, overrides }) => {
    const prediction = predictions?.get(number) ?? null
    const burst = { number, box, overrides, prediction, label: labels[codes[number]] ?? null }
    if (!burst.label || !staleNumbers.has(number)) return burst
    return {
      ...burst,
      isLabelStale: true,
      prediction: prediction && { ...prediction, warnings: prediction.warnings + 1 },
    }
  })
  return { runId, sensitivity, starterRunId: findStarterRunId(workspace), bursts }
}

export function getBurstDetail(
  workspace: Workspace,
  recordingId: number,
  number: number,
): BurstDetail | null {
  const burst = createBurstFinder(workspace, recordingId)(number)
  if (!burst) return null
  const { runId } = getScan(workspace, recordingId)
  const decisions =
    runId === null ? undefined : readVerdicts(workspace, recordingId, getRun(workspace, runId), number)
  if (listStaleLabels(workspace, recordingId).has(number))
    decisions?.get(number)?.warnings.unshift(STALE_LABEL_WARNING)
  return {
    ...burst,
    decision: decisions?.get(number) ?? null,
    history: getLabelHistory(getBurstLabelState(workspace, recordingId), number),
  }
}
