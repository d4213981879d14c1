import type { StoredVerdict, VerdictSummary } from '../../../src-preload/contract/types/bursts.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import type { Workspace } from '../types.ts'

/** A verdict holds for one run at one operating point. */
export type RunOperatingPoint = Pick<Run, 'id' | 'acceptance'>

/** Call this in a transaction. */
export function addVerdicts(
  { db }: Workspace,
  recordingId: number,
  run: RunOperatingPoint,
  verdicts: [number: number, decision: StoredVerdict][],
): void {
  // A review at another operating point depends on the verdicts that these replace.
  db.prepare('DELETE FROM scorings WHERE recording_id = ? AND run_id = ? AND verdict_acceptance <> ?').run(
    recordingId,
    run.id,
    run.acceptance,
  )
  const deleteVerdict = db.prepare(
    'DELETE FROM burst_verdicts WHERE recording_id = ? AND number = ? AND run_id = ?',
  )
  const add = db.prepare('INSERT INTO burst_verdicts VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)')
  const addVote = db.prepare('INSERT INTO burst_votes VALUES (?, ?, ?, ?)')
  const addWarning = db.prepare('INSERT INTO burst_warnings VALUES (?, ?, ?)')
  for (const [number, { verdict, label, score, reason, votes, measurements, warnings }] of verdicts) {
    const { centre, bandwidth, symbolRate, snrDb } = measurements
    const key = [recordingId, number, run.id]
    deleteVerdict.run(key)
    const id = add.run(
      key,
      run.acceptance,
      verdict,
      label,
      score,
      reason,
      centre,
      bandwidth,
      symbolRate,
      snrDb,
    ).lastInsertRowid
    votes.forEach(({ className, frames }, position) => addVote.run(id, position, className, frames))
    warnings.forEach((message, position) => addWarning.run(id, position, message))
  }
}

const VERDICT_CONDITION = `recording_id = :recordingId AND run_id = :id AND acceptance = :acceptance
  AND number BETWEEN :first AND :last`

const buildQueryParameters = (recordingId: number, { id, acceptance }: RunOperatingPoint, only?: number) => ({
  ...{ recordingId, id, acceptance },
  ...{ first: only ?? 0, last: only ?? Number.MAX_SAFE_INTEGER },
})

/** By burst number. */
export function readVerdictSummaries(
  { db }: Workspace,
  recordingId: number,
  run: RunOperatingPoint,
): Map<number, VerdictSummary> {
  const rows = db
    .prepare<object, VerdictSummary & { number: number }>(
      `SELECT number, verdict, nearest AS label, score, snr_db AS snrDb,
        (SELECT count(*) FROM burst_warnings WHERE verdict_id = id) AS warnings FROM burst_verdicts WHERE ${VERDICT_CONDITION}`,
    )
    .all(buildQueryParameters(recordingId, run))
  return new Map(rows.map(({ number, ...summary }) => [number, summary]))
}

type Row = Pick<StoredVerdict, 'verdict' | 'label' | 'score' | 'reason'> &
  StoredVerdict['measurements'] & { id: number; number: number }

/** By burst number: all of them, or `only` one. */
export function readVerdicts({ db }: Workspace, recordingId: number, run: RunOperatingPoint, only?: number) {
  const votes = db.prepare<[number], StoredVerdict['votes'][number]>(
    'SELECT class_name AS className, frames FROM burst_votes WHERE verdict_id = ? ORDER BY position',
  )
  const warnings = db
    .prepare<[number], string>('SELECT message FROM burst_warnings WHERE verdict_id = ? ORDER BY position')
    .pluck()
  const rows = db
    .prepare<object, Row>(
      `SELECT id, number, verdict, nearest AS label, score, reason, centre, bandwidth, symbol_rate AS symbolRate,
        snr_db AS snrDb FROM burst_verdicts WHERE ${VERDICT_CONDITION}`,
    )
    .all(buildQueryParameters(recordingId, run, only))
  return new Map(
    rows.map(({ id, number, verdict, label, score, reason, ...measurements }): [number, StoredVerdict] => [
      number,
      { verdict, label, score, reason, measurements, votes: votes.all(id), warnings: warnings.all(id) },
    ]),
  )
}

export function deleteVerdicts({ db }: Workspace, recordingId: number): void {
  db.prepare('DELETE FROM burst_verdicts WHERE recording_id = ?').run(recordingId)
}
