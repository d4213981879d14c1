// Frequencies here are in cycles per sample, from the recording's centre, so that nothing depends on a known rate.

/** One channel of samples, read by range. */
export interface SampleSource {
  samples: number
  /** False for real samples, whose negative frequencies only mirror the positive ones. */
  complex: boolean
  /** Interleaved I, Q; shorter where the samples end. */
  read(start: number, count: number): Float32Array
}
