/** A modulation hypothesis that demodulated cleanly. */
export interface Confirmation {
  label: 'OOK' | '2FSK' | 'Chirp' | 'OFDM'
  /** The figure of merit divided by its threshold: at least 1. */
  margin: number
  /** In symbols per sample of the demodulated signal. Null where the timing fits no clock. */
  symbolRate: number | null
  /** One sentence for the analyst. */
  reason: string
  /** Of OOK: the power between the pulses, and the mean power above it. */
  levels?: { noise: number; signal: number }
}
