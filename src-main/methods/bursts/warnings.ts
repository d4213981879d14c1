import type { ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import { getUnpaddedLength } from '../../dsp/measurement/burstFrames.ts'
import type { BurstAnalysis } from '../../dsp/measurement/measure.ts'
import type { InputHypothesis } from './inputMatching.ts'

/** Below this many reciprocal bandwidths a burst shows too few symbols to tell dense constellations apart. */
const SHORT_BURST = 200
/** Below this ratio of sample rate to bandwidth, a signal's band edges alias. */
const MIN_OVERSAMPLING = 1.3

/** Where a burst lies outside what the model was trained for, and why a measurement is missing. */
export function listBurstWarnings(
  info: ModelInfo,
  survey: BurstAnalysis,
  { rate, label }: InputHypothesis,
  firstFrame: Float32Array,
): string[] {
  const { snrDb, bandwidth, sampleCount, core } = survey
  // A dataset states its SNR over the whole sampled band.
  const fullBandSnrDb = snrDb === null ? null : snrDb + (info.channel ? 10 * Math.log10(bandwidth / rate) : 0)
  const cycles = Math.round(sampleCount * core)
  const warnings: [unknown, string][] = [
    [
      snrDb === null,
      'The SNR cannot be measured: there is no noise-only region beside, before or after the burst.',
    ],
    [
      info.snrRange && fullBandSnrDb !== null && fullBandSnrDb < info.snrRange[0],
      `The SNR is ${fullBandSnrDb?.toFixed(0)} dB over the model’s input band, and its training went down to ${info.snrRange?.[0].toFixed(0)} dB.`,
    ],
    [
      !info.channel && cycles < SHORT_BURST && getUnpaddedLength(firstFrame) < info.frameLength,
      `The burst lasts only about ${cycles} cycles of its bandwidth. Dense constellations and OFDM need more.`,
    ],
    [
      label !== undefined,
      'No symbol rate could be measured, so the burst was scaled by its bandwidth. State its rate if you know it.',
    ],
    [
      bandwidth * MIN_OVERSAMPLING > 1,
      'The signal nearly fills the recorded band, so part of it may be missing.',
    ],
  ]
  return warnings.filter(([applies]) => applies).map(([, text]) => text)
}
