export interface Impairments {
  multipath: boolean
  /** The largest offsets; each transmission draws its own. In cycles per sample, and in parts per million. */
  carrierOffset: number
  clockOffsetPpm: number
}

export interface GeneratorSettings extends Waveform, Impairments {
  classes: string[]
  /** In all, shared evenly among classes and SNRs. */
  frames: number
  frameLength: number
  /** Received signal power over noise power in the whole sampled band, in dB. */
  snrs: number[]
  seed: number
}

export interface Waveform {
  /** Analogue and OFDM signals scale their bandwidth with it too. */
  samplesPerSymbol: number
  rollOff: number
}
