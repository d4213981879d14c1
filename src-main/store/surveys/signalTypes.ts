import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import type { LabelRole } from '../../../src-preload/contract/types/surveys.ts'
import { InputError } from '../../common/errors.ts'
import { isCurrentSignature } from '../../methods/signalTypes/signature.ts'
import { selectExamples } from '../../methods/signalTypes/teaching.ts'
import type { Workspace } from '../types.ts'

export interface TypeState {
  kind: 'named' | 'group' | 'clutter' | 'deleted'
  name: string
  notes: string
}

export interface StoredType extends TypeState {
  id: number
  runId: number | null
}

const SELECT_TYPES = 'SELECT id, kind, name, notes, run_id AS runId FROM signal_types'

export function getSignalType({ db }: Workspace, id: number): StoredType {
  const type = db.prepare<[number], StoredType>(`${SELECT_TYPES} WHERE id = ? AND kind <> 'deleted'`).get(id)
  if (!type) throw new InputError(`Signal type ${id} is no longer in the library.`)
  return type
}

/** By name. With `runId`, only the types that apply to a survey made with that run. */
export const listNamedTypes = ({ db }: Workspace, runId?: number | null) =>
  db
    .prepare<[], StoredType>(`${SELECT_TYPES} WHERE kind = 'named' ORDER BY name COLLATE NOCASE, id`)
    .all()
    .filter((type) => runId === undefined || type.runId === null || type.runId === runId)

export const findTypeByName = (workspace: Workspace, name: string, runId: number | null = null) =>
  listNamedTypes(workspace, runId).find((type) => type.name.toLowerCase() === name.toLowerCase())

export const hasRunTypes = ({ db }: Workspace, runId: number) =>
  db.prepare(`SELECT 1 FROM signal_types WHERE run_id = ? AND kind <> 'deleted'`).get(runId) !== undefined

export interface TypeExample {
  signature: Signature
  origin: string
  burstId: number | null
}

export const listExamples = ({ db }: Workspace, typeId: number) =>
  db
    .prepare<[number], TypeExample>(
      `SELECT l.signature, origin, s.id AS burstId FROM signal_labels l
      LEFT JOIN burst_signatures s USING (recording_id, number) WHERE type_id = ? AND is_example = 1 ORDER BY l.id`,
    )
    .all(typeId)
    .filter(({ signature }) => isCurrentSignature(signature))

/** The named types that have examples, as the matcher takes them. */
export const listTaughtTypes = (workspace: Workspace, runId: number | null) =>
  listNamedTypes(workspace, runId)
    .map(({ id, name }) => ({
      id,
      name,
      examples: listExamples(workspace, id).map(({ signature }) => signature),
    }))
    .filter(({ examples }) => examples.length > 0)

export interface StoredLabel {
  id: number
  typeId: number | null
  role: LabelRole
}

export const listLabels = ({ db }: Workspace, typeId: number) =>
  db
    .prepare<[number], StoredLabel & { signature: Signature }>(
      'SELECT id, type_id AS typeId, role, signature FROM signal_labels WHERE type_id = ? ORDER BY id',
    )
    .all(typeId)

export const countLabels = ({ db }: Workspace, typeId: number) =>
  db.prepare<[number], number>('SELECT count(*) FROM signal_labels WHERE type_id = ?').pluck().get(typeId) ??
  0

/** Bounds the time of an edit, whatever the size of the type. */
const MAX_EXAMPLE_CANDIDATES = 300

/** Call this in the transaction that changes the type's labels. */
export function reselectExamples({ db }: Workspace, typeId: number): void {
  // The multiplicative hash of the id spreads the candidates over all captures, the same way every time.
  const candidates = db
    .prepare<[number], { id: number; signature: Signature }>(
      `SELECT id, signature FROM signal_labels WHERE id IN (
        SELECT l.id FROM signal_labels l JOIN signal_types t ON t.id = type_id
        WHERE type_id = ? AND kind = 'named'
          AND (role <> 'doubtful' OR NOT EXISTS (SELECT 1 FROM signal_labels WHERE type_id = t.id AND role <> 'doubtful'))
        ORDER BY role <> 'confirmed', l.id * 2654435761 % 4294967296 LIMIT ${MAX_EXAMPLE_CANDIDATES}
      ) ORDER BY role <> 'confirmed', id`,
    )
    .all(typeId)
    .filter(({ signature }) => isCurrentSignature(signature))
  db.prepare('UPDATE signal_labels SET is_example = 0 WHERE type_id = ? AND is_example = 1').run(typeId)
  if (candidates.length === 0) return
  const mark = db.prepare('UPDATE signal_labels SET is_example = 1 WHERE id = ?')
  for (const index of selectExamples(candidates.map(({ signature }) => signature)))
    mark.run(candidates[index].id)
}
