import type {
  BurstReference,
  InspectedBurst,
  InspectedSegment,
} from '../../../src-preload/contract/types/inspector.ts'

/** A burst with what has been loaded of it so far. */
export interface InspectorEntry {
  reference: BurstReference
  burst?: InspectedBurst
  segment: number
  result?: InspectedSegment
  error?: string
}
