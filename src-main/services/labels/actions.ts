import type {
  ItemSource,
  Label,
  LabelChange,
  LabelEntry,
} from '../../../src-preload/contract/types/labels.ts'
import { isReservedClassName } from '../../../src-preload/shared/labelText.ts'
import { InputError } from '../../common/errors.ts'
import type { Context } from '../../queries/context.ts'
import { checkFrameIndices, filterIndices } from '../../queries/frames/results.ts'
import { getItemLabelState, NO_LABEL, type LabelState } from '../../queries/labels/labelState.ts'
import { createBurstFinder } from '../../store/bursts/bursts.ts'
import { clearStaleLabels } from '../../store/bursts/staleLabels.ts'
import { getDataset } from '../../store/library/datasets.ts'
import { appendEntry } from '../../store/review/labelLog.ts'
import { getAnalystName } from '../../store/settings.ts'
import { runTransaction } from '../../store/workspace.ts'

type Draft = Pick<LabelEntry, 'action' | 'changes'> & Partial<Pick<LabelEntry, 'note' | 'targetId'>>

/** Appends the entry that `draft` builds from the current labels, unless it is empty. Returns whether it did. */
function appendLabelEntry(
  { workspace, changed }: Context,
  owner: ItemSource,
  draft: (labelState: LabelState) => Draft | undefined,
): boolean {
  const recorded = runTransaction(workspace, () => {
    const entry = draft(getItemLabelState(workspace, owner))
    if (!entry?.changes.length) return false
    appendEntry(workspace, owner, { author: getAnalystName(workspace), note: '', targetId: null, ...entry })
    return true
  })
  changed('labels')
  return recorded
}

/** Groups the frames by their current label. The mask sorts them and removes duplicates. */
function buildLabelChanges(
  labelState: LabelState,
  frames: Int32Array,
  to: Label | null,
  shouldChange: (code: number) => boolean,
) {
  const { codes, labels } = labelState
  const marked = new Uint8Array(codes.length)
  const present = new Uint8Array(labels.length)
  for (let index = 0; index < frames.length; index++)
    marked[frames[index]] = present[codes[frames[index]]] = 1
  return labels.flatMap((from, code): LabelChange[] => {
    if (!present[code] || !shouldChange(code)) return []
    return [
      {
        from,
        to,
        frames: filterIndices(codes.length, (frame) => marked[frame] === 1 && codes[frame] === code),
      },
    ]
  })
}

function checkClassName(name: string): void {
  if (isReservedClassName(name))
    throw new InputError(`A class cannot be named "${name}": Noise and Unsure are labels of their own.`)
}

interface LabelOptions {
  /** Null clears the labels. */
  label: Label | null
  note?: string
  /** Leaves those that have a label as they are. */
  keepExisting?: boolean
}

const createLabelDraft =
  (items: Int32Array, { label, note = '', keepExisting }: LabelOptions) =>
  (labelState: LabelState): Draft => {
    if (label?.kind === 'class') checkClassName(label.name)
    const newCode = labelState.getCode(label)
    // An unchanged label is logged only if it has a note.
    const shouldChange = (code: number) =>
      (code !== newCode || note !== '') && (!keepExisting || code === NO_LABEL)
    return {
      action: label ? 'label' : 'clear',
      note,
      changes: buildLabelChanges(labelState, items, label, shouldChange),
    }
  }

export function labelFrames(
  context: Context,
  { datasetId, frames, ...options }: LabelOptions & { datasetId: number; frames: Int32Array },
): void {
  checkFrameIndices(frames, getDataset(context.workspace, datasetId).frameCount)
  appendLabelEntry(context, { datasetId }, createLabelDraft(frames, options))
}

export function labelBursts(
  context: Context,
  { recordingId, numbers, ...options }: LabelOptions & { recordingId: number; numbers: number[] },
): boolean {
  const findBurst = createBurstFinder(context.workspace, recordingId)
  const missing = numbers.find((number) => !findBurst(number))
  if (missing !== undefined) throw new InputError(`The recording has no burst ${missing}.`)
  const draft = createLabelDraft(Int32Array.from(numbers), options)
  return appendLabelEntry(context, { recordingId }, (labelState) => {
    if (!options.keepExisting) clearStaleLabels(context.workspace, recordingId, numbers)
    return draft(labelState)
  })
}

/** Renaming a class to a name that is in use merges the two. */
export function renameClass(
  context: Context,
  { from, to, ...source }: ItemSource & { from: string; to: string },
) {
  checkClassName(to)
  const [old, next] = [from, to].map((name): Label => ({ kind: 'class', name }))
  appendLabelEntry(context, source, (labelState) => {
    const frames = labelState.findFramesByLabel(old)
    if (frames.length === 0) throw new InputError(`No frame is labelled "${from}".`)
    if (from === to) return undefined
    const merges = labelState.findFramesByLabel(next).length > 0
    return { action: merges ? 'merge' : 'rename', changes: [{ from: old, to: next, frames }] }
  })
}

export function undoLabelAction(context: Context, owner: ItemSource): void {
  appendLabelEntry(context, owner, (labelState) => {
    const last = labelState.done.at(-1)
    const changes = last?.changes.map(({ from, to, frames }) => ({ from: to, to: from, frames }))
    return changes && { action: 'undo', targetId: last?.id, changes }
  })
}

export function redoLabelAction(context: Context, owner: ItemSource): void {
  appendLabelEntry(context, owner, (labelState) => {
    const last = labelState.undone.at(-1)
    return last && { action: 'redo', targetId: last.id, changes: last.changes }
  })
}
