/** The encoded, versioned description of a burst from which its signal type is recognised. */
export type Signature = Uint8Array

/** A kind of transmitter or protocol, defined by its examples. */
export interface SignalType {
  name: string
  examples: Signature[]
}

/** Of one burst, or the medians over several. Null where a parameter is unavailable, or the sample rate is. */
export interface SignalParameters {
  modulation: string | null
  lineCode: string | null
  bandwidthHz: number | null
  /** The rate of channel symbols. */
  symbolRateHz: number | null
  /** Half the distance between the outer tones of FSK. */
  deviationHz: number | null
  /** The duration of one packet. */
  packetSeconds: number | null
  /** Packets in one transmission. */
  repeatCount: number | null
  /** From the start of one packet to the start of the next, within a transmission. */
  repeatPeriodSeconds: number | null
}

export interface SignalTypeVerdict {
  /** `noise` for clutter. */
  verdict: 'known' | 'unknown' | 'noise'
  /** The nearest signal type, whatever the verdict; null if none is taught. */
  label: string | null
  /** Calibrated from 0 to 1: the fraction of a type's own bursts that match it less well. */
  score: number
}

/** One parameter of a burst beside that of a type's nearest example. The values are formatted with their units. */
export interface ParameterComparison {
  name: string
  burstValue: string
  exampleValue: string
  agrees: boolean
}

export interface MatchExplanation {
  /** Indices into the type's `examples`, nearest first, at most three. */
  nearestExamples: { exampleIndex: number; score: number }[]
  parameters: ParameterComparison[]
  /** One sentence for the analyst. */
  reason: string
}
