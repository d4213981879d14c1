import type { SignalStatistics } from '../../../src-preload/contract/types/surveys.ts'
import type { SignalSummary } from '../../methods/surveys/types.ts'
import type { Workspace } from '../types.ts'
import type { TypeState } from './signalTypes.ts'
import type { SummaryKeys } from './surveys.ts'

const STATISTICS = [
  'modulation',
  'lineCode',
  'bandwidthHz',
  'symbolRateHz',
  'deviationHz',
  'packetSeconds',
  'repeatCount',
  'repeatPeriodSeconds',
  'frequencyHz',
  'isRadioFrequency',
  'durationSeconds',
  'snrDb',
  'burstCount',
  'captureCount',
  'doubtfulCount',
  'firstSeen',
  'lastSeen',
  'medoidId',
] as const satisfies (keyof SignalStatistics)[]

const ARRAYS = {
  exampleIds: Int32Array,
  memberIds: Int32Array,
  memberScores: Float32Array,
  activity: Float64Array,
}
type ArrayName = keyof typeof ARRAYS

const getColumnName = (field: string) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`)

function encodeValue(value: SignalSummary[keyof SignalSummary]) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength)
  return typeof value === 'boolean' ? Number(value) : value
}

/** Call this in a transaction. */
export function replaceSignals(
  { db }: Workspace,
  surveyId: number,
  signals: SignalSummary[],
  { contentKey, baselineKey }: SummaryKeys,
): void {
  const arrayNames = Object.keys(ARRAYS) as ArrayName[]
  const fields = ['number', 'typeId', 'baselineNumber', ...STATISTICS, ...arrayNames] as const
  const insert = db.prepare(
    `INSERT INTO survey_signals (survey_id, ${fields.map(getColumnName).join()}) VALUES (?${',?'.repeat(fields.length)})`,
  )
  db.prepare('DELETE FROM survey_signals WHERE survey_id = ?').run(surveyId)
  for (const signal of signals) insert.run(surveyId, ...fields.map((field) => encodeValue(signal[field])))
  db.prepare('UPDATE surveys SET content_key = ?, baseline_key = ? WHERE id = ?').run(
    contentKey,
    baselineKey,
    surveyId,
  )
}

/** `typeId` is null, and `kind` is `group`, unless the signal has a type that still exists. */
export interface StoredSignal extends SignalStatistics, TypeState {
  surveyId: number
  number: number
  typeId: number | null
  baselineNumber: number | null
}

function selectSignals({ db }: Workspace, condition: string, ...values: number[]): StoredSignal[] {
  return db
    .prepare<number[], Omit<StoredSignal, 'isRadioFrequency'> & { isRadioFrequency: number }>(
      `SELECT survey_id AS surveyId, number, t.id AS typeId, baseline_number AS baselineNumber,
        coalesce(kind, 'group') AS kind, iif(kind IN ('named', 'clutter'), name, 'Group ' || number) AS name,
        coalesce(notes, '') AS notes, ${STATISTICS.map((field) => `${getColumnName(field)} AS ${field}`).join()}
      FROM survey_signals LEFT JOIN signal_types t ON t.id = type_id AND kind <> 'deleted'
      WHERE ${condition} ORDER BY survey_id, number`,
    )
    .all(...values)
    .map((row) => ({ ...row, isRadioFrequency: row.isRadioFrequency === 1 }))
}

export const listSignals = (workspace: Workspace, surveyId: number) =>
  selectSignals(workspace, 'survey_id = ?', surveyId)

export const findSignal = (workspace: Workspace, surveyId: number, number: number) =>
  selectSignals(workspace, 'survey_id = ? AND number = ?', surveyId, number).at(0)

/** The rows of every survey that have a type of the library. */
export const listSightings = (workspace: Workspace) => selectSignals(workspace, `kind = 'named'`)

/** Empty if there is no such signal. */
export function readSignalArray<Name extends ArrayName>(
  { db }: Workspace,
  { surveyId, number }: { surveyId: number; number: number },
  name: Name,
): SignalSummary[Name] {
  const bytes = db
    .prepare<[number, number], Buffer>(
      `SELECT ${getColumnName(name)} FROM survey_signals WHERE survey_id = ? AND number = ?`,
    )
    .pluck()
    .get(surveyId, number)
  return new ARRAYS[name](new Uint8Array(bytes ?? []).buffer) as SignalSummary[Name]
}

/** Gives an edited group its type at once, ahead of the next summary. */
export function setSignalType({ db }: Workspace, { surveyId, number }: StoredSignal, typeId: number): void {
  db.prepare('UPDATE survey_signals SET type_id = ? WHERE survey_id = ? AND number = ?').run(
    typeId,
    surveyId,
    number,
  )
}
