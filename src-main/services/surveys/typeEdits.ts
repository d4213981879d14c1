// Edits of the signal library.
import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import { findUnusedName } from '../../../src-preload/shared/names.ts'
import { formatCountedNoun } from '../../../src-preload/shared/signalText.ts'
import { InputError } from '../../common/errors.ts'
import { splitSignatures } from '../../methods/signalTypes/grouping.ts'
import { isCurrentSignature } from '../../methods/signalTypes/signature.ts'
import { CLUTTER_ID } from '../../methods/surveys/types.ts'
import { commitSignalEdit, stepSignalHistory, type SignalEdit } from '../../store/surveys/signalLog.ts'
import * as store from '../../store/surveys/signalTypes.ts'
import type { Workspace, WriteContext } from '../../store/types.ts'

export function applyEdit(
  { workspace, changed }: WriteContext,
  edit: (changes: SignalEdit) => string,
  author?: string,
) {
  const description = commitSignalEdit(workspace, edit, author)
  changed('signalTypes')
  return description
}

export function stepHistory({ workspace, changed }: WriteContext, action: 'undo' | 'redo'): void {
  stepSignalHistory(workspace, action)
  changed('signalTypes')
}

export function assertValidTypeName(name: string): void {
  if (/^(clutter|group \d+)$/i.test(name))
    throw new InputError(`"${name}" is reserved for untaught signals. Choose another name.`)
}

export function renameInEdit(workspace: Workspace, edit: SignalEdit, typeId: number, name: string): string {
  const type = store.getSignalType(workspace, typeId)
  assertValidTypeName(name)
  const namesake = store.findTypeByName(workspace, name, type.runId)
  if (namesake && namesake.id !== typeId)
    throw new InputError(`The library already has a type named "${namesake.name}". To join them, use Merge.`)
  if (name !== type.name) edit.updateType(typeId, { name })
  return `Rename "${type.name}" to "${name}"`
}

/** The target gains the labels and the notes of the source, which is deleted. */
export function mergeInto(workspace: Workspace, edit: SignalEdit, sourceId: number, targetId: number): void {
  const { notes } = store.getSignalType(workspace, sourceId)
  edit.setLabels(store.listLabels(workspace, sourceId), targetId)
  edit.updateType(sourceId, { kind: 'deleted' })
  if (notes && targetId !== CLUTTER_ID)
    edit.updateType(targetId, { notes: [edit.getType(targetId).notes, notes].filter(Boolean).join('\n') })
}

/** Moves the smaller part of `labels` to a new type. Returns the edit's description. */
export function splitOff(
  edit: SignalEdit,
  name: string,
  allLabels: (store.StoredLabel & { signature: Signature })[],
  newType: Parameters<SignalEdit['createType']>[0],
): string {
  const labels = allLabels.filter(({ signature }) => isCurrentSignature(signature))
  const isMoved = labels.length > 1 ? splitSignatures(labels.map(({ signature }) => signature)) : []
  const moved = labels.filter((_, index) => isMoved[index])
  if (moved.length === 0)
    throw new InputError(
      `The bursts of "${name}" do not fall into two parts. Select some and move them instead.`,
    )
  edit.setLabels(moved, edit.createType(newType), 'member')
  return `Split ${formatCountedNoun(moved.length, 'burst')} from "${name}"`
}

function editNamedType(
  context: WriteContext,
  typeId: number,
  edit: (changes: SignalEdit, type: store.StoredType) => string,
) {
  applyEdit(context, (changes) => edit(changes, getNamedType(context.workspace, typeId)))
}

function getNamedType(workspace: Workspace, typeId: number): store.StoredType {
  const type = store.getSignalType(workspace, typeId)
  if (type.kind !== 'named') throw new InputError(`Signal type ${typeId} is not in the library.`)
  return type
}

export const renameType = (context: WriteContext, { typeId, name }: { typeId: number; name: string }) =>
  editNamedType(context, typeId, (edit) => renameInEdit(context.workspace, edit, typeId, name))

export const annotateType = (context: WriteContext, { typeId, notes }: { typeId: number; notes: string }) =>
  editNamedType(context, typeId, (edit, type) => {
    if (notes !== type.notes) edit.updateType(typeId, { notes })
    return `Edit the notes of "${type.name}"`
  })

export const mergeTypes = (
  context: WriteContext,
  { typeId, targetId }: { typeId: number; targetId: number },
) =>
  editNamedType(context, typeId, (edit, { name }) => {
    if (typeId === targetId) throw new InputError(`"${name}" cannot be merged with itself.`)
    const target = getNamedType(context.workspace, targetId)
    mergeInto(context.workspace, edit, typeId, targetId)
    return `Merge "${name}" into "${target.name}"`
  })

export const splitType = (context: WriteContext, { typeId }: { typeId: number }) =>
  editNamedType(context, typeId, (edit, { name }) =>
    splitOff(edit, name, store.listLabels(context.workspace, typeId), {
      kind: 'named',
      name: findUnusedName(name, store.listNamedTypes(context.workspace)),
    }),
  )

/** Its bursts go back to untaught groups. */
export const deleteType = (context: WriteContext, { typeId }: { typeId: number }) =>
  editNamedType(context, typeId, (edit, { name }) => {
    edit.setLabels(store.listLabels(context.workspace, typeId), null)
    edit.updateType(typeId, { kind: 'deleted' })
    return `Delete "${name}"`
  })
