import type { Explanation } from './methods.ts'

/** A time-frequency bounding box around one transmission. */
export interface Box {
  sampleStart: number
  sampleCount: number
  lower: number
  upper: number
}

/** User-supplied values that replace measurements. */
export interface Overrides {
  centre?: number
  bandwidth?: number
  /** In symbols per sample. */
  symbolRate?: number
  snrDb?: number
}

export const SENSITIVITIES = ['low', 'normal', 'high'] as const

/** All that the analyst can change of a burst. */
export interface BurstShape {
  /** From 1, within its recording. */
  number: number
  box: Box
  overrides: Overrides
  deleted: boolean
}

export interface Burst extends BurstShape {
  /** As the detector gave it; null for a box that was drawn. */
  found: Box | null
}

/** A model's verdict on one burst. */
export type StoredVerdict = Omit<BurstVerdict, 'frames'>

export interface BurstVerdict {
  verdict: Explanation['verdict']
  /** The nearest known class, whatever the verdict. */
  label: string
  /** Calibrated on bursts, from 0 to 1; higher is more known. */
  score: number
  /** One sentence for the analyst. */
  reason: string
  /** How many of the burst's frames were predicted as each class, in descending order. */
  votes: { className: string; frames: number }[]
  /** With the overrides in place. */
  measurements: Measurements
  /** Where the burst lies outside what the model was trained for, and why a measurement is unavailable. */
  warnings: string[]
  /** At least one, prepared to the model's input contract and laid out as in a FrameSource. */
  frames: Float32Array
}

/** Null where a measurement is unavailable, such as the symbol rate of an analogue signal. */
export interface Measurements {
  centre: number
  bandwidth: number
  symbolRate: number | null
  /** Signal power over the noise power within the bandwidth. */
  snrDb: number | null
}

/** The fields of a verdict that a list shows. */
export type VerdictSummary = Pick<StoredVerdict, 'verdict' | 'label' | 'score'> & {
  snrDb: number | null
  warnings: number
}

/** The state of the work on one recording. */
export interface Scan {
  /** The run whose verdicts are shown; null until one is needed. */
  runId: number | null
  /** Null if it was never scanned to the end. */
  sensitivity: Sensitivity | null
  lastNumber: number
  revision: number
}

export type Sensitivity = (typeof SENSITIVITIES)[number]
