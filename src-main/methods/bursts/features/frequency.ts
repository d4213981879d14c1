// Instantaneous-frequency features, at the sample rate and at the symbol rate.
import { argMax } from '../../../common/statistics.ts'
import { MAX_SAMPLES_PER_SYMBOL, SAMPLES_PER_SYMBOL } from '../../../dsp/measurement/burstFrames.ts'
import { computeSquaredDifferences, computeMovingAverage, computePhaseSteps } from '../../../dsp/sequences.ts'
import type { Signal } from '../../../dsp/signal.ts'
import { measureSpectralLines } from './spectral.ts'
import {
  computeCombMagnitudes,
  computeLagCorrelation,
  computeSqrtHistogram,
  computeFlooredLog,
  measurePeriodicComponent,
  standardiseSequence,
} from './summaryStatistics.ts'

const LAGS = [1, 2, 4, 8, 16, 32, 96]
const PERIODS = Array.from(
  { length: Math.log2(MAX_SAMPLES_PER_SYMBOL / SAMPLES_PER_SYMBOL) + 1 },
  (_, index) => SAMPLES_PER_SYMBOL * 2 ** index,
)
const MIN_SYMBOLS = 8

function computeSampleRateFeatures(
  phaseSteps: Float32Array,
  weights: Float32Array,
  envelope: Float32Array,
): number[] {
  const [quick, slow] = [2, 8].map((width) =>
    standardiseSequence(computeMovingAverage(phaseSteps, width), weights),
  )
  const weighted = quick.scores.map((score, index) => score * weights[index])
  const withEnvelope =
    weighted.reduce((total, score, index) => total + score * envelope[index], 0) / phaseSteps.length
  return [
    ...[quick, slow].flatMap(({ scores, deviation, skew, kurtosis }) => [
      ...computeSqrtHistogram(scores, 13, -2.4, 2.4, weights),
      computeFlooredLog(deviation, 0.01),
      Math.min(skew, 4),
      Math.log(kurtosis + 0.1),
    ]),
    ...LAGS.map((lag) => computeLagCorrelation(weighted, lag)),
    Math.abs(withEnvelope),
    // FSK changes frequency in steps, whereas analogue FM changes it continuously.
    ...[1, 3].map((halfWidth) =>
      Math.log(
        standardiseSequence(computeSquaredDifferences(quick.scores, halfWidth).map(Math.sqrt), weights)
          .kurtosis + 0.1,
      ),
    ),
    ...measureSpectralLines({ i: weighted }).slice(0, 3),
  ]
}

/** The likeliest of the symbol lengths that a prepared burst can have, and the middle of its first symbol. */
function estimateSymbolTiming(phaseSteps: Float32Array) {
  const clocks = PERIODS.map((period) => {
    const span = Math.min(8, period / SAMPLES_PER_SYMBOL)
    const { depth, peak } = measurePeriodicComponent(
      computeSquaredDifferences(computeMovingAverage(phaseSteps, 2 * span), span),
      period,
    )
    const usable = phaseSteps.length >= MIN_SYMBOLS * period
    // An even smoothing lags by half a sample.
    return { period, depth: usable ? depth : 0, middle: (peak - 0.5 + period / 2) % period }
  })
  return clocks[argMax(clocks.map(({ depth }) => depth))]
}

function computeSymbolRateFeatures(phaseSteps: Float32Array, weights: Float32Array): number[] {
  const { period, depth, middle } = estimateSymbolTiming(phaseSteps)
  const level = computeMovingAverage(phaseSteps, 2 * Math.floor(0.3 * period) + 1)
  const count = Math.max(1, Math.floor((phaseSteps.length - 2 - middle) / period))
  const sampled = (values: Float32Array) =>
    new Float32Array(count).map((_, index) => {
      const position = middle + index * period
      const before = Math.min(position | 0, values.length - 2)
      return values[before] + (position - before) * (values[before + 1] - values[before])
    })
  const strength = sampled(weights)
  const plain = standardiseSequence(sampled(level), strength)
  // A Gaussian filter leaks each symbol into its neighbours; the amount that sharpens the levels most is undone.
  const sharpened = [0, 0.1, 0.2, 0.3].map((leak) =>
    standardiseSequence(
      plain.scores.map((value, index, all) => value - leak * ((all[index - 1] ?? 0) + (all[index + 1] ?? 0))),
      strength,
    ),
  )
  const combs = sharpened.map(({ scores }) => computeCombMagnitudes(scores, 12, 108, 6))
  const best = argMax(combs.map((comb) => Math.max(...comb.slice(2))))
  return [
    Math.log2(period),
    depth,
    Math.log(count),
    computeFlooredLog(plain.deviation * period, 0.05),
    computeLagCorrelation(plain.scores, 1),
    computeLagCorrelation(plain.scores, 2),
    best,
    Math.log(sharpened[best].kurtosis + 0.1),
    ...computeSqrtHistogram(sharpened[best].scores, 17, -2, 2, strength),
    ...combs[best],
  ]
}

export function computeFrequencyFeatures(signal: Signal, envelope: Float32Array): number[] {
  const phaseSteps = computePhaseSteps(signal)
  const weights = computeMovingAverage(envelope, 3).map((level) => Math.min(1, level * level))
  return [
    ...computeSampleRateFeatures(phaseSteps, weights, envelope),
    ...computeSymbolRateFeatures(phaseSteps, weights),
  ]
}
