import type {
  OpenFile,
  Question,
  ReadOptions,
  RecordingInfo,
} from '../../src-preload/contract/types/formats.ts'
import { InputError } from '../common/errors.ts'
import type { FrameIndex } from '../common/frames.ts'
import type { FileBytes } from './io/bytes.ts'
import type { StoredSamples } from './recordings/storedSamples.ts'

const MAX_LISTED_CHOICES = 30

export const formatOptionFlag = (option: string) =>
  `--${option.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`

/** The file can be read in several ways. The window asks; the command line names the option. */
export class AmbiguousInput extends InputError {
  readonly reason: string
  readonly question: Question

  constructor(reason: string, question: Question) {
    const choices = question.choices
      .slice(0, MAX_LISTED_CHOICES)
      .map(({ value, label }) => (label.startsWith(value) ? label : `${value} (${label})`))
    super(
      `${reason} Choose with ${formatOptionFlag(question.option)}: ${choices.join('; ')}${question.choices.length > MAX_LISTED_CHOICES ? '; …' : '.'}`,
    )
    this.reason = reason
    this.question = question
  }
}

export interface ReadContext {
  options: ReadOptions
  /** A caller-owned directory that caches decompressed data, so that reopening is fast. */
  scratch: string
  /** Collects what was or could be chosen, for the mapping dialog. */
  questions: Question[]
  report(stage: string, fraction: number): void
}

/** Frames in a foreign file, read by range. Its `index.group` is −1 where the file gives no group. */
export interface DatasetReader extends OpenFile {
  kind: 'dataset'
  frameLength: number
  index: FrameIndex
  /** Laid out as in a FrameSource. */
  read(start: number, count: number): Float32Array
}

/** Where a recording comes from, for exports, which must describe its files and never replace them. */
export interface Origin {
  /** Every file that was opened to read it. */
  paths: string[]
  /** Unless the samples are decoded from text or an array. */
  stored?: StoredSamples
  sigmfMetadata?: FileBytes
  /** What is read has I and Q the other way round from what is stored. */
  swapped?: boolean
}

export interface RecordingReader extends RecordingInfo {
  origin: Origin
  /** Interleaved I, Q, with Q zero for real samples; shorter where the recording ends. */
  read(start: number, count: number): Float32Array
}

/** Readers hold no open file between reads, so there is nothing to close. */
export type Reader = DatasetReader | RecordingReader
