import type { Signal, SignalActivity } from './surveys.ts'

/** The rate `hits` / `frames`. */
export interface HitRate {
  hits: number
  frames: number
}

export interface ScoreDistribution {
  /** Such as "Calibrated score". */
  scoreName: string
  /** Whether `low` and `high` are powers of ten. */
  logarithmic?: boolean
  /** The bins divide this range evenly. */
  low: number
  high: number
  known: number[]
  unknown: number[]
  /** Frames at or above it are accepted. */
  threshold: number
}

export interface ConfusionData {
  known: string[]
  unknown: string[]
  /** Rows: the known classes, then the unknown ones. Columns: the known classes, then "rejected". */
  counts: number[][]
  /** Whether cells show frames or, by default, percentages of their row. */
  showCounts?: boolean
  /** How many of each cell's frames are selected. */
  selected?: number[][]
}

export interface RunCurves {
  name: string
  curves: { fpr: number[]; tpr: number[]; ccr: number[] }
  /** The operating point at the present δ. */
  point?: { fpr: number; tpr: number; ccr: number }
}

export interface LineSeriesData {
  name: string
  /** `x` is a position in `categories` where the axis has those. */
  points: { x: number; y: number | null; spread?: number }[]
  /** Uses this class's colour instead of the colour of the line's index. */
  className?: string
  dashed?: boolean
}

export interface LineChartData {
  x: { name: string; categories?: string[]; range?: [number, number] }
  /** A `share` lies between 0 and 1 and is shown in percent. */
  y: { name: string; share?: boolean }
  lines: LineSeriesData[]
  /** Marks each point, for lines of a few measurements. */
  marked?: boolean
}

export interface RatesBySnr {
  /** What is counted, such as "Unknown rejected". */
  measure: string
  runs: { name: string; rates: (HitRate & { snr: number })[] }[]
}

export interface RatesByClass {
  measure: string
  runs: { name: string; rates: (HitRate & { className: string })[] }[]
}

/** All of a frame's I values, then all of its Q values. */
export type Frame = ArrayLike<number>

export type Span = [from: number, to: number]

export interface SpectrogramFigure {
  /** A PNG as a data URL, which fills both axes. */
  image: string
  time: { name: string; span: Span }
  frequency: { name: string; span: Span }
  boxes: { time: Span; frequency: Span; state: BoxState; caption: string }[]
}

export interface ActivityFigure {
  signals: (SignalActivity & Pick<Signal, 'name' | 'status'> & { isSelected?: boolean })[]
  /** In milliseconds since 1970. By default, that of the points. */
  timeSpan?: Span
  /** For a page, where no table is linked to the chart. */
  hasLegend?: boolean
}

export type BoxState = 'known' | 'unknown' | 'undecidable' | 'noise' | 'pending'

/** A chart as plain data, so that the window and a report draw the same thing, each in its own theme. */
export type Figure = {
  [Chart in keyof ChartData]: { title: string; chart: Chart; data: ChartData[Chart] }
}[keyof ChartData]

/** The data that each chart of a document takes. */
export interface ChartData {
  roc: RunCurves[]
  oscr: RunCurves[]
  confusion: ConfusionData
  snr: RatesBySnr
  classes: RatesByClass
  scores: ScoreDistribution
  lines: LineChartData
  waveform: Frame
  constellation: Frame
  spectrum: Frame
  frequency: Frame
  spectrogram: SpectrogramFigure
  activity: ActivityFigure
}
