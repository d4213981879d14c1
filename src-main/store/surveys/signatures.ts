import { basename } from 'node:path'
import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import type { LabelRole, SurveyBurst } from '../../../src-preload/contract/types/surveys.ts'
import type { BurstRecord, MeasuredBurst } from '../../methods/surveys/types.ts'
import type { Workspace } from '../types.ts'

/** Call this in a transaction. A burst keeps its id, and its label gets the new signature. */
export function writeSignatures(
  { db }: Workspace,
  recordingId: number,
  bursts: (MeasuredBurst & { number: number })[],
): void {
  const upsert = db.prepare(
    `INSERT INTO burst_signatures VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, NULL)
    ON CONFLICT DO UPDATE SET (time, frequency_hz, is_radio_frequency, duration_seconds, snr_db, signature, thumbnail) =
      (excluded.time, excluded.frequency_hz, excluded.is_radio_frequency, excluded.duration_seconds, excluded.snr_db,
        excluded.signature, NULL)`,
  )
  const updateLabel = db.prepare(
    'UPDATE signal_labels SET signature = ? WHERE recording_id = ? AND number = ?',
  )
  for (const { number, time, frequencyHz, isRadioFrequency, durationSeconds, snrDb, signature } of bursts) {
    const values = [time, frequencyHz, Number(isRadioFrequency), durationSeconds, snrDb, signature]
    upsert.run(recordingId, number, values)
    updateLabel.run(signature, recordingId, number)
  }
}

const CAPTURES_PER_PAGE = 250

/** The survey's bursts with their labels, a page at a time so that the caller can yield between pages. */
export function* readBurstPages({ db }: Workspace, surveyId: number): Generator<BurstRecord[]> {
  const captureIds = db
    .prepare<[number], number>('SELECT id FROM survey_captures WHERE survey_id = ? ORDER BY id')
    .pluck()
    .all(surveyId)
  const select = db.prepare<number[], Omit<BurstRecord, 'isRadioFrequency'> & { isRadioFrequency: number }>(
    `SELECT s.id, s.recording_id AS recordingId, s.number, time, frequency_hz AS frequencyHz,
      is_radio_frequency AS isRadioFrequency, duration_seconds AS durationSeconds, snr_db AS snrDb, s.signature,
      type_id AS typeId, role
    FROM survey_captures c JOIN burst_signatures s USING (recording_id) JOIN bursts b USING (recording_id, number)
      LEFT JOIN signal_labels l USING (recording_id, number)
    WHERE survey_id = ? AND c.id BETWEEN ? AND ? AND NOT deleted ORDER BY c.id, s.number`,
  )
  for (let start = 0; start < captureIds.length; start += CAPTURES_PER_PAGE) {
    const lastId = captureIds[Math.min(start + CAPTURES_PER_PAGE, captureIds.length) - 1]
    yield select
      .all(surveyId, captureIds[start], lastId)
      .map((row) => ({ ...row, isRadioFrequency: row.isRadioFrequency === 1 }))
  }
}

export interface StoredBurst {
  burst: SurveyBurst
  signature: Signature
  typeId: number | null
  role: LabelRole | null
}

type BurstRow = Omit<SurveyBurst, 'captureName' | 'isRadioFrequency'> &
  Omit<StoredBurst, 'burst'> & { path: string; isRadioFrequency: number }

/** In the order of `ids`. A burst that has since been redrawn or removed is left out. */
export const readBursts = ({ db }: Workspace, ids: Iterable<number>): StoredBurst[] =>
  db
    .prepare<[string], BurstRow>(
      `SELECT s.id, s.recording_id AS recordingId, s.number, coalesce(r.path, r.name) AS path, time,
        frequency_hz AS frequencyHz, is_radio_frequency AS isRadioFrequency, duration_seconds AS durationSeconds,
        snr_db AS snrDb, s.signature, type_id AS typeId, role
      FROM json_each(?) j JOIN burst_signatures s ON s.id = j.value JOIN recordings r ON r.id = s.recording_id
        LEFT JOIN signal_labels l USING (recording_id, number) ORDER BY j.key`,
    )
    .all(JSON.stringify([...ids]))
    .map(({ path, isRadioFrequency, signature, typeId, role, ...burst }) => ({
      burst: { ...burst, captureName: basename(path), isRadioFrequency: isRadioFrequency === 1 },
      signature,
      typeId,
      role,
    }))

export const findThumbnail = ({ db }: Workspace, burstId: number) =>
  db
    .prepare<[number], string | null>('SELECT thumbnail FROM burst_signatures WHERE id = ?')
    .pluck()
    .get(burstId)

export function setThumbnail({ db }: Workspace, burstId: number, thumbnail: string): void {
  db.prepare('UPDATE burst_signatures SET thumbnail = ? WHERE id = ?').run(thumbnail, burstId)
}

type RecordingSignature = Pick<BurstRecord, 'id' | 'number' | 'time' | 'frequencyHz' | 'signature'>

/** By burst number. */
export const readRecordingSignatures = ({ db }: Workspace, recordingId: number) =>
  new Map(
    db
      .prepare<[number], RecordingSignature>(
        'SELECT id, number, time, frequency_hz AS frequencyHz, signature FROM burst_signatures WHERE recording_id = ?',
      )
      .all(recordingId)
      .map((row) => [row.number, row]),
  )
