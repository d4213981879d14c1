// OOK is confirmed by an envelope with two flat levels, whose pulses carry no modulation of their own.
import { mean, median } from '../../common/statistics.ts'
import { computeEnvelope, computeKurtosis, sliceSignal, type Signal } from '../signal.ts'
import { hasPhaseReversals, measurePhaseCoherence } from './coherence.ts'
import { decimateByTwo, findLevelCrossings, fitRunLengthClock } from './runLengths.ts'
import type { Confirmation } from './types.ts'

const MIN_PULSES = 8
/** The distance between the levels over the sum of their deviations. Sliced noise gives 1.6, a sinusoid 2.1. */
const MIN_EYE = 3.2
const SURE_PULSE_COUNT = 20
const SHALLOW_OFF_LEVEL = 0.12
const MAX_OFF_LEVEL = 0.45
const MIN_CLOCK_COHERENCE = 0.7
const MIN_CLUSTERED_SHARE = 0.7
const MAX_TESTED_PULSES = 12

/** The threshold midway between the means of the values on either side of it (isodata). */
function findThreshold(values: Float32Array, start: number) {
  const stride = 1 + (values.length >> 11)
  let [threshold, low, high] = [start, 0, 0]
  for (let round = 0; round < 5; round++) {
    let [lowSum, highSum, highCount, count] = [0, 0, 0, 0]
    for (let index = 0; index < values.length; index += stride, count++) {
      const isHigh = +(values[index] > threshold)
      highSum += isHigh * values[index]
      lowSum += (1 - isHigh) * values[index]
      highCount += isHigh
    }
    ;[low, high] = [lowSum / (count - highCount), highSum / highCount]
    threshold = (low + high) / 2
  }
  return { threshold, low, high }
}

/** Each pulse is measured against its own level, so that fading and AGC do not close the eye. */
function measureEye(envelope: Float32Array, edges: number[]) {
  const sums = [0, 1].map(() => ({ count: 0, total: 0, squares: 0, power: 0 }))
  const levels: number[] = []
  for (let run = 0; run < edges.length - 1; run++) {
    const guard = Math.min(0.2 * (edges[run + 1] - edges[run]), 1.5)
    const first = Math.ceil(edges[run] + guard)
    const end = Math.min(envelope.length, Math.floor(edges[run + 1] - guard) + 1)
    let [total, squares] = [0, 0]
    for (let index = first; index < end; index++) {
      total += envelope[index]
      squares += envelope[index] * envelope[index]
    }
    if (end <= first) continue
    if (run % 2 === 0) levels.push(total / (end - first))
    const [sum, level] = [sums[run % 2], levels.at(-1) ?? Infinity]
    sum.count += end - first
    sum.total += total / level
    sum.squares += squares / level ** 2
    sum.power += squares
  }
  const [on, off] = sums.map(({ count, total, squares, power }) => ({
    count,
    mean: total / count,
    deviation: Math.sqrt(Math.max(1e-6, squares / count - (total / count) ** 2)),
    power: power / count,
  }))
  const step = levels
    .slice(1)
    .map((level, index) => Math.abs(level - levels[index]) / (level + levels[index]))
  const onDeviation = Math.hypot(on.deviation, step.sort((a, b) => a - b)[Math.floor(0.7 * step.length)])
  return { eye: (1 - off.mean) / (onDeviation + off.deviation), on, off }
}

/** A tone, or the beat of two carriers, repeats one period and one width. */
function isPeriodic(edges: number[]): boolean {
  const count = Math.min(edges.length - 3, 400)
  let changes = 0
  for (let index = 1; index < count; index++) {
    const [run, next] = [edges[index + 1] - edges[index], edges[index + 3] - edges[index + 2]]
    changes += +(Math.abs(run - next) > 0.2 * Math.min(run, next) + 0.4)
  }
  return changes < Math.max(2, 0.02 * count)
}

/** The share of the pulses whose width is within 15% of one of the four most common widths. */
function measureWidthClustering(edges: number[]): number {
  let widths = edges.slice(0, 200).flatMap((edge, index) => (index % 2 ? edge - edges[index - 1] : []))
  const { length } = widths
  for (let cluster = 0; cluster < 4 && widths.length; cluster++) {
    const centre = widths.toSorted((a, b) => a - b)[widths.length >> 2]
    widths = widths.filter((width) => Math.abs(width - centre) > 0.15 * centre + 0.7)
  }
  return 1 - widths.length / length
}

