import type { FileBytes } from '../io/bytes.ts'
import type { NumberType } from '../io/numbers.ts'

export interface SampleFormat {
  type: NumberType
  complex: boolean
  /** They alternate sample by sample. */
  channels: number
}

/** Samples from `sampleStart` to the next segment's are contiguous from the byte offset `position`. */
export interface Segment {
  sampleStart: number
  position: number
}

export interface StoredSamples {
  bytes: FileBytes
  format: SampleFormat
  segments: Segment[]
  samples: number
}
