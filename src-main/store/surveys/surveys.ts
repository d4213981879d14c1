import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import type { Survey } from '../../../src-preload/contract/types/surveys.ts'
import { InputError } from '../../common/errors.ts'
import { listLiveSessions } from '../database/sessions.ts'
import type { Workspace } from '../types.ts'
import { insertRow } from '../workspace.ts'

/** In place of an extension: the option applies to every file, whatever the file states. */
export const ALL_FILES = '*'

const SELECT_SURVEYS = `SELECT id, name, created_at AS createdAt, notes, baseline_id AS baselineId, acceptance,
  run_id AS runId FROM surveys`

export const listSurveys = ({ db }: Workspace) =>
  db.prepare<[], Survey>(`${SELECT_SURVEYS} ORDER BY id DESC`).all()

export function getSurvey({ db }: Workspace, id: number): Survey {
  const survey = db.prepare<[number], Survey>(`${SELECT_SURVEYS} WHERE id = ?`).get(id)
  if (!survey) throw new InputError(`Survey ${id} is no longer in the workspace.`)
  return survey
}

export const addSurvey = (workspace: Workspace, survey: Omit<Survey, 'id' | 'createdAt' | 'notes'>) =>
  insertRow(workspace, 'surveys', {
    name: survey.name,
    created_at: new Date().toISOString(),
    baseline_id: survey.baselineId,
    acceptance: survey.acceptance,
    run_id: survey.runId,
  })

export type SurveyChanges = Partial<Pick<Survey, 'name' | 'notes' | 'baselineId' | 'acceptance'>>

/** Call this in a transaction. */
export function updateSurvey(workspace: Workspace, id: number, changes: SurveyChanges): void {
  const current = getSurvey(workspace, id)
  const { name = current.name, notes = current.notes } = changes
  const { baselineId = current.baselineId, acceptance = current.acceptance } = changes
  if (listSurveys(workspace).some((other) => other.name === name && other.id !== id))
    throw new InputError(`The workspace already has a survey named "${name}". Choose another name.`)
  if (baselineId === id) throw new InputError(`"${name}" cannot be its own baseline.`)
  if (baselineId !== null) getSurvey(workspace, baselineId)
  workspace.db
    .prepare('UPDATE surveys SET name = ?, notes = ?, baseline_id = ?, acceptance = ? WHERE id = ?')
    .run(name, notes, baselineId, acceptance, id)
}

export function deleteSurvey({ db }: Workspace, id: number): void {
  db.prepare('DELETE FROM surveys WHERE id = ?').run(id)
}

export const listSources = ({ db }: Workspace, surveyId: number) =>
  db.prepare<[number], string>('SELECT path FROM survey_sources WHERE survey_id = ?').pluck().all(surveyId)

export function addSources({ db }: Workspace, surveyId: number, paths: string[]): void {
  const insert = db.prepare('INSERT OR IGNORE INTO survey_sources VALUES (?, ?)')
  for (const path of paths) insert.run(surveyId, path)
}

export function getReadOptions({ db }: Workspace, surveyId: number, extension: string): ReadOptions {
  const entries = db
    .prepare<[number, string], [string, string | number]>(
      'SELECT option, value FROM survey_read_options WHERE survey_id = ? AND extension = ?',
    )
    .raw()
    .all(surveyId, extension)
  return Object.fromEntries(entries.map(([option, value]) => [option, option === 'swapIq' ? !!value : value]))
}

export function setReadOptions({ db }: Workspace, surveyId: number, extension: string, options: ReadOptions) {
  const insert = db.prepare('INSERT OR REPLACE INTO survey_read_options VALUES (?, ?, ?, ?)')
  for (const [option, value] of Object.entries(options))
    insert.run(surveyId, extension, option, typeof value === 'boolean' ? Number(value) : value)
}

export function setScanOwner({ db }: Workspace, surveyId: number, sessionId: string | null): void {
  db.prepare('UPDATE surveys SET scan_owner = ? WHERE id = ?').run(sessionId, surveyId)
}

/** The surveys whose scan a quit or a crash ended. */
export const listInterruptedSurveyIds = (workspace: Workspace) =>
  workspace.db
    .prepare<[string], number>(
      'SELECT id FROM surveys WHERE scan_owner NOT NULL AND scan_owner NOT IN (SELECT value FROM json_each(?))',
    )
    .pluck()
    .all(JSON.stringify(listLiveSessions(workspace)))

export function incrementRevision({ db }: Workspace, surveyId: number): void {
  db.prepare('UPDATE surveys SET revision = revision + 1 WHERE id = ?').run(surveyId)
}

/** Changes whenever the survey's signals may: with its captures, their bursts, the library or δ. */
export const computeContentKey = ({ db }: Workspace, surveyId: number) =>
  db
    .prepare<[number], string>(
      `SELECT concat_ws(' ', revision, acceptance, run_id, (SELECT max(id) FROM signal_entries),
        (SELECT concat_ws(' ', count(*), total(s.revision)) FROM survey_captures JOIN scans s USING (recording_id)
          WHERE survey_id = surveys.id))
      FROM surveys WHERE id = ?`,
    )
    .pluck()
    .get(surveyId) ?? ''

export interface SummaryKeys {
  contentKey: string | null
  baselineKey: string | null
}

export const getSummaryKeys = ({ db }: Workspace, surveyId: number) =>
  db
    .prepare<[number], SummaryKeys>(
      'SELECT content_key AS contentKey, baseline_key AS baselineKey FROM surveys WHERE id = ?',
    )
    .get(surveyId) ?? { contentKey: null, baselineKey: null }
