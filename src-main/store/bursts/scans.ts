import type { Scan } from '../../../src-preload/contract/types/bursts.ts'
import type { Workspace } from '../types.ts'

const INITIAL_SCAN: Scan = { runId: null, sensitivity: null, lastNumber: 0, revision: 0 }

export const getScan = ({ db }: Workspace, recordingId: number): Scan =>
  db
    .prepare<[number], Scan>(
      'SELECT run_id AS runId, sensitivity, last_number AS lastNumber, revision FROM scans WHERE recording_id = ?',
    )
    .get(recordingId) ?? INITIAL_SCAN

/** Call this in a transaction. */
export function updateScan(workspace: Workspace, recordingId: number, changes: Partial<Scan>): void {
  workspace.db
    .prepare(
      `INSERT INTO scans VALUES (:recordingId, :runId, :sensitivity, :lastNumber, :revision)
      ON CONFLICT DO UPDATE SET run_id = :runId, sensitivity = :sensitivity, last_number = :lastNumber, revision = :revision`,
    )
    .run({ recordingId, ...getScan(workspace, recordingId), ...changes })
}

export function replaceScanRun({ db }: Workspace, oldRunId: number, newRunId: number): void {
  db.prepare('UPDATE scans SET run_id = ? WHERE run_id = ?').run(newRunId, oldRunId)
}
