import type { FrameFile, FrameIndex } from '../../common/frames.ts'

/** The source of the training examples. */
export interface TeachingSource {
  name: string
  frames: FrameFile
  index: FrameIndex
  /** The labelled frames of each class to teach. */
  classes: Map<string, Int32Array>
  /** Old and new names of the parent's classes that the analyst has renamed. */
  renames?: [string, string][]
  /** Frames without a label, on which to see what else changes. */
  unlabelled: number[]
}
