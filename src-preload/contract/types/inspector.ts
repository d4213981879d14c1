import type { Box } from './bursts.ts'
import type { Demodulation, DemodulationOverrides } from './demodulation.ts'
import type { RecordingMetadata } from './library.ts'

export interface BurstReference {
  recordingId: number
  number: number
}

export const AUDIO_MODES = ['AM', 'FM', 'USB', 'LSB'] as const
export type AudioMode = (typeof AUDIO_MODES)[number]

/** Statistics from evenly spread parts of a burst. */
export interface BurstOverview {
  /** Near the maximum of the envelope; full scale is 1. */
  peakAmplitude: number
  /** In dB below its peak, in even steps from `lower` to `upper`. */
  spectrum: { lower: number; upper: number; db: Float32Array }
}

export interface InspectedBurst extends BurstReference, BurstOverview {
  recordingName: string
  tuning: Pick<RecordingMetadata, 'samples' | 'complex' | 'sampleRate' | 'captures'>
  box: Box
  /** The frequency that phase and I/Q refer to. */
  centre: number
  /** A long burst is demodulated one segment at a time. */
  segments: Box[]
}

export interface InspectedSegment extends Demodulation {
  overrides: DemodulationOverrides
}

/** Each trace holds a minimum and a maximum for each point. NaN where there is no value. */
export interface Traces {
  /** The sample at the first point, and the samples from one point to the next. */
  start: number
  step: number
  /** Whether only a part of each point's samples was read. */
  isSubsampled: boolean
  amplitude: Float32Array
  /** In cycles per sample from the recording's centre. */
  frequency: Float32Array
  /** In degrees. */
  phase: Float32Array
  i: Float32Array
  q: Float32Array
}

export interface AudioClip {
  sampleRate: number
  samples: Float32Array
  /** Whether the burst is longer than the clip. */
  isTruncated: boolean
}
