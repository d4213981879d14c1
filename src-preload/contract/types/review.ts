import type { Verdict } from './evaluation.ts'
import type { Label, LogLine } from './labels.ts'
import type { LearnRequest } from './methods.ts'
import type { Run, Scoring } from './runs.ts'

export interface LineageEntry {
  run: Run
  /** 0 for the run that the family started from. */
  generation: number
  learning: Learning | null
  /** Its latest adoption. */
  adoption: Adoption | null
  /** True of one run in a family: the one adopted last, or else the first. */
  inUse: boolean
}

export interface Adoption {
  runId: number
  createdAt: string
  author: string
}

/** Of `frames` held-out frames, how many the parent and the child classified correctly. */
export interface LearningMetric {
  measure:
    | 'oldAccuracy'
    | 'oldAcceptedAndRight'
    | 'acceptedKeepTheirClass'
    | 'newRecall'
    | 'unknownRejected'
    | 'unlabelledRejected'
  /** For the measures that are taken class by class. */
  className: string | null
  frames: number
  parentHits: number
  childHits: number
}

/** How a child run was taught. */
export interface Learning {
  mode: LearnRequest['mode']
  /** The name of the dataset or file that the training examples came from. */
  source: string
  author: string
  seconds: number
  lessons: { className: string; frames: number }[]
  figures: LearningMetric[]
  /** The new classes that have no recall among `figures`. */
  unmeasured: { className: string; reason: string }[]
}

export interface Majority {
  name: string
  share: number
}

export interface ClusterSummary {
  frames: number
  /** The known class that most members lie nearest to. */
  nearest: Majority | null
  /** The commonest true class; null unless it was asked for. */
  truth: Majority | null
}

/** What a review holds, whatever the labels. In a review of bursts, every count is of bursts. */
export interface ReviewOverview {
  verdicts: Record<Verdict, number>
  accepted: { className: string; frames: number }[]
  clusters: ClusterSummary[]
  /** How many labelled frames a new class needs to be taught. */
  minExampleCount: number
}

/** How far the labelling of a review has come. */
export interface ReviewProgress {
  unlabelledRejects: number
  /** For each cluster, how many members have a label, and the commonest one. */
  clusters: { labelled: number; label: Label | null }[]
  /** Over the whole dataset or recording. */
  labels: { label: Label; frames: number }[]
  /** The newest entry of the log, and what undo and redo would act on. Empty where there is none. */
  latest: LogLine[]
  undo: LogLine[]
  redo: LogLine[]
}

/** The rejects of a scoring at one δ, in clusters. */
export interface Review extends Pick<Scoring, 'runId' | 'datasetId' | 'recordingId' | 'kind'> {
  id: number
  scoringId: number
  acceptance: number
}
