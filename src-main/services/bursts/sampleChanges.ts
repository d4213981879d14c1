import { basename } from 'node:path'
import { getRecordingJobTag } from '../../../src-preload/contract/shell.ts'
import type { Burst } from '../../../src-preload/contract/types/bursts.ts'
import { getBoxEnd } from '../../../src-preload/shared/tuning.ts'
import { InputError } from '../../common/errors.ts'
import { getChecksumBlockLength } from '../../formats/recordings/checksums.ts'
import type { Context } from '../../queries/context.ts'
import { getBurstLabelState, NO_LABEL } from '../../queries/labels/labelState.ts'
import { getRecordingFile } from '../../queries/library/recordingFile.ts'
import { listBursts } from '../../store/bursts/bursts.ts'
import { invalidateScan } from '../../store/bursts/invalidation.ts'
import { markLabelsStale } from '../../store/bursts/staleLabels.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { findSampleChecksums, saveSampleChecksums } from '../../store/library/sampleChecksums.ts'
import type { Workspace } from '../../store/types.ts'
import { runTransaction } from '../../store/workspace.ts'

/** Call this in a transaction. */
function invalidateChangedBlocks(workspace: Workspace, recordingId: number, isChanged: boolean[]): void {
  const blockLength = getChecksumBlockLength(getRecording(workspace, recordingId).samples)
  const { codes } = getBurstLabelState(workspace, recordingId)
  const isStale = ({ number, box }: Burst) =>
    codes[number] !== NO_LABEL &&
    isChanged
      .slice(Math.floor(box.sampleStart / blockLength), Math.ceil(getBoxEnd(box) / blockLength))
      .includes(true)
  const staleBursts = listBursts(workspace, recordingId).filter(isStale)
  markLabelsStale(
    workspace,
    recordingId,
    staleBursts.map(({ number }) => number),
  )
  invalidateScan(workspace, recordingId, false)
}

/**
 * Compares a recording's samples with the stored checksums, or stores the first ones. After a change, the recording
 * needs a new scan, and the labels on changed samples are stale. Throws if the file is another recording: one of
 * another length, or with no block in common.
 */
export async function synchronizeSamples(context: Context, recordingId: number): Promise<void> {
  const { workspace, jobs, changed } = context
  const { fingerprint, ...file } = getRecordingFile(workspace, recordingId)
  const storedVersion = findSampleChecksums(workspace, recordingId)?.fileVersion
  if (storedVersion && storedVersion === (await jobs.runViewing('getFileVersion', { file }))) return
  const current = await jobs.run(
    'computeSampleChecksums',
    { file },
    {
      title: `Reading ${getRecording(workspace, recordingId).name}`,
      lane: 'scanning',
      tag: getRecordingJobTag(recordingId),
    },
  )
  const hasChanged = runTransaction(workspace, () => {
    const recording = getRecording(workspace, recordingId)
    // The read options changed meanwhile, or another call has already recorded this change.
    if (recording.fingerprint !== fingerprint) return false
    const stored = findSampleChecksums(workspace, recordingId)
    const isChanged = Array.from(
      stored?.checksums ?? [],
      (checksum, index) => checksum !== current.checksums[index],
    )
    const isSameRecording =
      current.fingerprint === fingerprint ||
      (current.samples === recording.samples && isChanged.includes(false))
    if (!isSameRecording)
      throw new InputError(
        `${basename(file.paths[0])} no longer holds the samples that were added to the library.`,
      )
    saveSampleChecksums(workspace, recordingId, current)
    if (!isChanged.includes(true)) return false
    invalidateChangedBlocks(workspace, recordingId, isChanged)
    return true
  })
  if (!hasChanged) return
  changed('recordings')
  changed('bursts')
}

/** As `synchronizeSamples`, but a recording that was never scanned is not read, so that it opens at once. */
export async function synchronizeScannedSamples(context: Context, recordingId: number): Promise<void> {
  if (findSampleChecksums(context.workspace, recordingId)) await synchronizeSamples(context, recordingId)
}
