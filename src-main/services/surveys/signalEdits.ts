// The analyst's edits of a survey's signals. Each is committed before it returns.
import type { MemberDestination } from '../../../src-preload/contract/surveys.ts'
import type { LabelRole } from '../../../src-preload/contract/types/surveys.ts'
import { formatCountedNoun } from '../../../src-preload/shared/signalText.ts'
import { InputError } from '../../common/errors.ts'
import { CLUTTER_ID } from '../../methods/surveys/types.ts'
import type { Context } from '../../queries/context.ts'
import { getSignal, type SignalKey } from '../../queries/surveys/members.ts'
import type { SignalEdit } from '../../store/surveys/signalLog.ts'
import { readSignalArray, setSignalType, type StoredSignal } from '../../store/surveys/signals.ts'
import { findTypeByName } from '../../store/surveys/signalTypes.ts'
import { getSurvey } from '../../store/surveys/surveys.ts'
import type { Workspace, WriteContext } from '../../store/types.ts'
import { refreshSurvey } from './refresh.ts'
import { applyEdit, assertValidTypeName, mergeInto, renameInEdit, splitOff } from './typeEdits.ts'

/** Labels the signal's unlabelled members with `typeId`, so that they stay together. */
function labelMembers(workspace: Workspace, edit: SignalEdit, signal: StoredSignal, typeId: number): void {
  const memberIds = readSignalArray(workspace, signal, 'memberIds')
  const doubtfulIds = new Set(memberIds.subarray(memberIds.length - signal.doubtfulCount))
  const unlabelled = edit.ensureLabels(memberIds).filter((label) => label.typeId === null)
  const getRole = ({ burstId }: { burstId: number }): LabelRole =>
    doubtfulIds.has(burstId) && typeId !== CLUTTER_ID ? 'doubtful' : 'member'
  for (const [role, labels] of Map.groupBy(unlabelled, getRole)) edit.setLabels(labels, typeId, role)
}

/** The signal's type. An untaught group gets one, with all its members, at its first edit. */
function ensureType(workspace: Workspace, edit: SignalEdit, signal: StoredSignal): number {
  if (signal.typeId !== null) return signal.typeId
  const typeId = edit.createType({ kind: 'group' })
  labelMembers(workspace, edit, signal, typeId)
  setSignalType(workspace, signal, typeId)
  return typeId
}

const resolveTargetType = (workspace: Workspace, edit: SignalEdit, key: SignalKey) =>
  key.number === CLUTTER_ID ? CLUTTER_ID : ensureType(workspace, edit, getSignal(workspace, key))

/** An edit of a whole signal must see its members as the earlier edits left them. */
async function editSignal(
  context: Context,
  key: SignalKey,
  edit: (changes: SignalEdit, signal: StoredSignal) => string,
) {
  await refreshSurvey(context, key.surveyId)
  applyEdit(context, (changes) => {
    const signal = getSignal(context.workspace, key)
    if (signal.kind === 'clutter')
      throw new InputError('Clutter is not one signal. Select the bursts that are, and move them.')
    return edit(changes, signal)
  })
  await refreshSurvey(context, key.surveyId)
}

function mergeSignal(
  workspace: Workspace,
  edit: SignalEdit,
  signal: StoredSignal,
  targetTypeId: number,
): void {
  labelMembers(workspace, edit, signal, targetTypeId)
  if (signal.typeId !== null) mergeInto(workspace, edit, signal.typeId, targetTypeId)
}

export const nameSignal = (context: Context, { name, ...key }: SignalKey & { name: string }) =>
  editSignal(context, key, (edit, signal) => {
    const { workspace } = context
    if (signal.kind === 'named' && signal.typeId !== null)
      return renameInEdit(workspace, edit, signal.typeId, name)
    assertValidTypeName(name)
    const existing = findTypeByName(workspace, name, getSurvey(workspace, key.surveyId).runId)
    const subject = `${signal.name} (${formatCountedNoun(signal.burstCount, 'burst')})`
    if (existing) {
      mergeSignal(workspace, edit, signal, existing.id)
      return `Add ${subject} to "${existing.name}"`
    }
    const typeId = signal.typeId ?? edit.createType({ kind: 'group' })
    labelMembers(workspace, edit, signal, typeId)
    edit.updateType(typeId, { kind: 'named', name })
    return `Name ${subject} "${name}"`
  })

