// A label is stale from a change of its burst's samples until a person labels that burst again.
import type { Workspace } from '../types.ts'

export const STALE_LABEL_WARNING =
  'The samples have changed since this burst was labelled. Label it again to confirm or correct the label.'

/** Burst numbers. */
export const listStaleLabels = ({ db }: Workspace, recordingId: number) =>
  new Set(
    db
      .prepare<[number], number>('SELECT number FROM stale_labels WHERE recording_id = ?')
      .pluck()
      .all(recordingId),
  )

export function markLabelsStale({ db }: Workspace, recordingId: number, numbers: number[]): void {
  db.prepare('INSERT OR IGNORE INTO stale_labels SELECT ?, value FROM json_each(?)').run(
    recordingId,
    JSON.stringify(numbers),
  )
}

export function clearStaleLabels({ db }: Workspace, recordingId: number, numbers: number[]): void {
  db.prepare(
    'DELETE FROM stale_labels WHERE recording_id = ? AND number IN (SELECT value FROM json_each(?))',
  ).run(recordingId, JSON.stringify(numbers))
}
