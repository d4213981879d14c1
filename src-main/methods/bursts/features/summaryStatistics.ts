// Summary statistics of a sequence that do not depend on its length.
import { mean } from '../../../common/statistics.ts'

/** Spreads out the values near zero, where a clean signal's error lies. */
export const computeFlooredLog = (value: number, floor = 0.002) => Math.log(Math.max(0, value) + floor)

/** A normalised, linearly interpolated histogram of `bins` bins from `low` to `high`. Values outside are clamped. */
export function computeSoftHistogram(
  values: Float32Array,
  bins: number,
  low: number,
  high: number,
  weights?: Float32Array,
): Float64Array {
  const counts = new Float64Array(bins + 1)
  const scale = (bins - 1) / (high - low)
  let total = 1e-30
  for (let index = 0; index < values.length; index++) {
    const position = Math.max(0, Math.min(bins - 1, (values[index] - low) * scale))
    const bin = position | 0
    const weight = weights ? weights[index] : 1
    counts[bin] += weight * (bin + 1 - position)
    counts[bin + 1] += weight * (position - bin)
    total += weight
  }
  return counts.subarray(0, bins).map((count) => count / total)
}

/** The square root stabilises the counting variance across full and empty bins. */
export const computeSqrtHistogram = (...args: Parameters<typeof computeSoftHistogram>) =>
  Array.from(computeSoftHistogram(...args), Math.sqrt)

/** To zero mean and unit variance under the weights, with the longer tail on the positive side. */
export function standardiseSequence(values: Float32Array, weights?: Float32Array) {
  const moment = (centre: number, order: 1 | 2 | 3 | 4) => {
    let [sum, total] = [0, 1e-30]
    for (let index = 0; index < values.length; index++) {
      const offset = values[index] - centre
      const weight = weights ? weights[index] : 1
      sum +=
        weight *
        (order & 1 ? offset : 1) *
        (order > 1 ? offset * offset : 1) *
        (order > 3 ? offset * offset : 1)
      total += weight
    }
    return sum / total
  }
  const centre = moment(0, 1)
  const deviation = Math.sqrt(moment(centre, 2)) + 1e-9
  const skew = moment(centre, 3) / deviation ** 3
  const gain = (skew < 0 ? -1 : 1) / deviation
  const scores = new Float32Array(values.length)
  for (let index = 0; index < values.length; index++) scores[index] = gain * (values[index] - centre)
  return { scores, deviation, skew: Math.abs(skew), kurtosis: moment(centre, 4) / deviation ** 4 }
}

/** Of values with zero mean; 0 where the lag is too long for them. */
export function computeLagCorrelation(values: Float32Array, lag: number): number {
  if (2 * lag > values.length) return 0
  let [cross, energy] = [0, 1e-30]
  for (let index = lag; index < values.length; index++) {
    cross += values[index] * values[index - lag]
    energy += values[index] * values[index] + values[index - lag] * values[index - lag]
  }
  return (2 * cross) / energy
}

/** The relative amplitude of the component with this period, and the sample at which it peaks. */
export function measurePeriodicComponent(
  values: Float32Array,
  period: number,
): { depth: number; peak: number } {
  const folded = new Float64Array(period)
  const whole = values.length - (values.length % period)
  for (let index = 0; index < whole; index++) folded[index % period] += values[index]
  const part = (wave: (angle: number) => number) =>
    mean(folded.map((sum, index) => sum * wave((2 * Math.PI * index) / period)))
  const [real, imaginary] = [part(Math.cos), part(Math.sin)]
  const cycles = Math.atan2(imaginary, real) / (2 * Math.PI)
  return {
    depth: Math.hypot(real, imaginary) / (mean(folded) + 1e-30),
    peak: (cycles - Math.floor(cycles)) * period,
  }
}

const FINE = { bins: 257, reach: 3.2 }
/** From 1.5 to 46 radians for each unit, in steps of 2.7%. */
export const COMB_FREQUENCIES = Array.from({ length: 128 }, (_, index) => 1.5 * 1.0273 ** index)
const createWaveTables = (wave: (angle: number) => number) =>
  COMB_FREQUENCIES.map((pitch) =>
    Float32Array.from({ length: FINE.bins }, (_, bin) =>
      wave(pitch * FINE.reach * ((2 * bin) / (FINE.bins - 1) - 1)),
    ),
  )
let tables: Record<'cos' | 'sin', Float32Array[]> | undefined

/** The mean of cos(ω·value), or sin, at each ω in COMB_FREQUENCIES. Evenly spaced levels peak where ω is 2π over their spacing. */
export function computeCombResponse(values: Float32Array, wave: 'cos' | 'sin'): number[] {
  const fine = computeSoftHistogram(values, FINE.bins, -FINE.reach, FINE.reach)
  tables ??= { cos: createWaveTables(Math.cos), sin: createWaveTables(Math.sin) }
  return tables[wave].map((table) => {
    let sum = 0
    for (let bin = 1; bin < FINE.bins - 1; bin++) sum += fine[bin] * table[bin]
    return sum
  })
}

/** The comb response's magnitude, which is offset-invariant, max-pooled over blocks of `step` frequencies. */
export function computeCombMagnitudes(
  values: Float32Array,
  from: number,
  to: number,
  step: number,
): number[] {
  const sines = computeCombResponse(values, 'sin')
  return poolBlocks(
    computeCombResponse(values, 'cos')
      .map((cos, index) => Math.hypot(cos, sines[index]))
      .slice(from, to),
    step,
    Math.max,
  )
}

export function poolBlocks(values: number[], step: number, pick: (...run: number[]) => number): number[] {
  return Array.from({ length: Math.floor(values.length / step) }, (_, index) =>
    pick(...values.slice(index * step, (index + 1) * step)),
  )
}
