// Every change to signal types and their labels is one entry of an append-only log, and one step of undo.
import { basename } from 'node:path'
import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import type { LabelRole, SignalLogEntry } from '../../../src-preload/contract/types/surveys.ts'
import { getAnalystName } from '../settings.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'
import { getSignalType, reselectExamples, type StoredLabel, type TypeState } from './signalTypes.ts'

type LabelState = Omit<StoredLabel, 'id'>
type BurstLabel = StoredLabel & { burstId: number; origin: string; signature: Signature }
type Side = 'old' | 'new'

const DELETED: TypeState = { kind: 'deleted', name: '', notes: '' }

/** Collects the changes of one entry. They take effect together, when the edit returns. */
export class SignalEdit {
  readonly typeChanges = new Map<number, Record<Side, TypeState>>()
  readonly labelChanges = new Map<number, Record<Side, LabelState>>()
  private readonly workspace: Workspace

  constructor(workspace: Workspace) {
    this.workspace = workspace
  }

  /** Returns the id. */
  createType(state: Pick<TypeState, 'kind'> & Partial<TypeState>, runId: number | null = null): number {
    const id = insertRow(this.workspace, 'signal_types', { ...DELETED, run_id: runId })
    this.typeChanges.set(id, { old: DELETED, new: { ...DELETED, ...state } })
    return id
  }

  /** With the changes of this edit so far. */
  getType(id: number): TypeState {
    return this.typeChanges.get(id)?.new ?? getSignalType(this.workspace, id)
  }

  updateType(id: number, changes: Partial<TypeState>): void {
    const current = this.getType(id)
    this.typeChanges.set(id, {
      old: this.typeChanges.get(id)?.old ?? current,
      new: { ...current, ...changes },
    })
  }

  /** A null `typeId` removes the labels. Without `role`, each keeps its own. */
  setLabels(labels: StoredLabel[], typeId: number | null, role?: LabelRole): void {
    for (const label of labels)
      this.labelChanges.set(label.id, { old: label, new: { typeId, role: role ?? label.role } })
  }

  /** Returns the label row of each burst, which has no type if the burst has no label. */
  ensureLabels(burstIds: Iterable<number>): BurstLabel[] {
    const { db } = this.workspace
    const ids = JSON.stringify([...burstIds])
    db.function('basename', (path) => basename(String(path)))
    db.prepare(
      `INSERT OR IGNORE INTO signal_labels (recording_id, number, role, origin, signature)
      SELECT recording_id, number, 'member', basename(coalesce(r.path, r.name)) || ' #' || number, signature
      FROM json_each(?) j JOIN burst_signatures s ON s.id = j.value JOIN recordings r ON r.id = recording_id`,
    ).run(ids)
    return db
      .prepare<[string], BurstLabel>(
        `SELECT l.id, type_id AS typeId, role, origin, l.signature, s.id AS burstId FROM json_each(?) j
        JOIN burst_signatures s ON s.id = j.value JOIN signal_labels l USING (recording_id, number)`,
      )
      .all(ids)
  }

  /** For an example that has no burst in this workspace. */
  addExample(typeId: number, { signature, origin }: { signature: Signature; origin: string }): void {
    const id = insertRow(this.workspace, 'signal_labels', { role: 'confirmed', origin, signature })
    this.setLabels([{ id, typeId: null, role: 'confirmed' }], typeId)
  }
}

const appendEntry = (
  workspace: Workspace,
  entry: Pick<SignalLogEntry, 'action' | 'description'> & { target_id?: number; author?: string },
) =>
  insertRow(workspace, 'signal_entries', {
    ...entry,
    created_at: new Date().toISOString(),
    author: entry.author ?? getAnalystName(workspace),
  })

/** Sets the types and labels that an entry changed to their old or their new state. */
function applyEntry(workspace: Workspace, entryId: number, side: Side): void {
  const { db } = workspace
  db.prepare(
    `UPDATE signal_types SET kind = ${side}_kind, name = ${side}_name, notes = ${side}_notes
    FROM signal_type_changes WHERE entry_id = ? AND type_id = id`,
  ).run(entryId)
  db.prepare(
    `UPDATE signal_labels SET type_id = c.${side}_type_id, role = c.${side}_role, is_example = 0
    FROM signal_label_changes c, json_each(c.label_ids) j WHERE entry_id = ? AND signal_labels.id = j.value`,
  ).run(entryId)
  const typeIds = db
    .prepare<{ entryId: number }, number | null>(
      `SELECT type_id FROM signal_type_changes WHERE entry_id = :entryId AND old_kind <> new_kind
      UNION SELECT old_type_id FROM signal_label_changes WHERE entry_id = :entryId
      UNION SELECT new_type_id FROM signal_label_changes WHERE entry_id = :entryId`,
    )
    .pluck()
    .all({ entryId })
  for (const typeId of typeIds) if (typeId !== null) reselectExamples(workspace, typeId)
}

/** Runs `edit`, which returns its description, in one transaction. An edit without changes is not logged. */
export function commitSignalEdit(
  workspace: Workspace,
  edit: (changes: SignalEdit) => string,
  author?: string,
) {
  return runTransaction(workspace, () => {
    const { db } = workspace
    const changes = new SignalEdit(workspace)
    const description = edit(changes)
    if (changes.typeChanges.size + changes.labelChanges.size === 0) return description
    const entryId = appendEntry(workspace, { action: 'edit', description, author })
    const insertTypeChange = db.prepare('INSERT INTO signal_type_changes VALUES (?, ?, ?, ?, ?, ?, ?, ?)')
    for (const [typeId, change] of changes.typeChanges) {
      const states = [change.old, change.new].flatMap(({ kind, name, notes }) => [kind, name, notes])
      insertTypeChange.run(entryId, typeId, states)
    }
    const insertLabelChange = db.prepare('INSERT INTO signal_label_changes VALUES (?, ?, ?, ?, ?, ?)')
    const byTransition = Map.groupBy(changes.labelChanges, ([, change]) =>
      JSON.stringify([change.old, change.new].flatMap(({ typeId, role }) => [typeId, role])),
    )
    for (const [transition, labels] of byTransition)
      insertLabelChange.run(entryId, JSON.parse(transition), JSON.stringify(labels.map(([id]) => id)))
    applyEntry(workspace, entryId, 'new')
    return description
  })
}

/** Oldest first. */
export const listSignalLog = ({ db }: Workspace) =>
  db
    .prepare<[], SignalLogEntry>(
      'SELECT id, created_at AS createdAt, author, action, description FROM signal_entries ORDER BY id',
    )
    .all()

/** The entries that the next undo and the next redo apply to. */
export function findUndoTargets(workspace: Workspace): Partial<Record<'undo' | 'redo', SignalLogEntry>> {
  const [done, undone]: SignalLogEntry[][] = [[], []]
  for (const entry of listSignalLog(workspace)) {
    if (entry.action === 'undo') undone.push(...done.splice(-1))
    else if (entry.action === 'redo') done.push(...undone.splice(-1))
    else {
      done.push(entry)
      undone.length = 0
    }
  }
  return { undo: done.at(-1), redo: undone.at(-1) }
}

export function stepSignalHistory(workspace: Workspace, action: 'undo' | 'redo'): void {
  runTransaction(workspace, () => {
    const target = findUndoTargets(workspace)[action]
    if (!target) return
    appendEntry(workspace, { action, description: target.description, target_id: target.id })
    applyEntry(workspace, target.id, action === 'undo' ? 'old' : 'new')
  })
}
