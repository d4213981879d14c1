import type { HitRate, ScoreDistribution } from './charts.ts'
import type { Curves, Metrics } from './evaluation.ts'

/** Frames of one true class on which the runs differ in one way. */
export interface Disagreement {
  /** In the first run's confusion matrix. */
  row: number
  /** The class that each run accepted them as, or null. */
  outcomes: (string | null)[]
  frames: number
}

/** All that the charts show of one run at one δ. */
export interface RunStatistics {
  runId: number
  scoringId: number
  /** Runs with one key are comparable. */
  testSetKey: string
  frameCount: number
  known: string[]
  unknown: string[]
  metrics: Metrics
  curves: Curves
  /** Of the raw score, one for each known class. */
  thresholds: number[]
  confusion: number[][]
  /** `accuracy` ignores the thresholds, `ccr` counts known frames accepted and right, `tnr` unknown ones rejected. */
  bySnr: Record<'accuracy' | 'ccr' | 'tnr', (HitRate & { snr: number })[]>
  byClass: Record<'ccr' | 'tnr', (HitRate & { className: string })[]>
}

export type ScoreHistogram = ScoreDistribution

export interface FrameSelection {
  datasetId: number
  /** The run's mistakes first. */
  frames: Int32Array
  /** Where these frames lie in each run's confusion matrix. */
  confusions: number[][][]
}
