import type { Verdict } from './evaluation.ts'
import type { Label } from './labels.ts'

/** The points to draw, in columnar form. */
export interface MapView {
  /** Of all frames on the map, drawn or not. */
  frameCount: number
  frames: Int32Array
  /** [x, y] pairs from 0 to 1. */
  coordinates: Float32Array
  /** Indices into VERDICTS. */
  verdicts: Uint8Array
  /** Indices into `classes`, or −1: the true class if it was asked for, or else the label, or else the accepted class. */
  classIndices: Int32Array
  classes: string[]
}

export interface FramePrediction {
  verdict: Verdict
  /** The nearest known class, whatever the verdict. */
  nearest: string
  score: number
}

export interface FrameRow {
  /** A frame's index, or a burst's number. */
  frame: number
  samples: Float32Array
  /** Null for a frame of a dataset. */
  burst: { recordingId: number; number: number } | null
  snr: number | null
  /** Null where the dataset has none, or it was not asked for. */
  trueClass: string | null
  /** The analyst's. */
  label: Label | null
  /** One for each scoring; null where it does not cover the frame. */
  answers: (FramePrediction | null)[]
}
