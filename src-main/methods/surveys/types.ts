import type { SignalType, Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import type { LabelRole, SignalStatistics, SurveyBurst } from '../../../src-preload/contract/types/surveys.ts'

/** Clutter has this id as a signal type, and this number in every survey. */
export const CLUTTER_ID = 0

/** A member is doubtful if it fits worse than this fraction of a type's own bursts do. */
export const DOUBTFUL_SCORE = 0.1

/** The values for each point in `SignalSummary.activity`: burst id, time, frequency, is radio frequency. */
export const ACTIVITY_STRIDE = 4

export interface MeasuredBurst extends Omit<SurveyBurst, 'id' | 'recordingId' | 'number' | 'captureName'> {
  signature: Signature
}

export interface BurstRecord extends MeasuredBurst {
  id: number
  recordingId: number
  number: number
  /** The analyst's label. */
  typeId: number | null
  role: LabelRole | null
}

export interface SummaryRequest {
  bursts: BurstRecord[]
  types: (SignalType & { id: number })[]
  acceptance: number
  /** The signals of the last summary, whose numbers carry over. */
  previous: { number: number; memberIds: Int32Array }[]
  baseline: { number: number; typeId: number | null; isNamed: boolean; examples: Signature[] }[]
}

export interface SignalSummary extends SignalStatistics {
  number: number
  typeId: number | null
  /** The same signal in the baseline. */
  baselineNumber: number | null
  exampleIds: Int32Array
  /** From the best fit to the doubtful ones. */
  memberIds: Int32Array
  memberScores: Float32Array
  activity: Float64Array
}
