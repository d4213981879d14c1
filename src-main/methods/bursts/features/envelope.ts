import { SAMPLES_PER_SYMBOL } from '../../../dsp/measurement/burstFrames.ts'
import { computeSquaredDifferences, computeMovingAverage } from '../../../dsp/sequences.ts'
import { measureSpectralLines } from './spectral.ts'
import {
  computeLagCorrelation,
  computeSqrtHistogram,
  computeFlooredLog,
  measurePeriodicComponent,
  standardiseSequence,
} from './summaryStatistics.ts'

const LAGS = [1, 2, 4, 8, 16, 32, 96, 288]

/** `envelope` has unit power. */
export function computeEnvelopeFeatures(envelope: Float32Array): number[] {
  const { scores, deviation, skew, kurtosis } = standardiseSequence(envelope)
  return [
    ...computeSqrtHistogram(envelope, 13, 0, 2.4),
    ...computeSqrtHistogram(scores, 9, -2, 2),
    computeFlooredLog(deviation, 0.02),
    skew,
    Math.log(kurtosis + 0.1),
    ...LAGS.map((lag) => computeLagCorrelation(scores, lag)),
    ...[8, 64].map((width) =>
      computeFlooredLog(standardiseSequence(computeMovingAverage(envelope, width)).deviation, 0.02),
    ),
    measurePeriodicComponent(computeSquaredDifferences(envelope, 1), SAMPLES_PER_SYMBOL).depth,
    ...measureSpectralLines({ i: scores }).slice(0, 3),
  ]
}
