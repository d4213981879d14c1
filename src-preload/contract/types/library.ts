import type { Finding, ReadOptions, RecordingInfo } from './formats.ts'

export type RecordingMetadata = Pick<
  RecordingInfo,
  | 'format'
  | 'datatype'
  | 'complex'
  | 'samples'
  | 'sampleRate'
  | 'captures'
  | 'startTime'
  | 'annotations'
  | 'warnings'
>

export interface Dataset {
  id: number
  name: string
  createdAt: string
  frameCount: number
  frameLength: number
  /** SHA-256 of the frames. */
  hash: string
  classes: string[]
  /** The files or the generator settings that it came from, for people. */
  origin: string
  /** What the audit found: the caveats of every result from this dataset. */
  findings: Finding[]
}

/** A file of samples, which lies outside the workspace unless Wavesift generated it, and how to read it. */
export interface Recording {
  id: number
  name: string
  createdAt: string
  path: string
  fingerprint: string
  format: string
  samples: number
  sampleRate: number | null
  centerFrequency: number | null
  options: ReadOptions
}
