import type { ItemSource, Label, LabelEntry } from '../../../src-preload/contract/types/labels.ts'
import type { Workspace } from '../types.ts'
import { insertRow } from '../workspace.ts'

const getOwnerKey = (owner: ItemSource) =>
  'datasetId' in owner
    ? (['dataset_id', owner.datasetId] as const)
    : (['recording_id', owner.recordingId] as const)

type Kind = Label['kind'] | null
type ChangeRow = [oldKind: Kind, oldName: string, newKind: Kind, newName: string, frames: Buffer]

/** Oldest first. */
export function readLabelEntries({ db }: Workspace, owner: ItemSource, afterId: number): LabelEntry[] {
  const [column, ownerId] = getOwnerKey(owner)
  const changes = db
    .prepare<[number], ChangeRow>(
      'SELECT old_kind, old_name, new_kind, new_name, frames FROM label_changes WHERE entry_id = ? ORDER BY rowid',
    )
    .raw()
  return db
    .prepare<[number, number], Omit<LabelEntry, 'changes'>>(
      `SELECT id, created_at AS createdAt, author, action, target_id AS targetId, note
      FROM label_entries WHERE ${column} = ? AND id > ? ORDER BY id`,
    )
    .all(ownerId, afterId)
    .map((entry) => ({
      ...entry,
      changes: changes.all(entry.id).map(([oldKind, oldName, newKind, newName, bytes]) => ({
        from: oldKind && { kind: oldKind, name: oldName },
        to: newKind && { kind: newKind, name: newName },
        frames: new Int32Array(new Uint8Array(bytes).buffer),
      })),
    }))
}

/** Call this in a transaction. */
export function appendEntry(
  workspace: Workspace,
  owner: ItemSource,
  entry: Omit<LabelEntry, 'id' | 'createdAt'>,
) {
  const [column, ownerId] = getOwnerKey(owner)
  const id = insertRow(workspace, 'label_entries', {
    [column]: ownerId,
    created_at: new Date().toISOString(),
    author: entry.author,
    action: entry.action,
    target_id: entry.targetId,
    note: entry.note,
  })
  for (const { from, to, frames } of entry.changes) {
    insertRow(workspace, 'label_changes', {
      entry_id: id,
      old_kind: from?.kind ?? null,
      old_name: from?.name ?? null,
      new_kind: to?.kind ?? null,
      new_name: to?.name ?? null,
      frames: new Uint8Array(frames.buffer, frames.byteOffset, frames.byteLength),
    })
  }
}

export const listLabelledDatasetIds = ({ db }: Workspace) =>
  db
    .prepare<[], number>(
      'SELECT DISTINCT dataset_id FROM label_entries WHERE dataset_id NOT NULL ORDER BY dataset_id',
    )
    .pluck()
    .all()

export const listLabelledRecordingIds = ({ db }: Workspace) =>
  db
    .prepare<[], number>(
      'SELECT DISTINCT recording_id FROM label_entries WHERE recording_id NOT NULL ORDER BY recording_id',
    )
    .pluck()
    .all()

/** Of all logs; null if they are empty. */
export const getLastLabelEntryId = ({ db }: Workspace) =>
  db.prepare<[], number | null>('SELECT max(id) FROM label_entries').pluck().get()
