// Tests that distinguish a continuous modulated signal from band-limited noise with the same spectrum.
import { argMax, mean, median } from '../../common/statistics.ts'
import { computeAutocorrelation, nextPowerOfTwo, computePeriodogram } from '../fourier.ts'
import { computeKurtosis, computeMeanPower, createZeroSignal, type Signal } from '../signal.ts'
import type { SampleSource } from '../types.ts'

/** Over its surroundings. A bin of noise gets there about once in 10¹¹ tries. */
const LINE_HEIGHT = 30
const SURROUNDINGS = 256

function removeMean(values: Float32Array): Float32Array {
  const offset = mean(values)
  return values.map((value) => value - offset)
}

/** x(t + lag) x*(t), or without the conjugate. */
function multiplyLagged({ i, q }: Signal, lag: number, conjugate: boolean): Signal {
  const result = createZeroSignal(i.length - lag)
  const sign = conjugate ? -1 : 1
  for (let index = 0; index < result.i.length; index++) {
    result.i[index] = i[index + lag] * i[index] - sign * q[index + lag] * q[index]
    result.q[index] = q[index + lag] * i[index] + sign * i[index + lag] * q[index]
  }
  return result
}

/** The amplitude of the strongest spectral line beyond `slowest` cycles per sample, or 0 if there is none. */
function measureStrongestLine(signal: Signal, slowest: number): number {
  const { length } = signal.i
  if (slowest > 0) signal = { i: removeMean(signal.i), q: removeMean(signal.q) }
  const size = nextPowerOfTwo(length)
  const skipped = Math.ceil(slowest * size)
  const power = computePeriodogram(signal, size).subarray(skipped, size - skipped)
  const peak = argMax(power)
  const reach = Math.max(12, Math.min(SURROUNDINGS, size / 64))
  const near = power.slice(Math.max(0, peak - reach), peak + reach).sort()
  const typical = near[near.length >> 1] / Math.LN2
  return power[peak] > LINE_HEIGHT * typical ? Math.sqrt(power[peak]) / length : 0
}

/** A cyclic prefix is an echo that comes and goes with the symbols. A filter's echo stays. */
function hasCyclicPrefix(signal: Signal, width: number): boolean {
  const { length } = signal.i
  const shortest = Math.ceil(10 / width)
  const echoes = computeAutocorrelation(signal, nextPowerOfTwo(length)).subarray(shortest, length / 4)
  const lag = shortest + argMax(echoes)
  if (!echoes.length) return false
  // Pilots repeat too, and more strongly than any filter echoes.
  const before = median(echoes.subarray((lag - shortest) >> 1, lag - shortest + 1))
  return (
    echoes[lag - shortest] > 0.008 + 2 * LINE_HEIGHT * before ||
    measureStrongestLine(multiplyLagged(signal, lag, true), 0.5 / lag) > 0
  )
}

/**
 * `width` is the signal's band in cycles per sample of its own. `steadiest` is the lowest kurtosis that noise can have:
 * near 2, unless the band is so wide that the converter's clipping or few bits show in it.
 */
export function hasModulation(signal: Signal, width: number, steadiest: number): boolean {
  const power = computeMeanPower(signal)
  const independent = signal.i.length * width
  if (!(power > 0) || independent < 32) return false
  const unit = {
    i: signal.i.map((value) => value / Math.sqrt(power)),
    q: signal.q.map((value) => value / Math.sqrt(power)),
  }
  const kurtosis = computeKurtosis(unit)
  // Bursts and impulses on top of noise raise it, and would pass the other tests.
  const steady = kurtosis < 2.15 + 3 / Math.sqrt(independent)
  return (
    kurtosis < Math.min(steadiest, 2 - 7 / Math.sqrt(independent)) ||
    // Symmetrical sidebands. A receiver's imbalance gives a weaker line.
    (kurtosis < 3.5 && measureStrongestLine(multiplyLagged(unit, 0, false), 0) > 0.3) ||
    // A symbol clock, whose line is about a third of the roll-off.
    (steady &&
      (measureStrongestLine(multiplyLagged(unit, 0, true), 0.2 * width) > 0.04 ||
        hasCyclicPrefix(unit, width)))
  )
}

/** At one sample a symbol a signal is as white as noise, but its envelope is steadier than even clipped noise's. */
export function isFullBandSignal(source: SampleSource): boolean {
  const values = source.read(Math.max(0, Math.floor(source.samples / 2) - 2048), 4096)
  const [i, q] = [0, 1].map((part) => removeMean(values.filter((_, index) => index % 2 === part)))
  // Noise of one bit is steady too.
  return source.complex && new Set(i).size > 16 && computeKurtosis({ i, q }) < 1.2
}
