import type { DemodulationOverrides } from '../../../src-preload/contract/types/demodulation.ts'
import type { BurstReference } from '../../../src-preload/contract/types/inspector.ts'
import type { Workspace } from '../types.ts'

/** By burst number. Bursts without overrides are absent. */
export function readDemodulationOverrides(
  { db }: Workspace,
  recordingId: number,
): Map<number, DemodulationOverrides> {
  const rows = db
    .prepare<[number], { number: number }>(
      `SELECT number, modulation, symbol_rate AS symbolRate, threshold, line_code AS lineCode
       FROM demodulation_overrides WHERE recording_id = ?`,
    )
    .all(recordingId)
  return new Map(
    rows.map(({ number, ...columns }) => [
      number,
      Object.fromEntries(Object.entries(columns).filter(([, value]) => value !== null)),
    ]),
  )
}

export function writeDemodulationOverrides(
  { db }: Workspace,
  { recordingId, number }: BurstReference,
  { modulation, symbolRate, threshold, lineCode }: DemodulationOverrides,
): void {
  const values = [modulation, symbolRate, threshold, lineCode].map((value) => value ?? null)
  if (values.every((value) => value === null))
    db.prepare('DELETE FROM demodulation_overrides WHERE recording_id = ? AND number = ?').run(
      recordingId,
      number,
    )
  else
    db.prepare('INSERT OR REPLACE INTO demodulation_overrides VALUES (?, ?, ?, ?, ?, ?)').run(
      recordingId,
      number,
      values,
    )
}

/** Swapping I and Q negates every frequency, and the threshold of FSK is one. */
export function mirrorDemodulationOverrides({ db }: Workspace, recordingId: number): void {
  db.prepare(
    "UPDATE demodulation_overrides SET threshold = -threshold WHERE recording_id = ? AND modulation LIKE '%FSK'",
  ).run(recordingId)
}
