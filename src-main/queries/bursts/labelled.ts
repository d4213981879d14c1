import type { Label } from '../../../src-preload/contract/types/labels.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'
import { listRecordings } from '../../store/library/recordings.ts'
import { listLabelledRecordingIds } from '../../store/review/labelLog.ts'
import type { Workspace } from '../../store/types.ts'
import { getBurstLabelState } from '../labels/labelState.ts'
import { getBurstList } from './list.ts'

/** As the job `writeBurstFrames` takes them. */
export const listBurstsForFraming = (workspace: Workspace, recordingId: number) =>
  getBurstList(workspace, recordingId).bursts.map(({ prediction, ...burst }) => ({
    ...burst,
    storedVerdict: prediction,
    snrDb: prediction?.snrDb,
  }))

/** Excludes unsure and stale labels, which cannot be used for training. */
export function listLabelledBursts(workspace: Workspace, recordingId: number) {
  const { entries } = getBurstLabelState(workspace, recordingId)
  return (entries.length > 0 ? listBurstsForFraming(workspace, recordingId) : []).flatMap((burst) => {
    const { label } = burst
    return label && label.kind !== 'unsure' && !burst.isLabelStale
      ? [{ ...burst, label, className: formatLabel(label) }]
      : []
  })
}

export const listLabelledRecordings = (workspace: Workspace) =>
  listRecordings(workspace)
    .map(({ id, name }) => ({ id, name, bursts: listLabelledBursts(workspace, id).length }))
    .filter(({ bursts }) => bursts > 0)

/** Each class that bursts of any recording are labelled with. */
export function countBurstClasses(
  workspace: Workspace,
): { label: Label; frames: number; recordingCount: number }[] {
  const bursts = listLabelledRecordingIds(workspace).flatMap((recordingId) =>
    listLabelledBursts(workspace, recordingId).flatMap(({ label }) =>
      label.kind === 'class' ? { label, recordingId } : [],
    ),
  )
  return [...Map.groupBy(bursts, ({ label }) => label.name).values()].map((own) => ({
    label: own[0].label,
    frames: own.length,
    recordingCount: new Set(own.map(({ recordingId }) => recordingId)).size,
  }))
}
