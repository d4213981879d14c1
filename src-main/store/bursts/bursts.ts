import type { Box, Burst, BurstShape, Overrides } from '../../../src-preload/contract/types/bursts.ts'
import type { Workspace } from '../types.ts'
import { getScan, updateScan } from './scans.ts'

type Edges = [sampleStart: number, sampleCount: number, lower: number, upper: number]
type OverrideValues = [number | null, number | null, number | null, number | null]
type Row = [
  number: number,
  deleted: number,
  ...Edges,
  ...OverrideValues,
  ...(Edges | [null, null, null, null]),
]

const OVERRIDE_NAMES = ['centre', 'bandwidth', 'symbolRate', 'snrDb'] as const
const COLUMNS = `number, deleted, sample_start, sample_count, lower, upper,
  stated_centre, stated_bandwidth, stated_symbol_rate, stated_snr_db, found_start, found_count, found_lower, found_upper`

const edgesToBox = ([sampleStart, sampleCount, lower, upper]: Edges): Box => ({
  sampleStart,
  sampleCount,
  lower,
  upper,
})
const boxToEdges = ({ sampleStart, sampleCount, lower, upper }: Box): Edges => [
  sampleStart,
  sampleCount,
  lower,
  upper,
]

function rowToBurst(row: Row): Burst {
  const overrides: Overrides = {}
  OVERRIDE_NAMES.forEach((name, index) => {
    const value = row[6 + index]
    if (value !== null) overrides[name] = value
  })
  return {
    number: row[0],
    deleted: row[1] === 1,
    box: edgesToBox([row[2], row[3], row[4], row[5]]),
    overrides,
    found: row[10] === null ? null : edgesToBox([row[10], row[11], row[12], row[13]]),
  }
}

/** In order of time, with the deleted ones. */
export const listBursts = ({ db }: Workspace, recordingId: number): Burst[] =>
  db
    .prepare<[number], Row>(
      `SELECT ${COLUMNS} FROM bursts WHERE recording_id = ? ORDER BY sample_start, lower`,
    )
    .raw()
    .all(recordingId)
    .map(rowToBurst)

/** Makes a function that looks up one recording's bursts by number. */
export function createBurstFinder({ db }: Workspace, recordingId: number) {
  const select = db
    .prepare<[number, number], Row>(`SELECT ${COLUMNS} FROM bursts WHERE recording_id = ? AND number = ?`)
    .raw()
  return (number: number): Burst | undefined => {
    const row = select.get(recordingId, number)
    return row && rowToBurst(row)
  }
}

export function isSameBox(one: Box, other: Box): boolean {
  const edges = boxToEdges(other)
  return boxToEdges(one).every((edge, index) => edge === edges[index])
}

/** Whether a verdict on the one holds for the other. */
export const isSameBurstRequest = (one: BurstShape, other: BurstShape) =>
  isSameBox(one.box, other.box) &&
  OVERRIDE_NAMES.every((name) => one.overrides[name] === other.overrides[name])

/**
 * Call this in a transaction. A burst without a number gets the next one, and one that changes loses its verdicts.
 * Gives the numbers of `bursts`.
 */
export function writeBursts(
  workspace: Workspace,
  recordingId: number,
  bursts: (Omit<Burst, 'number'> & { number?: number })[],
  dropped: number[] = [],
): number[] {
  const { db } = workspace
  const { revision, lastNumber: before } = getScan(workspace, recordingId)
  let lastNumber = before
  const numbered = bursts.map((burst) => ({ ...burst, number: burst.number ?? ++lastNumber }))
  updateScan(workspace, recordingId, {
    lastNumber,
    revision: revision + Math.sign(bursts.length + dropped.length),
  })

  const find = createBurstFinder(workspace, recordingId)
  const values = Array(14).fill('?').join()
  const drop = db.prepare('DELETE FROM bursts WHERE recording_id = ? AND number = ?')
  const add = db.prepare(`INSERT INTO bursts (${COLUMNS}, recording_id) VALUES (${values}, ?)`)
  const mark = db.prepare('UPDATE bursts SET deleted = ? WHERE recording_id = ? AND number = ?')
  for (const number of dropped) drop.run(recordingId, number)
  for (const burst of numbered) {
    const { number, box, overrides, found } = burst
    const existing = find(number)
    if (existing && isSameBurstRequest(existing, burst)) {
      mark.run(Number(burst.deleted), recordingId, number)
      continue
    }
    if (existing) drop.run(recordingId, number)
    const overrideValues = OVERRIDE_NAMES.map((name) => overrides[name] ?? null)
    const foundEdges = found ? boxToEdges(found) : [null, null, null, null]
    add.run(number, Number(burst.deleted), boxToEdges(box), overrideValues, foundEdges, recordingId)
  }
  return numbered.map(({ number }) => number)
}
