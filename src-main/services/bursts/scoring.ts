import { join } from 'node:path'
import { getRecordingJobTag } from '../../../src-preload/contract/shell.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { listBurstsForFraming } from '../../queries/bursts/labelled.ts'
import type { Context } from '../../queries/context.ts'
import { getRecordingFile } from '../../queries/library/recordingFile.ts'
import { addBurstScoring, listBurstScorings } from '../../store/bursts/burstScorings.ts'
import { getScan } from '../../store/bursts/scans.ts'
import { withScratchDirectory } from '../../store/files/storage.ts'
import { getRecording } from '../../store/library/recordings.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import { completeScan, setRecordingRun } from './scanning.ts'

/** The id of a run's scoring of a recording's bursts, which a review needs. The run becomes the recording's. */
export async function ensureBurstScoring(context: Context, recordingId: number, run: Run): Promise<number> {
  const { workspace, jobs } = context
  setRecordingRun(context, recordingId, run)
  await completeScan(context, recordingId)
  const existing = listBurstScorings(workspace).find(
    (scoring) => scoring.recordingId === recordingId && scoring.runId === run.id,
  )
  if (existing?.isCurrent) return existing.id

  const { name } = getRecording(workspace, recordingId)
  const { revision } = getScan(workspace, recordingId)
  const bursts = listBurstsForFraming(workspace, recordingId).map((burst) => ({
    ...burst,
    group: burst.number,
  }))
  if (bursts.length === 0) throw new InputError(`${name} has no bursts to review.`)
  return withScratchDirectory(workspace, async (scratch) => {
    const modelPath = getModelPath(workspace, run)
    const recordings = [{ file: getRecordingFile(workspace, recordingId), bursts }]
    const options = { title: `Preparing the bursts of ${name}`, tag: getRecordingJobTag(recordingId) }
    const { frames, index } = await jobs.run(
      'writeBurstFrames',
      { modelPath, recordings, framesPath: join(scratch, 'frames') },
      options,
    )
    const scored = await jobs.run('classify', { modelPath, frames }, options)
    const key = { recordingId, runId: run.id, acceptance: run.acceptance, revision }
    return addBurstScoring(workspace, scratch, key, { frames, numbers: index.group, scored })
  })
}
