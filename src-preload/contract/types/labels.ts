/** One change of a log entry: its author, time, frame count, and old and new label. */
export interface LogLine extends Omit<LabelEntry, 'id' | 'changes'> {
  entryId: number
  from: Label | null
  to: Label | null
  frames: number
  firstFrame: number
}

/** What an analyst says of a frame. Whether a class is new or known depends on the run that is asked. */
export interface Label {
  kind: 'class' | 'noise' | 'unsure'
  /** Empty unless the kind is `class`. */
  name: string
}

export interface LabelChange {
  /** Null is no label. */
  from: Label | null
  to: Label | null
  /** Ascending. In a recording's log these are the numbers of bursts. */
  frames: Int32Array
}

/** One action by one person, which is also one step of undo. */
export interface LabelEntry {
  id: number
  createdAt: string
  author: string
  action: 'label' | 'clear' | 'rename' | 'merge' | 'undo' | 'redo'
  /** The entry that an undo or a redo is about. */
  targetId: number | null
  note: string
  changes: LabelChange[]
}

/** The items that a review or a label log is about: a dataset's frames, or a recording's bursts. */
export type ItemSource = { datasetId: number } | { recordingId: number }
