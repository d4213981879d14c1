import type { ExperimentSpec, Metrics } from './evaluation.ts'
import type { Recipe, TrainResult } from './methods.ts'

/** An experiment on one of the workspace's datasets. */
export interface Experiment extends ExperimentSpec {
  datasetId: number
}

/** A finished model, with its provenance. */
export interface Run {
  id: number
  name: string
  createdAt: string
  origin: 'trained' | 'learned' | 'imported'
  parentId: number | null
  recipe: Recipe
  classes: string[]
  frameLength: number
  parameters: number
  modelHash: string
  /** The saved operating point, δ. */
  acceptance: number
  /** Null for an imported model. */
  experiment: Experiment | null
  /** On the test frames, at the experiment's δ in the store and in studies, and at `acceptance` in lists of runs. */
  metrics: Metrics | null
  testScoringId: number | null
  cost: Cost | null
}

/** What a run took, and on which device. */
export type Cost = Pick<TrainResult, 'counts' | 'seconds' | 'device'>

/** A run's predictions on its own `test` frames, or on a whole dataset that it was `applied` to. */
export interface Scoring {
  id: number
  runId: number
  /** Exactly one of these two is null. */
  datasetId: number | null
  recordingId: number | null
  kind: 'test' | 'applied'
  createdAt: string
  frameCount: number
}

/** The course of one stage of a training. */
export interface Curve {
  stage: string
  points: { step: number; loss: number | null; accuracy: number | null }[]
}

export interface TrainingPlan {
  name: string
  experiment: Experiment
  recipe: Recipe
  /** In a study, the name of its method there. */
  arm?: string | null
}

export interface Training extends Required<TrainingPlan> {
  id: number
  createdAt: string
  studyId: number | null
  /** `interrupted`: it was queued by a process that has since quit or crashed. */
  state: 'queued' | 'interrupted' | 'stopped' | 'failed' | 'finished'
  failure: string | null
  runId: number | null
  /** Queued by another window or command. */
  elsewhere: boolean
}

export interface Study {
  id: number
  name: string
  kind: string
  createdAt: string
  datasetId: number
  state: Training['state']
  finished: number
  total: number
}
