/** Points of the class-wise sweep over δ. ROC is `tpr` against `fpr`; OSCR is `ccr` against `fpr`. */
export interface Curves {
  fpr: number[]
  tpr: number[]
  ccr: number[]
}

export interface Metrics {
  /** Closed-set accuracy on known frames. */
  accuracy: number
  /** The next three are null when there are no unknown frames. */
  auroc: number | null
  oscr: number | null
  tnr: number | null
  tpr: number
  /** Accepted and correctly classified, as a share of known frames. */
  ccr: number
  /** Macro averages over the known classes and "unknown". */
  precision: number
  recall: number
  f1: number
}

export const PROTOCOLS = ['held-out', 'paper-a', 'paper-b'] as const

export type Protocol = (typeof PROTOCOLS)[number]

/** Which frames an experiment uses, and for what. Classes in neither list are left out. */
export interface ExperimentSpec {
  known: string[]
  unknown: string[]
  /** Inclusive, in dB; null takes every frame. */
  snr: [number, number] | null
  protocol: Protocol
  /** The shares of each known class held for thresholds and for the test; the rest is for training. */
  calibrationShare: number
  testShare: number
  /** The share of each known class's frames to train on, for few-shot work; null takes all that the split leaves. */
  trainingFraction: number | null
  /** δ: the share of known frames that the thresholds should accept. */
  acceptance: number
  seed: number
}

export const VERDICTS = ['known', 'unknown', 'noise', 'undecidable'] as const
export type Verdict = (typeof VERDICTS)[number]

/** All that is needed to turn a score into a verdict at any δ. */
export interface Calibration {
  /** `conformal` guarantees δ on fresh frames; `quantile` is the first paper's rule. */
  rule: 'conformal' | 'quantile'
  /** For each known class, the raw scores of its calibration frames, ascending. */
  scores: Float32Array[]
}

/** A model's outputs for N frames and C known classes. */
export interface Scores {
  /** The nearest known class, whatever the verdict. */
  predicted: Int32Array
  /** The method's own score for the predicted class; higher is more known. */
  raw: Float32Array
  /** `raw` on a scale from 0 to 1 that is comparable across classes. */
  calibrated: Float32Array
  /** An index into CONDITIONS. */
  condition: Uint8Array
  /** N × C: each frame scored as each class, NaN where that is too costly. Only a run's test frames have these. */
  classScores?: Float32Array
}

/** In a column of true classes, −1 − u stands for unknown class u, and 0 to C − 1 for the known classes. */
export type Truth = Int32Array
