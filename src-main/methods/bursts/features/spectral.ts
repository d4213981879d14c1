// Raising a signal to the M-th power removes an M-fold symmetry, and leaves a spectral line where it had one.
import { argMax, mean, sum } from '../../../common/statistics.ts'
import { computeAutocorrelation, nextPowerOfTwo, computePeriodogram } from '../../../dsp/fourier.ts'
import { PREFIX_OVERSAMPLING } from '../../../dsp/measurement/burstFrames.ts'
import { findCyclicPrefix, isGaussian } from '../../../dsp/measurement/cyclicPrefix.ts'
import { interleaveIq, computeKurtosis, squareSignal, type Signal } from '../../../dsp/signal.ts'
import { computePowerSpectrum } from '../../../dsp/spectrum.ts'
import { poolBlocks, computeFlooredLog } from './summaryStatistics.ts'

/** The power fractions in the three strongest lines, near the first, and a quarter of the rate from it. */
export function measureSpectralLines(signal: { i: Float32Array; q?: Float32Array }): number[] {
  const size = nextPowerOfTwo(signal.i.length)
  const power = computePeriodogram(signal, size)
  const total = sum(power) + 1e-30
  const halfWidth = Math.ceil((1.5 * size) / signal.i.length)
  const sumPowerAround = (bin: number, width: number, clear = false) => {
    let share = 0
    for (let index = bin - width; index <= bin + width; index++) {
      share += power[(index + size) % size] / total
      if (clear) power[(index + size) % size] = 0
    }
    return share
  }
  const first = argMax(power)
  const near = sumPowerAround(first, Math.max(halfWidth, size >> 8))
  const aside = Math.max(
    sumPowerAround(first + size / 4, halfWidth),
    sumPowerAround(first - size / 4, halfWidth),
  )
  const strongest = [0, 1, 2].map(() => sumPowerAround(argMax(power), halfWidth, true))
  return [...strongest, near, aside].map((share) => computeFlooredLog(share))
}

export function computePowerLawFeatures(signal: Signal): number[] {
  const second = squareSignal(signal, true)
  return [signal, second, squareSignal(second)].flatMap(measureSpectralLines)
}

const SPECTRUM_BINS = 64
const USED_BINS = 22

/** The spectrum's two halves, averaged and compared, and how unevenly it is filled. */
export function computeSpectrumShapeFeatures(signal: Signal): number[] {
  const power = computePowerSpectrum([interleaveIq(signal)], SPECTRUM_BINS)
  const half = (side: number) =>
    Array.from({ length: USED_BINS }, (_, index) => power[SPECTRUM_BINS / 2 + side * index])
  const [upper, lower] = [half(1), half(-1)]
  const folded = poolBlocks(
    upper.map((level, index) => level + lower[index]),
    2,
    (a, b) => computeFlooredLog(a + b, 0.004),
  )
  const asymmetry = sum(upper.map((level, index) => Math.abs(level - lower[index])))
  return [
    ...folded,
    computeFlooredLog(asymmetry, 0.05),
    computeFlooredLog(sum(power.map((level) => level * level))),
  ]
}

const MIN_LAG = 20

/** A cyclic prefix correlates at one lag, a repeated pattern at several, and tones at all. */
export function computeAutocorrelationFeatures(signal: Signal): number[] {
  const { length } = signal.i
  const correlations = computeAutocorrelation(signal, nextPowerOfTwo(1.6 * length))
    .subarray(MIN_LAG, Math.max(MIN_LAG + 8, Math.floor(0.6 * length)))
    .map((value, index) => value / Math.max(0.4, 1 - (MIN_LAG + index) / length))
  const lag = argMax(correlations)
  const [peak, average, early] = [correlations[lag], mean(correlations), mean(correlations.subarray(0, 60))]
  const kurtosis = computeKurtosis(signal)
  const prefix = isGaussian(kurtosis) ? findCyclicPrefix(signal, 1 / PREFIX_OVERSAMPLING).prominence : 0
  const second = correlations.fill(0, Math.max(0, lag - 6), lag + 7)[argMax(correlations)]
  return [
    ...[peak, second, average, early].map((value) => computeFlooredLog(value, 0.0005)),
    Math.log(MIN_LAG + lag),
    Math.log(prefix + 10),
    Math.log(kurtosis),
  ]
}
