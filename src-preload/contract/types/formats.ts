export interface OpenFile {
  /** For people, such as "NumPy archive". */
  format: string
  warnings: string[]
}

/** A segment of a recording with one centre frequency. Frames must not span two. */
export interface Capture {
  sampleStart: number
  centerFrequency: number | null
  /** RFC 3339, kept as text because Date drops digits. */
  datetime: string | null
}

export interface Annotation {
  sampleStart: number
  sampleCount: number
  /** False where the file gives no count, so that the annotation runs to the end of its capture. */
  counted: boolean
  /** Null for the full band. */
  edgesHz: [number, number] | null
  label: string | null
  /** The edges in cycles per sample, from an export of a recording with no known rate. */
  normalizedEdges?: [number, number]
  /** True if `label` is a model's verdict, as Wavesift exported it. */
  isPrediction?: boolean
  /** Set if `label` is an analyst's label on one burst, as Wavesift exported it. */
  analyst?: { author: string; note: string }
}

/** When a recording's first sample was taken. */
export interface StartTime {
  /** ISO 8601. It ends in Z if it is UTC, and has no zone if it is the recorder's local time or the zone is not stated. */
  time: string
  source: 'metadata' | 'file name'
}

/** One channel of a recording, read in place. Positions count from the file's first sample. */
export interface RecordingInfo extends OpenFile {
  kind: 'recording'
  datatype: string
  /** False for real samples, such as audio. */
  complex: boolean
  samples: number
  channels: number
  sampleRate: number | null
  /** At least one, ascending, the first at sample 0. */
  captures: Capture[]
  startTime?: StartTime
  annotations: Annotation[]
}

/** What a dataset holds, whether in a file or in the library. */
export interface DatasetContent {
  frames: number
  frameLength: number
  classes: string[]
  classCounts: number[]
  snrs: number[]
  /** Counts by class and SNR: see Cells. */
  grid: { snrs: number[]; binWidth: number; counts: Int32Array }
  /** The first values of the first frame, interleaved. */
  head: number[]
}

/** Which of a file's frames to take, and under which names. */
export interface Selection {
  /** By their names in the file. */
  classes?: string[]
  /** Inclusive, in dB. */
  snr?: [number, number]
  /** Pairs of old and new name. Classes that get one name become one class. */
  rename?: [string, string][]
  /** Gives every spelling of a modulation the name of the first. */
  mergeAliases?: boolean
}

export interface DatasetPreview extends DatasetContent {
  kind: 'dataset'
  format: string
  findings: Finding[]
  audited: boolean
  aliases: string[][]
  /** The middle frame of each class at its best SNR; the row after the classes is for unlabelled frames. */
  examples: { row: number; column: number; values: Float32Array }[]
}

export interface RecordingPreview extends RecordingInfo {
  head: number[]
  overview: Overview
  fingerprint: string
}

export interface Preview {
  questions: Question[]
  content: DatasetPreview | RecordingPreview | null
  /** Why there is no content. `message` names the option to give, and `reason` suits a dialog that offers it. */
  problem: { message: string; reason: string; answerable: boolean } | null
}

/** A property of a dataset that affects results from it. */
export interface Finding {
  /** `file` is a reader's note on the source, such as a repair. `bursts` marks frames that were cut from bursts. */
  kind:
    | 'file'
    | 'bursts'
    | 'duplicates'
    | 'overlap'
    | 'noise-only'
    | 'amplitude'
    | 'imbalance'
    | 'not-finite'
    | 'flat'
    | 'clipping'
    | 'aliases'
  /** Set where the finding is about one class. */
  className: string | null
  /** Whole sentences, for the analyst and for reports. */
  message: string
}

/** A summary of a recording of any size, from a fixed number of short reads. */
export interface Overview {
  /** In dB of full scale, at evenly spaced offsets. */
  powerDb: number[]
  /** In dB of full scale for each bin, from −0.5 cycles a sample upward. */
  spectrumDb: number[]
  /** From the highest-power window: all I, then all Q. */
  excerpt: Float32Array
  excerptStart: number
}

/** User-supplied metadata that the file lacks. Each is also a command-line option. */
export interface ReadOptions {
  /** The names of the arrays or columns that hold each role; `none` leaves a role empty. */
  samples?: string
  labels?: string
  snrs?: string
  groups?: string
  /** One of LAYOUTS. */
  layout?: string
  /** Names for labels that are stored as numbers, in their order. */
  classNames?: string[]
  /** Cuts recordings into frames of this many samples. */
  frameLength?: number
  /** A SigMF datatype, or a short name such as cs16. */
  datatype?: string
  rate?: number
  center?: number
  /** From 0. In a file of real channels, `iq` reads the first two as I and Q. */
  channel?: string
  swapIq?: boolean
  /** The file to read within an archive. */
  member?: string
  /** The decimal mark of a text file: `point` or `comma`. */
  decimal?: string
}

/** A read option with several choices. `value` is null until it is resolved. */
export interface Question {
  option: keyof ReadOptions
  title: string
  choices: { value: string; label: string }[]
  value: string | null
}