export const annotateSignal = (context: Context, { notes, ...key }: SignalKey & { notes: string }) =>
  editSignal(context, key, (edit, signal) => {
    if (notes !== signal.notes) edit.updateType(ensureType(context.workspace, edit, signal), { notes })
    return `Edit the notes of "${signal.name}"`
  })

export const mergeSignals = (
  context: Context,
  { targetNumber, ...key }: SignalKey & { targetNumber: number },
) =>
  editSignal(context, key, (edit, signal) => {
    const { workspace } = context
    if (targetNumber === key.number) throw new InputError(`"${signal.name}" cannot be merged with itself.`)
    if (targetNumber === CLUTTER_ID) {
      mergeSignal(workspace, edit, signal, CLUTTER_ID)
      return `Mark "${signal.name}" as clutter`
    }
    const other = getSignal(workspace, { ...key, number: targetNumber })
    // A name is never lost to an untaught group.
    const [source, target] =
      signal.kind === 'named' && other.kind === 'group' ? [other, signal] : [signal, other]
    mergeSignal(workspace, edit, source, ensureType(workspace, edit, target))
    return `Merge "${source.name}" into "${target.name}"`
  })

export const splitSignal = (context: Context, key: SignalKey) =>
  editSignal(context, key, (edit, signal) => {
    const { workspace } = context
    const typeId = signal.typeId ?? edit.createType({ kind: 'group' })
    labelMembers(workspace, edit, signal, typeId)
    const labels = edit.ensureLabels(readSignalArray(workspace, signal, 'memberIds'))
    return splitOff(edit, signal.name, labels, { kind: 'group' })
  })

function resolveDestination(
  workspace: Workspace,
  edit: SignalEdit,
  signal: StoredSignal,
  destination: MemberDestination,
) {
  const { surveyId } = signal
  if (destination === 'own') return { typeId: ensureType(workspace, edit, signal), name: `"${signal.name}"` }
  // The members that stay are labelled too, or they would follow the moved ones that they resemble.
  ensureType(workspace, edit, signal)
  if (destination === 'clutter') return { typeId: CLUTTER_ID, name: 'clutter' }
  if (destination === 'newGroup') return { typeId: edit.createType({ kind: 'group' }), name: 'a new group' }
  if ('number' in destination) {
    const key = { surveyId, number: destination.number }
    return { typeId: resolveTargetType(workspace, edit, key), name: `"${getSignal(workspace, key).name}"` }
  }
  const { name } = destination
  assertValidTypeName(name)
  const existing = findTypeByName(workspace, name, getSurvey(workspace, surveyId).runId)
  return { typeId: existing?.id ?? edit.createType({ kind: 'named', name }), name: `"${name}"` }
}

/** Does not wait for the survey to be grouped again, so that triage keeps up with the keyboard. */
export function moveMembers(
  context: WriteContext,
  { burstIds, destination, ...key }: SignalKey & { burstIds: number[]; destination: MemberDestination },
): void {
  const { workspace } = context
  applyEdit(context, (edit) => {
    const signal = getSignal(workspace, key)
    const { typeId, name } = resolveDestination(workspace, edit, signal, destination)
    const labels = edit.ensureLabels(burstIds)
    if (labels.length < new Set(burstIds).size)
      throw new InputError('A selected burst has been redrawn or removed. Select it again.')
    edit.setLabels(labels, typeId, 'confirmed')
    const subject = labels.length === 1 ? labels[0].origin : formatCountedNoun(labels.length, 'burst')
    return destination === 'own'
      ? `Confirm ${subject} as ${name}`
      : `Move ${subject} from "${signal.name}" to ${name}`
  })
}
