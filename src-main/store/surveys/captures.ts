import { extname } from 'node:path'
import type { Question } from '../../../src-preload/contract/types/formats.ts'
import type {
  CaptureState,
  FormatQuestion,
  SurveyCapture,
} from '../../../src-preload/contract/types/surveys.ts'
import { SIGNATURE_VERSION } from '../../methods/signalTypes/signature.ts'
import type { Workspace } from '../types.ts'

export interface CaptureFile {
  path: string
  /** Changes when the file does. */
  fileStamp: string
}

export interface PendingCapture extends CaptureFile {
  id: number
  extension: string
}

/** Call this in a transaction. A capture is queued if it is new, has changed, or was not scanned. */
export function queueCaptures({ db }: Workspace, surveyId: number, files: CaptureFile[]): void {
  const upsert = db.prepare(
    `INSERT INTO survey_captures (survey_id, path, extension, file_stamp, state) VALUES (?, ?, ?, ?, 'pending')
    ON CONFLICT DO UPDATE SET state = 'pending', file_stamp = excluded.file_stamp, message = NULL, question = NULL
    WHERE file_stamp <> excluded.file_stamp OR state <> 'scanned'`,
  )
  for (const { path, fileStamp } of files) upsert.run(surveyId, path, extname(path).toLowerCase(), fileStamp)
}

/** Call this in a transaction. Removes the captures whose path is not among `paths`. */
export function retainCaptures({ db }: Workspace, surveyId: number, paths: string[]): void {
  db.prepare(
    'DELETE FROM survey_captures WHERE survey_id = ? AND path NOT IN (SELECT value FROM json_each(?))',
  ).run(surveyId, JSON.stringify(paths))
}

const LACKS_RATE = `state = 'scanned' AND (SELECT sample_rate FROM recordings WHERE id = recording_id) IS NULL`

/** Queues the captures that raised the question about `option`. */
export function requeueCaptures({ db }: Workspace, surveyId: number, extension: string, option: string) {
  db.prepare(
    `UPDATE survey_captures SET state = 'pending', message = NULL, question = NULL
    WHERE survey_id = :surveyId AND extension = :extension
      AND (question ->> 'option' = :option OR (:option = 'rate' AND ${LACKS_RATE}))`,
  ).run({ surveyId, extension, option })
}

export const listPendingCaptures = ({ db }: Workspace, surveyId: number) =>
  db
    .prepare<[number], PendingCapture>(
      `SELECT id, path, extension, file_stamp AS fileStamp FROM survey_captures
      WHERE survey_id = ? AND state = 'pending' ORDER BY id`,
    )
    .all(surveyId)

/** False once the capture has been removed, changed on disk, or scanned by another process. */
export const isStillPending = ({ db }: Workspace, { id, path, fileStamp }: PendingCapture) =>
  db
    .prepare(
      `SELECT 1 FROM survey_captures WHERE id = ? AND path = ? AND file_stamp = ? AND state = 'pending'`,
    )
    .get(id, path, fileStamp) !== undefined

export function markCaptureFailed({ db }: Workspace, id: number, message: string, question?: Question) {
  db.prepare(
    `UPDATE survey_captures SET state = ?, message = ?, question = ?, recording_id = NULL, sha256 = NULL,
      start_time = NULL, time_source = NULL, warnings = '' WHERE id = ?`,
  ).run(question ? 'ambiguous' : 'failed', message, question ? JSON.stringify(question) : null, id)
}

export interface CaptureDescription {
  sha256: string
  startTime: number
  timeSource: string
  warnings: string[]
}

export function markCaptureScanned(
  { db }: Workspace,
  id: number,
  recordingId: number,
  { sha256, startTime, timeSource, warnings }: CaptureDescription,
): void {
  db.prepare(
    `UPDATE survey_captures SET state = 'scanned', recording_id = ?, sha256 = ?, start_time = ?, time_source = ?,
      warnings = ?, signature_key = NULL WHERE id = ?`,
  ).run(recordingId, sha256, startTime, timeSource, warnings.join('\n'), id)
}

const SIGNATURE_KEY = `(SELECT concat_ws(' ', ${SIGNATURE_VERSION}, revision, fingerprint, sample_rate, center_frequency)
  FROM recordings r JOIN scans s ON s.recording_id = r.id WHERE r.id = survey_captures.recording_id)`

/** Records that the recording's signatures reflect its present bursts, rate and centre. */
export function markSignaturesCurrent({ db }: Workspace, recordingId: number): void {
  db.prepare(`UPDATE survey_captures SET signature_key = ${SIGNATURE_KEY} WHERE recording_id = ?`).run(
    recordingId,
  )
}

/** The recordings whose bursts, rate or centre have changed since their signatures were computed. */
export const listOutdatedRecordingIds = ({ db }: Workspace, surveyId: number) =>
  db
    .prepare<[number], number>(
      `SELECT recording_id FROM survey_captures
      WHERE survey_id = ? AND state = 'scanned' AND signature_key IS NOT ${SIGNATURE_KEY}`,
    )
    .pluck()
    .all(surveyId)

