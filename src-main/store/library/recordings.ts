import type { ReadOptions, RecordingPreview } from '../../../src-preload/contract/types/formats.ts'
import type { Recording } from '../../../src-preload/contract/types/library.ts'
import { InputError } from '../../common/errors.ts'
import { getStoredFilePath } from '../files/layout.ts'
import { commitStagedFile, type StagedFile } from '../files/storage.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'
import { assertNameAvailable } from './names.ts'

/** A recording's file as it was just read. */
export interface RecordingSource<Content = RecordingPreview> {
  path: string
  options: ReadOptions
  content: Content
}

type StoredContent = Pick<RecordingPreview, 'fingerprint' | 'format' | 'samples' | 'sampleRate' | 'captures'>

const CHOICES = ['member', 'samples', 'datatype', 'decimal', 'channel', 'rate', 'center'] as const

type Row = Omit<Recording, 'options' | 'path'> & { swapIq: number } & (
    { path: string; hash: null } | { path: null; hash: string }
  )

function selectRecordings(workspace: Workspace, clause: string, ...values: number[]): Recording[] {
  const { db } = workspace
  const choices = db.prepare<[number], Record<string, unknown>>(
    `SELECT ${CHOICES.map((name) => `chosen_${name} AS "${name}"`).join()} FROM recordings WHERE id = ?`,
  )
  return db
    .prepare<number[], Row>(
      `SELECT id, name, created_at AS createdAt, path, file_hash AS hash, fingerprint, format, sample_count AS samples,
        sample_rate AS sampleRate, center_frequency AS centerFrequency, chosen_swap_iq AS swapIq
      FROM recordings ${clause}`,
    )
    .all(...values)
    .map(({ swapIq, path, hash, ...row }) => {
      const chosen = Object.entries(choices.get(row.id) ?? {}).filter(([, value]) => value !== null)
      return {
        ...row,
        path: path ?? getStoredFilePath(workspace.directory, hash),
        options: { ...Object.fromEntries(chosen), swapIq: swapIq === 1 },
      }
    })
}

/** Without the captures of surveys, unless the analyst has opened them. */
export const listRecordings = (workspace: Workspace) =>
  selectRecordings(workspace, 'WHERE is_listed ORDER BY id DESC')

export function getRecording(workspace: Workspace, id: number): Recording {
  const [recording] = selectRecordings(workspace, 'WHERE id = ?', id)
  if (!recording) throw new InputError('That recording is no longer in the workspace.')
  return recording
}

/** Gives its id. */
export function getRecordingIdByName({ db }: Workspace, name: string): number {
  const id = db.prepare<[string], number>('SELECT id FROM recordings WHERE name = ?').pluck().get(name)
  if (id === undefined) throw new InputError(`The workspace has no recording named "${name}".`)
  return id
}

export const findGeneratedRecordingId = ({ db }: Workspace) =>
  db.prepare<[], number>('SELECT id FROM recordings WHERE file_hash NOT NULL').pluck().get()

const buildColumns = ({ options, content }: RecordingSource<StoredContent>) => ({
  fingerprint: content.fingerprint,
  format: content.format,
  sample_count: content.samples,
  sample_rate: content.sampleRate,
  center_frequency: content.captures[0].centerFrequency,
  chosen_swap_iq: options.swapIq ? 1 : 0,
  ...Object.fromEntries(CHOICES.map((name) => [`chosen_${name}`, options[name] ?? null])),
})

/** A `generated` file is moved into the workspace. */
export function addRecording(
  workspace: Workspace,
  name: string,
  source: RecordingSource<StoredContent>,
  generated?: StagedFile,
): Recording {
  return runTransaction(workspace, () => {
    assertNameAvailable(workspace, 'recordings', name)
    const location = {
      path: generated ? null : source.path,
      file_hash: generated ? commitStagedFile(workspace, generated) : null,
    }
    const row = { name, created_at: new Date().toISOString(), ...location, ...buildColumns(source) }
    return getRecording(workspace, insertRow(workspace, 'recordings', row))
  })
}

export function updateRecording({ db }: Workspace, id: number, source: RecordingSource): void {
  const columns = buildColumns(source)
  const assignments = Object.keys(columns).map((column) => `${column} = :${column}`)
  db.prepare(
    `UPDATE recordings SET ${assignments.join()}, path = iif(file_hash IS NULL, :path, NULL) WHERE id = :id`,
  ).run({ ...columns, path: source.path, id })
}

/** The file itself is left alone. */
export function deleteRecording({ db }: Workspace, id: number): void {
  db.prepare('DELETE FROM recordings WHERE id = ?').run(id)
}
