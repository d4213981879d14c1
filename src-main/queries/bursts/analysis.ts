import type { BurstShape, StoredVerdict } from '../../../src-preload/contract/types/bursts.ts'
import type { Demodulation, DemodulationOverrides } from '../../../src-preload/contract/types/demodulation.ts'
import type { Label } from '../../../src-preload/contract/types/labels.ts'
import type { RecordingMetadata } from '../../../src-preload/contract/types/library.ts'
import type { MatchExplanation, SignalTypeVerdict } from '../../../src-preload/contract/types/signalTypes.ts'
import type { RecordingFile } from '../../jobs/handlers/openRecording.ts'
import { readDemodulationOverrides } from '../../store/bursts/demodulationOverrides.ts'
import { getScan } from '../../store/bursts/scans.ts'
import { listStaleLabels, STALE_LABEL_WARNING } from '../../store/bursts/staleLabels.ts'
import { readVerdicts } from '../../store/bursts/verdicts.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { getRun } from '../../store/runs/runs.ts'
import type { Context } from '../context.ts'
import { getBurstLabelState } from '../labels/labelState.ts'
import { getRecordingFile } from '../library/recordingFile.ts'
import { createModelReference, type ModelReference } from '../runs/starter.ts'
import { listActiveBursts } from './list.ts'

export interface ClassifiedBurst extends Omit<BurstShape, 'deleted'> {
  decision: StoredVerdict
  /** Only from a model that knows signal types. Clutter has no explanation. */
  signalType?: SignalTypeVerdict & Partial<MatchExplanation>
  demodulationOverrides?: DemodulationOverrides
  /** Absent until `demodulateAnalysis` adds it. */
  demodulation?: Demodulation
  /** The analyst's label, and who gave it. */
  labelled?: { label: Label; author: string; note: string; isStale?: boolean }
}

/** A recording with a verdict on each burst: all that a table, an export or a report needs. */
export interface RecordingAnalysis {
  name: string
  file: RecordingFile
  facts: RecordingMetadata
  model: ModelReference
  /** In order of time. */
  bursts: ClassifiedBurst[]
}

/** The stored verdicts of a scanned library recording, with the analyst's edits and labels. */
export async function readRecordingAnalysis(
  context: Context,
  recordingId: number,
): Promise<RecordingAnalysis> {
  const { workspace, jobs } = context
  const file = getRecordingFile(workspace, recordingId)
  const facts = await jobs.runViewing('recordingFacts', { file })
  const { runId } = getScan(workspace, recordingId)
  if (runId === null) throw new Error(`Recording ${recordingId} has no run; scan it first.`)
  const run = getRun(workspace, runId)
  const decisions = readVerdicts(workspace, recordingId, run)
  const { labels, codes, done } = getBurstLabelState(workspace, recordingId)
  const lastEntry = new Map(
    done
      .filter(({ action }) => action === 'label')
      .flatMap((entry) =>
        entry.changes.flatMap(({ frames }) => [...frames].map((number) => [number, entry] as const)),
      ),
  )
  const overridesByNumber = readDemodulationOverrides(workspace, recordingId)
  const staleNumbers = listStaleLabels(workspace, recordingId)
  const bursts = listActiveBursts(workspace, recordingId).flatMap(({ number, box, overrides }) => {
    const [decision, label, entry] = [decisions.get(number), labels[codes[number]], lastEntry.get(number)]
    const isStale = staleNumbers.has(number)
    const labelled = label && entry ? { label, author: entry.author, note: entry.note, isStale } : undefined
    if (labelled?.isStale) decision?.warnings.unshift(STALE_LABEL_WARNING)
    return decision
      ? [{ number, box, overrides, decision, demodulationOverrides: overridesByNumber.get(number), labelled }]
      : []
  })
  return {
    name: getRecording(workspace, recordingId).name,
    file,
    facts,
    model: createModelReference(workspace, run),
    bursts,
  }
}
