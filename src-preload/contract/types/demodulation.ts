// Times and widths are in samples of the recording, and frequencies in cycles per sample from its centre.

export const MODULATIONS = ['OOK', '2FSK', '4FSK', 'BPSK', 'QPSK', '8PSK'] as const
export type Modulation = (typeof MODULATIONS)[number]

export const LINE_CODES = ['NRZ', 'RZ', 'PWM', 'PPM', 'Manchester', 'Differential Manchester'] as const
export type LineCode = (typeof LINE_CODES)[number]

export const EYE_POINTS = 33

/** User-supplied values that replace the automatic choices. */
export interface DemodulationOverrides {
  modulation?: Modulation
  /** In channel symbols per sample. */
  symbolRate?: number
  /** An amplitude for OOK, and a frequency for FSK. */
  threshold?: number
  lineCode?: LineCode
}

export interface WidthCluster {
  /** The mean of its members. */
  width: number
  min: number
  max: number
  count: number
}

/** A pulse is carrier-on time for OOK, and the upper tone for 2FSK. Clusters are in ascending order of width. */
export interface PulseAnalysis {
  pulses: WidthCluster[]
  gaps: WidthCluster[]
  /** Of a pulse and the gap that follows it. */
  periods: WidthCluster[]
  /** The time by which pulses are longer, and gaps shorter, than a whole number of channel symbols. */
  bias: number
  /** The members of the clusters, in order of time. */
  pulseWidths: Float32Array
  gapWidths: Float32Array
}

/** Another interpretation that fits the same symbols. */
export interface Reading {
  name: string
  bits: string
}

export interface Packet {
  sampleStart: number
  sampleCount: number
  /** Null for 4FSK and PSK. */
  lineCode: LineCode | null
  /** Before the line code is removed. */
  channelBits: string
  /** After the line code is removed; null without one. */
  bits: string | null
  /** From 0 to 1: the fraction of pulses, gaps or symbols that lie clear of a decision boundary. */
  quality: number
  /** The boundaries of the channel symbols: one more than there are symbols. */
  symbolEdges: Float64Array
  /** For each of `bits`, its first sample and its end, interleaved. */
  bitSpans: Float64Array
  /** Excludes the inverse of `bits`, which is always possible. */
  alternatives: Reading[]
}

/** The decision variable: a trace, averaged over `smoothing` samples and compared with `thresholds`. */
export interface Slicer {
  trace: 'amplitude' | 'frequency'
  smoothing: number
  thresholds: number[]
  /** Where the pulse height varies: a factor on the threshold for each `step` samples from `start`. */
  gain?: { start: number; step: number; values: Float32Array }
}

export interface Demodulation {
  /** Null if no keying was found. */
  modulation: Modulation | null
  /** One sentence that says why there are no packets; null if there are some. */
  statement: string | null
  /** In channel symbols per sample. */
  symbolRate: number | null
  /** Half the distance between the outermost tones of FSK. */
  deviation: number | null
  lineCode: LineCode | null
  /** Null except for OOK and 2FSK. */
  pulseAnalysis: PulseAnalysis | null
  /** In order of time. */
  packets: Packet[]
  /** The size of the largest set of matching packets, and the median time between their starts. */
  repeats: { count: number; period: number | null }
  /** One sentence for each property that the signal leaves open. */
  ambiguities: string[]
  /** Null for PSK. */
  slicer: Slicer | null
  /** PSK symbols after clock and carrier recovery, as interleaved I, Q at unit power. */
  constellation: Float32Array | null
  /** Sweeps of EYE_POINTS values over two symbols: of the slicer's trace, or for PSK of I. */
  eye: Float32Array | null
}
