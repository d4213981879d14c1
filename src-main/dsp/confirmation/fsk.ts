// 2FSK is confirmed by a steady envelope and a frequency that lies on two levels at the ticks of a clock.
import { mean, median } from '../../common/statistics.ts'
import { computeEnvelope, computeLagProduct, type Signal } from '../signal.ts'
import { decimateByTwo, findLevelCrossings, fitRunLengthClock } from './runLengths.ts'
import type { Confirmation } from './types.ts'

const MIN_TRANSITIONS = 14
/** The mean over the deviation of |frequency| at the symbol centres. Four even levels give 2. */
const MIN_EYE = 4
const MIN_CLOCK_COHERENCE = 0.6
/** Less is the incidental modulation of a carrier. */
const MIN_MODULATION_INDEX = 0.2
/** Fewer transitions than this open an eye by chance more easily. */
const SURE_TRANSITION_COUNT = 60
const MAX_SYMBOLS = 1000

/** The instantaneous frequency about its circular mean, in radians per sample; 0 where the carrier is off. */
function discriminate({ i, q }: Signal): Float32Array {
  const [real, imaginary] = [mean(i), mean(q)]
  const squelch = 0.1 * mean(computeEnvelope({ i, q }))
  const frequency = new Float32Array(i.length)
  for (let index = 0; index < i.length; index++) {
    const isOn = Math.abs(i[index]) + Math.abs(q[index]) > squelch
    frequency[index] = isOn
      ? Math.atan2(q[index] * real - i[index] * imaginary, i[index] * real + q[index] * imaginary)
      : NaN
  }
  return frequency
}

/** Maps the two tones to ±1. Each is the median of its side, so that a long lead-in does not move the other. */
function normaliseTones(frequency: Float32Array): number {
  const stride = 1 + (frequency.length >> 9)
  const sorted = frequency.filter((value, index) => index % stride === 0 && !Number.isNaN(value)).sort()
  let [low, high] = [sorted[Math.floor(0.06 * sorted.length)], sorted[Math.floor(0.94 * sorted.length)]]
  for (let round = 0; round < 3; round++) {
    const split = sorted.findIndex((value) => value > (low + high) / 2)
    ;[low, high] = [sorted[split >> 1], sorted[(split + sorted.length) >> 1]]
  }
  const [middle, gain] = [(low + high) / 2, 2 / (high - low)]
  for (let index = 0; index < frequency.length; index++)
    frequency[index] = Math.max(-3, Math.min(3, gain * (frequency[index] - middle))) || 0
  return high - low
}

/** Integrates the middle half of each symbol, with the clock restarted at every transition. */
function measureEye(levels: Float32Array, edges: number[], period: number) {
  const [single, repeated]: number[][] = [[], []]
  for (let run = 1; run < edges.length - 2 && single.length + repeated.length < MAX_SYMBOLS; run++) {
    const length = edges[run + 1] - edges[run]
    const count = Math.max(1, Math.round(length / period))
    for (let symbol = 0; symbol < count && count <= 16; symbol++) {
      const centre = edges[run] + ((symbol + 0.5) * length) / count
      const [first, last] = [Math.round(centre - 0.2 * period), Math.round(centre + 0.2 * period)]
      const value = (run % 2 ? -1 : 1) * mean(levels.subarray(Math.max(0, first), last + 1))
      ;(count === 1 ? single : repeated).push(value)
    }
  }
  const all = [...single, ...repeated]
  const level = median(all)
  const errors = all.map((value) => Math.abs(value / level - 1)).sort((a, b) => a - b)
  // The 95th percentile of a normal error is two deviations; unlike the mean, it notices rare inner levels.
  const eye = 2 / errors[Math.floor(0.95 * errors.length)]
  // A tone has runs of one length, and the longer half-cycles of two tones have no flat top.
  const isKeyed = repeated.length >= 6 && (!single.length || mean(repeated) > 0.85 * mean(single))
  return isKeyed && level > 0 ? eye : 0
}

/** The envelope's mean deviation between samples `lag` apart, over its mean. */
function measureRipple(envelope: Float32Array, lag: number): number {
  let [difference, total] = [0, 1e-30]
  for (let index = lag; index < envelope.length; index++) {
    difference += Math.abs(envelope[index] - envelope[index - lag])
    total += envelope[index]
  }
  return difference / total
}

export function confirmFsk(signal: Signal): Confirmation | undefined {
  const envelope = computeEnvelope(signal)
  let steps = computeLagProduct(signal, 1)
  let best: { eye: number; period: number; index: number; count: number } | undefined
  for (let scale = 1; scale <= 64 && steps.i.length >= 4 * MIN_TRANSITIONS; scale *= 2) {
    const levels = discriminate(steps)
    const separation = normaliseTones(levels)
    const edges = findLevelCrossings(levels, 0, 0.35)
    if (edges.length < MIN_TRANSITIONS) break
    // Noise crosses at nearly every sample, and is not worth a search for its clock.
    const isResolved = edges.length < 0.4 * levels.length
    const { period, coherence } = isResolved ? fitRunLengthClock(edges) : { period: 0, coherence: 0 }
    if (coherence > MIN_CLOCK_COHERENCE && period > 1.9) {
      const eye =
        measureEye(levels, edges, period) * Math.min(1, edges.length / SURE_TRANSITION_COUNT) ** 0.35
      const index = (separation * period * scale) / (2 * Math.PI)
      if (eye > (best?.eye ?? 0)) best = { eye, period: period * scale, index, count: edges.length }
      if (eye > 1.5 * MIN_EYE || (period < 5 && coherence > 0.85)) break
    }
    steps = { i: decimateByTwo(steps.i), q: decimateByTwo(steps.q) }
  }
  if (!best || best.eye < MIN_EYE || best.index < MIN_MODULATION_INDEX) return undefined
  // Filtered π/2-BPSK and OQPSK resemble MSK, but their envelopes vary.
  const maxRipple = best.index < 0.8 ? 0.13 : 0.45
  if (measureRipple(envelope, Math.ceil(best.period / 2)) > maxRipple) return undefined
  return {
    label: '2FSK',
    margin: best.eye / MIN_EYE,
    symbolRate: 1 / best.period,
    reason: `The frequency switches ${best.count} times between two levels on one clock, with a modulation index of ${best.index.toPrecision(2)}.`,
  }
}
