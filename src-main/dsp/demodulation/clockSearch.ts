// Smooth FSK has too weak a clock line to measure in a short burst, but its eye opens only at the true rate.
import { computePeriodogram, interpolatePeakFrequency, nextPowerOfTwo } from '../fourier.ts'
import { mean } from '../../common/statistics.ts'
import { applyLowPass } from '../resample.ts'
import { computeEnvelope, sliceSignal } from '../signal.ts'
import { findCarrierIntervals, type Baseband } from './baseband.ts'
import { computeTrace, createDiscriminator, interpolateAt } from './detectors.ts'
import { fitLevels, getLevelError } from './levels.ts'

const MAX_SAMPLES = 2048
/** As fractions of the bandwidth. */
const [MIN_RATE, MAX_RATE] = [0.3, 1.2]
const CANDIDATE_COUNT = 6
const PHASE_COUNT = 8
const MIN_SYMBOLS = 64
const MIN_MARGIN = 3

function measureEyeMargin(trace: Float32Array, rate: number, levelCount: number): number {
  const length = Math.floor(trace.length * rate) - 1
  if (length < MIN_SYMBOLS) return 0
  const margins = Array.from({ length: PHASE_COUNT }, (_, phase) => {
    const values = new Float32Array(length).map((_, symbol) =>
      interpolateAt(trace, (symbol + phase / PHASE_COUNT) / rate),
    )
    return fitLevels(values, levelCount).margin
  })
  return Math.max(...margins)
}

/** In symbols per sample of the recording, as is `bandwidth`. Null if the eye opens at no rate. */
export function searchFskSymbolRate({ signal, step }: Baseband, bandwidth: number): number | null {
  const width = bandwidth * step
  const [interval] = findCarrierIntervals(computeEnvelope(signal), 32).sort(
    (a, b) => b[1] - b[0] - (a[1] - a[0]),
  )
  if (!interval) return null
  const part = sliceSignal(signal, interval[0], Math.min(interval[1], interval[0] + MAX_SAMPLES))
  const upsampled = applyLowPass(part, 1.2 * width, 2)
  const trace = computeTrace(createDiscriminator(upsampled), Math.round(3 / width), 0, upsampled.i.length)
  const size = nextPowerOfTwo(4 * trace.length)
  let best = { rate: null as number | null, margin: MIN_MARGIN }
  // Between symbols the trace overshoots its outer levels or falls short of them, so several spans are tried.
  for (const [count, tail] of [
    [2, 0.15],
    [4, 0.04],
    [4, 0.1],
  ]) {
    const ascending = trace.toSorted()
    const [lowest, highest] = [tail, 1 - tail].map(
      (fraction) => ascending[Math.floor(fraction * trace.length)],
    )
    const levels = { count, lowest, spacing: (highest - lowest) / (count - 1), margin: 0, minShare: 0 }
    const errors = trace.map((value) => getLevelError(levels, value) ** 2)
    const average = mean(errors)
    const power = computePeriodogram({ i: errors.map((error) => error - average) }, size)
    const peaks: number[] = []
    for (
      let bin = Math.ceil((MIN_RATE * width * size) / 2);
      bin < Math.min(0.45, (MAX_RATE * width) / 2) * size;
      bin++
    )
      if (power[bin] > power[bin - 1] && power[bin] >= power[bin + 1]) peaks.push(bin)
    for (const bin of peaks.sort((a, b) => power[b] - power[a]).slice(0, CANDIDATE_COUNT)) {
      const rate = interpolatePeakFrequency(power, bin)
      const margin = measureEyeMargin(trace, rate, count)
      if (margin > best.margin) best = { rate: (2 * rate) / step, margin }
    }
  }
  return best.rate
}