/** A recording of the same file with the same samples and tuning, from another survey or from the library. */
export const findMatchingRecordingId = (
  { db }: Workspace,
  file: { path: string; sha256: string; fingerprint: string; rate: number | null; center: number | null },
) =>
  db
    .prepare<typeof file, number>(
      `SELECT id FROM recordings r
      WHERE path = :path AND fingerprint = :fingerprint AND sample_rate IS :rate AND center_frequency IS :center
        AND NOT EXISTS (SELECT 1 FROM survey_captures WHERE recording_id = r.id AND sha256 <> :sha256)
      ORDER BY id DESC`,
    )
    .pluck()
    .get(file)

export const isRecordingNameTaken = ({ db }: Workspace, name: string) =>
  db.prepare('SELECT 1 FROM recordings WHERE name = ?').get(name) !== undefined

export function setRecordingListed({ db }: Workspace, recordingId: number, isListed: boolean): void {
  db.prepare('UPDATE recordings SET is_listed = ? WHERE id = ?').run(Number(isListed), recordingId)
}

/** Removes the unlisted recordings that are in no survey and hold no label. Returns their ids. */
export const deleteUnusedRecordings = ({ db }: Workspace) =>
  db
    .prepare<[], number>(
      `DELETE FROM recordings AS r WHERE NOT is_listed
        AND NOT EXISTS (SELECT 1 FROM survey_captures WHERE recording_id = r.id)
        AND NOT EXISTS (SELECT 1 FROM signal_labels WHERE recording_id = r.id AND type_id NOT NULL)
        AND NOT EXISTS (SELECT 1 FROM label_entries WHERE recording_id = r.id)
      RETURNING id`,
    )
    .pluck()
    .all()

export function countCaptures({ db }: Workspace, surveyId: number): Record<CaptureState, number> {
  const counts = db
    .prepare<[number], [CaptureState, number]>(
      'SELECT state, count(*) FROM survey_captures WHERE survey_id = ? GROUP BY state',
    )
    .raw()
    .all(surveyId)
  return { pending: 0, scanned: 0, failed: 0, ambiguous: 0, ...Object.fromEntries(counts) }
}

export const countTimeSources = ({ db }: Workspace, surveyId: number) =>
  db
    .prepare<[number], { source: string; captureCount: number }>(
      `SELECT time_source AS source, count(*) AS captureCount FROM survey_captures
      WHERE survey_id = ? AND time_source NOT NULL GROUP BY source ORDER BY captureCount DESC`,
    )
    .all(surveyId)

const RATE_QUESTION = { option: 'rate', title: 'Sample rate', choices: [] }

export const listFormatQuestions = ({ db }: Workspace, surveyId: number): FormatQuestion[] =>
  db
    .prepare<[number], Omit<FormatQuestion, keyof Question> & { question: string | null }>(
      `SELECT extension, count(*) AS captureCount, min(path) AS examplePath, question FROM survey_captures
      WHERE survey_id = ? AND (state = 'ambiguous' OR ${LACKS_RATE}) GROUP BY extension, question ->> 'option'`,
    )
    .all(surveyId)
    .map(({ question, ...files }) => {
      const { option, title, choices } = (question ? JSON.parse(question) : RATE_QUESTION) as Question
      return { ...files, option, title, choices }
    })

const CAPTURE_FILTER = `survey_id = :surveyId AND (NOT :onlyProblems OR message NOT NULL OR warnings <> '')`

/** In the order of scanning; with `onlyProblems`, the failures come first. */
export function listCaptures(
  { db }: Workspace,
  surveyId: number,
  { onlyProblems = false, offset = 0, limit = -1 } = {},
) {
  const filter = { surveyId, onlyProblems: Number(onlyProblems) }
  const captures = db
    .prepare<object, Omit<SurveyCapture, 'warnings'> & { warnings: string }>(
      `SELECT c.id, c.path, state, message, recording_id AS recordingId, c.sha256, start_time AS startTime,
        time_source AS timeSource, sample_rate AS sampleRate, center_frequency AS centerFrequency,
        sample_count AS samples, c.warnings,
        (SELECT count(*) FROM bursts b WHERE b.recording_id = c.recording_id AND NOT deleted) AS burstCount
      FROM (SELECT * FROM survey_captures WHERE ${CAPTURE_FILTER}
        ORDER BY :onlyProblems AND message IS NULL, id LIMIT :limit OFFSET :offset) c
      LEFT JOIN recordings r ON r.id = recording_id ORDER BY :onlyProblems AND message IS NULL, c.id`,
    )
    .all({ ...filter, offset, limit })
    .map((row): SurveyCapture => ({ ...row, warnings: row.warnings.split('\n').filter(Boolean) }))
  const totalCount = db
    .prepare<object, number>(`SELECT count(*) FROM survey_captures WHERE ${CAPTURE_FILTER}`)
    .pluck()
    .get(filter)
  return { captures, totalCount: totalCount ?? 0 }
}

export const findTimeSource = ({ db }: Workspace, recordingId: number) =>
  db
    .prepare<[number], string>('SELECT time_source FROM survey_captures WHERE recording_id = ?')
    .pluck()
    .get(recordingId) ?? null

/** The runs that classified the survey's captures. */
export const listCaptureRunIds = ({ db }: Workspace, surveyId: number) =>
  db
    .prepare<[number], number>(
      `SELECT DISTINCT run_id FROM survey_captures JOIN scans USING (recording_id)
      WHERE survey_id = ? AND run_id NOT NULL`,
    )
    .pluck()
    .all(surveyId)