/** Whether the phase within [first, end) is smooth: a carrier, which may drift, but no FSK or PSK. */
function isUnmodulated(signal: Signal, first: number, end: number): boolean {
  const { i, q } = signal
  const length = end - first
  if (length < 24) return true
  const measureCoherence = (lag: number, from: number, to: number) => {
    let [real, imaginary, power] = [0, 0, 1e-30]
    for (let index = from; index < to - lag; index++) {
      real += i[index + lag] * i[index] + q[index + lag] * q[index]
      imaginary += q[index + lag] * i[index] - i[index + lag] * q[index]
      power += 0.5 * (i[index] ** 2 + q[index] ** 2 + i[index + lag] ** 2 + q[index + lag] ** 2)
    }
    return { real, imaginary, coherence: Math.hypot(real, imaginary) / power }
  }
  const last = Math.min(end, first + 1024)
  if ([5, 11].every((lag) => measureCoherence(lag, first, last).coherence > 0.8)) return true
  // A carrier and its image or harmonic beat, and are in phase again at some lag.
  const isBeating = computeKurtosis(sliceSignal(signal, first, last)) > 1.15
  if (isBeating && [4, 5, 6, 7, 8, 9, 10].some((lag) => measureCoherence(lag, first, last).coherence > 0.9))
    return true
  // A drifting carrier's frequency moves one way, so its total variation is near its range.
  const partCount = Math.min(32, length >> 2)
  let [frequency, variation, lowest, highest] = [0, 0, 0, 0]
  let previous: { real: number; imaginary: number } | undefined
  for (let part = 1; part < partCount - 1; part++) {
    const from = first + Math.floor((part * length) / partCount)
    const current = measureCoherence(1, from, from + Math.min(64, Math.floor(length / partCount) + 1))
    const { real, imaginary } = previous ?? current
    const step = Math.atan2(
      current.imaginary * real - current.real * imaginary,
      current.real * real + current.imaginary * imaginary,
    )
    frequency += step
    variation += Math.abs(step)
    ;[lowest, highest, previous] = [Math.min(lowest, frequency), Math.max(highest, frequency), current]
  }
  return variation < 3.2 * (highest - lowest)
}

export function confirmOok(signal: Signal): Confirmation | undefined {
  let best: (ReturnType<typeof measureEye> & { edges: number[]; scale: number }) | undefined
  let envelope = computeEnvelope(signal)
  for (let scale = 1; scale <= 32 && envelope.length >= 4 * MIN_PULSES; scale *= 2) {
    const average = mean(envelope)
    const { threshold, low, high } = findThreshold(envelope, average)
    // The lower threshold keeps the weak pulses of a burst whose level changes.
    for (const level of low < 0.12 * high ? [threshold, Math.max(3 * low, 0.15 * high)] : [threshold]) {
      const edges = findLevelCrossings(envelope, level, 0.25 * (level - low))
      if (edges.length < 2 * MIN_PULSES || isPeriodic(edges)) continue
      const fit = measureEye(envelope, edges)
      const isResolved = fit.on.count > (scale > 1 ? 1.5 : 0.4) * edges.length
      if (isResolved && fit.eye > 1.1 * (best?.eye ?? 0)) best = { ...fit, edges, scale }
    }
    if (best && best.eye > 2 * MIN_EYE) break
    envelope = decimateByTwo(envelope)
  }
  if (!best || best.off.mean > MAX_OFF_LEVEL) return undefined
  const { eye, on, off, edges, scale } = best
  // A few pulses open an eye by chance more easily.
  const margin = eye / (MIN_EYE * Math.max(1, (SURE_PULSE_COUNT / (edges.length / 2)) ** 0.75))
  if (!(margin > 1)) return undefined
  const duty = on.count / (on.count + off.count)
  const clock = fitRunLengthClock(edges)
  const isClocked = clock.coherence > MIN_CLOCK_COHERENCE
  if (duty > 0.88 || (!isClocked && measureWidthClustering(edges) < MIN_CLUSTERED_SHARE)) return undefined
  // PSK and PAM have dips too, where their phase changes.
  const [excerpt, lag] = [sliceSignal(signal, 0, 4096 * scale), Math.round(3 * scale * clock.period)]
  const isShallow = off.mean > SHALLOW_OFF_LEVEL
  if (
    isShallow &&
    (hasPhaseReversals(excerpt, lag) || (duty > 0.62 && measurePhaseCoherence(excerpt, lag) < 0.5))
  )
    return undefined
  const stride = 2 * Math.ceil(edges.length / 2 / MAX_TESTED_PULSES)
  const smooth = edges.flatMap((edge, index) =>
    index % stride
      ? []
      : +isUnmodulated(signal, Math.ceil(scale * edge), Math.floor(scale * edges[index + 1])),
  )
  if (median(smooth) < 1) return undefined
  return {
    label: 'OOK',
    margin,
    symbolRate: isClocked ? 1 / (scale * clock.period) : null,
    reason: `The envelope slices into ${edges.length / 2} unmodulated pulses of regular widths.`,
    levels: { noise: off.power, signal: duty * (on.power - off.power) },
  }
}
