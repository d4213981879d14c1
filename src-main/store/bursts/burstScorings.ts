import { InputError } from '../../common/errors.ts'
import type { FrameFile } from '../../common/frames.ts'
import {
  commitStagedFile,
  getVerifiedFilePath,
  readValues,
  stageFile,
  stageValues,
} from '../files/storage.ts'
import { commitStagedScoring, stageScoring, type ScoringColumns } from '../runs/scorings.ts'
import type { Workspace } from '../types.ts'
import { runTransaction } from '../workspace.ts'

/** A run's embeddings of a recording's bursts. */
export interface BurstScoring {
  id: number
  recordingId: number
  runId: number
  /** The δ of the bursts' verdicts. */
  acceptance: number
  /** False once the bursts or the run's δ have changed. */
  isCurrent: boolean
}

/** Newest first. */
export const listBurstScorings = ({ db }: Workspace): BurstScoring[] =>
  db
    .prepare<[], Omit<BurstScoring, 'isCurrent'> & { isCurrent: number }>(
      `SELECT s.id, recording_id AS recordingId, s.run_id AS runId, verdict_acceptance AS acceptance,
        scan_revision = revision AND verdict_acceptance = r.acceptance AS isCurrent
      FROM scorings s JOIN scans USING (recording_id) JOIN runs r ON r.id = s.run_id ORDER BY s.id DESC`,
    )
    .all()
    .map((row) => ({ ...row, isCurrent: row.isCurrent === 1 }))

/** The frames that the run cut from the bursts, the burst number of each, and the δ of the bursts' verdicts. */
export function readBurstFrames(workspace: Workspace, scoringId: number) {
  const row = workspace.db
    .prepare<[number], Omit<FrameFile, 'path'> & { numbersHash: string; acceptance: number }>(
      `SELECT frames_hash AS hash, frame_count AS count, frame_length AS frameLength, numbers_hash AS numbersHash,
        verdict_acceptance AS acceptance
      FROM scorings s JOIN runs r ON r.id = run_id WHERE s.id = ?`,
    )
    .get(scoringId)
  if (!row) throw new InputError('Those results are no longer in the workspace.')
  const { numbersHash, acceptance, ...frames } = row
  const file: FrameFile = { ...frames, path: getVerifiedFilePath(workspace, frames.hash) }
  return { file, numbers: readValues(workspace, numbersHash, Int32Array), acceptance }
}

/** Replaces the run's scoring of the recording, with its review. The labels stay, in the recording's log. */
export async function addBurstScoring(
  workspace: Workspace,
  scratch: string,
  { recordingId, runId, acceptance, revision }: Omit<BurstScoring, 'id' | 'isCurrent'> & { revision: number },
  { frames, numbers, scored }: { frames: FrameFile; numbers: Int32Array; scored: ScoringColumns },
): Promise<number> {
  const { db } = workspace
  const files = [await stageFile(frames.path, frames.hash), await stageValues(scratch, numbers)]
  const staged = await stageScoring(scratch, scored)
  return runTransaction(workspace, () => {
    db.prepare('DELETE FROM scorings WHERE recording_id = ? AND run_id = ?').run(recordingId, runId)
    const { id } = commitStagedScoring(workspace, { runId, datasetId: null, kind: 'applied' }, staged)
    db.prepare(
      `UPDATE scorings SET (recording_id, scan_revision, verdict_acceptance, frames_hash, numbers_hash) = (?, ?, ?, ?, ?)
      WHERE id = ?`,
    ).run(recordingId, revision, acceptance, ...files.map((file) => commitStagedFile(workspace, file)), id)
    return id
  })
}
