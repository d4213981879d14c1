import type { ItemSource, Label, LabelEntry } from '../../../src-preload/contract/types/labels.ts'
import { getScan } from '../../store/bursts/scans.ts'
import { getDataset } from '../../store/library/datasets.ts'
import { readLabelEntries } from '../../store/review/labelLog.ts'
import type { Workspace } from '../../store/types.ts'
import { filterIndices } from '../frames/results.ts'
import { memoizeById } from '../memoize.ts'

export const NO_LABEL = 0

const getLabelKey = (label: Label | null) => (label ? `${label.kind}:${label.name}` : '')

/** The current labels of a dataset's frames or a recording's bursts, computed by replaying the log. */
export class LabelState {
  /** For each frame, an index into `labels`. */
  readonly codes: Int32Array
  /** Every label ever given, in the order of first use, after null for "no label". */
  readonly labels: (Label | null)[] = [null]
  readonly counts: number[]
  readonly entries: LabelEntry[] = []
  /** The undo and redo stacks, oldest first. */
  readonly done: LabelEntry[] = []
  readonly undone: LabelEntry[] = []
  private readonly codeByKey = new Map([[getLabelKey(null), NO_LABEL]])

  constructor(frameCount: number) {
    this.codes = new Int32Array(frameCount)
    this.counts = [frameCount]
  }

  applyEntry(entry: LabelEntry): void {
    const { codes, counts, done, undone } = this
    for (const { from, to, frames } of entry.changes) {
      const code = this.internLabel(to)
      for (let index = 0; index < frames.length; index++) codes[frames[index]] = code
      counts[this.internLabel(from)] -= frames.length
      counts[code] += frames.length
    }
    this.entries.push(entry)
    if (entry.action === 'undo') undone.push(...done.splice(-1))
    else if (entry.action === 'redo') done.push(...undone.splice(-1))
    else {
      done.push(entry)
      undone.length = 0
    }
  }

  /** Undefined for a label that was never given. */
  getCode(label: Label | null): number | undefined {
    return this.codeByKey.get(getLabelKey(label))
  }

  findFramesByLabel(label: Label): Int32Array {
    const { codes } = this
    const code = this.getCode(label)
    return filterIndices(codes.length, (frame) => codes[frame] === code)
  }

  /** For each of `labels`, the notes that were given with it and that no later label has replaced, oldest first. */
  listNotesByLabel(): string[][] {
    const notes = this.labels.map(() => new Set<string>())
    const isReplaced = new Uint8Array(this.codes.length)
    // A rename carries its frames' notes along.
    for (const { action, note, changes } of this.done.toReversed()) {
      if (action !== 'label' && action !== 'clear') continue
      for (const { from, to, frames } of changes) {
        const replacesLabel = getLabelKey(from) !== getLabelKey(to)
        for (const frame of frames) {
          if (note && !isReplaced[frame]) notes[this.codes[frame]].add(note)
          if (replacesLabel) isReplaced[frame] = 1
        }
      }
    }
    return notes.map((labelNotes) => [...labelNotes].reverse())
  }

  /** The labels that some frame has now, in the order of first use. */
  listUsedLabels(): { label: Label; frames: number }[] {
    return this.labels.flatMap((label, code) =>
      label && this.counts[code] ? [{ label, frames: this.counts[code] }] : [],
    )
  }

  private internLabel(label: Label | null): number {
    const code = this.getCode(label)
    if (code !== undefined) return code
    this.codeByKey.set(getLabelKey(label), this.labels.length)
    this.counts.push(0)
    return this.labels.push(label) - 1
  }
}

/** Indexed by burst number. Not cached, because a recording's burst count can grow. */
export function getBurstLabelState(workspace: Workspace, recordingId: number): LabelState {
  const entries = readLabelEntries(workspace, { recordingId }, 0)
  const labelState = new LabelState(getScan(workspace, recordingId).lastNumber + 1)
  for (const entry of entries) labelState.applyEntry(entry)
  return labelState
}

const getCachedLabelState = memoizeById(
  4,
  (workspace, datasetId) => new LabelState(getDataset(workspace, datasetId).frameCount),
)

/** Up to date, also with what another process has added to the log. */
export function getLabelState(workspace: Workspace, datasetId: number): LabelState {
  const labelState = getCachedLabelState(workspace, datasetId)
  for (const entry of readLabelEntries(workspace, { datasetId }, labelState.entries.at(-1)?.id ?? 0))
    labelState.applyEntry(entry)
  return labelState
}

export const getItemLabelState = (workspace: Workspace, source: ItemSource) =>
  'datasetId' in source
    ? getLabelState(workspace, source.datasetId)
    : getBurstLabelState(workspace, source.recordingId)
