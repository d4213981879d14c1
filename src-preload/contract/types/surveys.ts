import type { Question } from './formats.ts'
import type { MatchExplanation, SignalParameters } from './signalTypes.ts'

/** A set of captures whose bursts are matched against the signal library and grouped. */
export interface Survey {
  id: number
  name: string
  createdAt: string
  notes: string
  baselineId: number | null
  /** δ for signal types. */
  acceptance: number
  /** Null for the model in use in the starter model's family. */
  runId: number | null
}

export type CaptureState = 'pending' | 'scanned' | 'failed' | 'ambiguous'

export interface SurveyCapture {
  id: number
  path: string
  state: CaptureState
  /** Why it is `failed` or `ambiguous`. */
  message: string | null
  recordingId: number | null
  sha256: string | null
  /** In milliseconds since 1970. */
  startTime: number | null
  timeSource: string | null
  sampleRate: number | null
  centerFrequency: number | null
  samples: number | null
  burstCount: number
  warnings: string[]
}

/** One question for all captures with the same extension that raise it. A question without choices takes a number. */
export interface FormatQuestion extends Pick<Question, 'option' | 'title' | 'choices'> {
  extension: string
  captureCount: number
  examplePath: string
}

/** What is measured over the bursts of one signal type or untaught group. */
export interface SignalStatistics extends SignalParameters {
  /** The median centre; null without a sample rate. */
  frequencyHz: number | null
  /** False if `frequencyHz` is an offset from an unknown centre frequency. */
  isRadioFrequency: boolean
  durationSeconds: number | null
  snrDb: number | null
  burstCount: number
  captureCount: number
  doubtfulCount: number
  /** In milliseconds since 1970. */
  firstSeen: number
  lastSeen: number
  /** The id of its most typical burst. */
  medoidId: number
}

export type SignalStatus = 'known' | 'new' | 'clutter'
export type BaselineChange = 'appeared' | 'gone' | 'changed' | 'same'

/** One row of a survey. */
export interface Signal extends SignalStatistics {
  /** The baseline's id, if the signal is gone. */
  surveyId: number
  /** From 1 within its survey, and stable while its members are. Clutter is 0. */
  number: number
  /** Null for a group that the analyst has not edited. */
  typeId: number | null
  status: SignalStatus
  name: string
  notes: string
  /** Null without a baseline. */
  change: BaselineChange | null
  /** How a changed signal differs from the baseline's. */
  differences: string[]
}

export interface SurveyOverview {
  survey: Survey
  sources: string[]
  captureCounts: Record<CaptureState, number>
  /** How many captures take their time from each source. */
  timeSources: { source: string; captureCount: number }[]
  questions: FormatQuestion[]
  signals: Signal[]
}

/** A signal's bursts, thinned for a chart. */
export interface SignalActivity {
  number: number
  /** `time` is in milliseconds since 1970. `frequencyHz` is an offset unless `isRadioFrequency`. */
  points: { burstId: number; time: number; frequencyHz: number; isRadioFrequency: boolean }[]
}

/**
 * How a burst got its label: `confirmed` by itself, or with its whole group as a `member`. A `doubtful` one fitted
 * that group poorly, and is no example until it is confirmed.
 */
export type LabelRole = 'confirmed' | 'member' | 'doubtful'

export interface SurveyBurst {
  id: number
  recordingId: number
  number: number
  captureName: string
  time: number
  frequencyHz: number | null
  isRadioFrequency: boolean
  durationSeconds: number | null
  snrDb: number | null
}

export interface SignalMember extends SurveyBurst {
  score: number
  isDoubtful: boolean
  isConfirmed: boolean
}

export interface MemberExplanation extends Pick<MatchExplanation, 'parameters' | 'reason'> {
  timeSource: string | null
  /** `burst` is null for an example that was imported, or whose capture was removed. */
  examples: { score: number; origin: string; burst: SurveyBurst | null }[]
  /** The nearest type of the library other than its own. */
  nearestOtherType: { name: string; score: number } | null
}

export interface LibraryType {
  id: number
  name: string
  notes: string
  /** Null once every example has been moved out. */
  parameters: SignalParameters | null
  labelCount: number
  examples: { origin: string; burst: SurveyBurst | null }[]
  sightings: (Pick<
    Signal,
    'surveyId' | 'number' | 'burstCount' | 'captureCount' | 'firstSeen' | 'lastSeen' | 'frequencyHz'
  > & { surveyName: string; isRadioFrequency: boolean })[]
}

export interface SignalLogEntry {
  id: number
  createdAt: string
  author: string
  action: 'edit' | 'undo' | 'redo'
  description: string
}

/** The descriptions of the edits that undo and redo would apply to. */
export interface SignalHistory {
  undo: string | null
  redo: string | null
}
