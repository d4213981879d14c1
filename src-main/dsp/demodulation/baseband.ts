import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { quantile } from '../../common/statistics.ts'
import { getDecimatedRate, mixAndDecimate } from '../measurement/channelise.ts'
import { applyLowPass } from '../resample.ts'
import { computeMovingAverage } from '../sequences.ts'
import type { Signal } from '../signal.ts'
import type { SampleSource } from '../types.ts'

/** A burst mixed to 0 Hz. Sample n lies at sample `start` + n × `step` of the recording. */
export interface Baseband {
  signal: Signal
  start: number
  step: number
  centre: number
}

/** A half-open range of indices. */
export type Interval = [start: number, end: number]

/** The passband on either side of the centre, as a fraction of the box's bandwidth. */
const PASSBAND = 0.6
/** In baseband samples on either side, so that the first and last edges are complete. */
const MARGIN = 24
const MAX_STATISTIC_SAMPLES = 2048

/** Recording samples for each baseband sample of `box`. */
export const getBasebandStep = ({ lower, upper }: Box) =>
  Math.round(1 / getDecimatedRate(PASSBAND * (upper - lower)))

export function extractBaseband(source: SampleSource, box: Box, margin = MARGIN): Baseband {
  const step = getBasebandStep(box)
  const centre = (box.lower + box.upper) / 2
  const start = Math.max(0, Math.floor(box.sampleStart) - margin * step)
  const end = Math.min(source.samples, box.sampleStart + box.sampleCount + margin * step)
  const length = Math.max(0, Math.floor((end - start) / step))
  const mixed = mixAndDecimate(source, { start, length, rate: 1 / step, centre })
  // The mirror image of real samples can lie within the decimator's wide transition band.
  const signal = source.complex ? mixed : applyLowPass(mixed, (box.upper - box.lower) * step)
  return { signal, start, step, centre }
}

/** Evenly spread indices within `intervals`, few enough for statistics to be cheap. */
export function sampleIndices(intervals: Interval[]): number[] {
  const total = intervals.reduce((count, [start, end]) => count + end - start, 0)
  // An irrational stride cannot lock to the symbol clock.
  const stride = Math.max(1, (total / MAX_STATISTIC_SAMPLES) * Math.SQRT1_2 * 1.4)
  const indices: number[] = []
  for (const [start, end] of intervals)
    for (let position = start; position < end; position += stride) indices.push(Math.floor(position))
  return indices
}

/** Where a continuous carrier is present. Dropouts and intervals shorter than `smoothing` are ignored. */
export function findCarrierIntervals(envelope: Float32Array, smoothing: number): Interval[] {
  const level = computeMovingAverage(envelope, smoothing)
  const ascending = Float32Array.from(sampleIndices([[0, level.length]]), (index) => level[index]).sort()
  const [low, high] = [quantile(ascending, 0.002), quantile(ascending, 0.97)]
  if (low > 0.6 * high) return [[0, level.length]]
  const threshold = low + 0.3 * (high - low)
  const intervals: Interval[] = []
  for (let index = 0; index < level.length; index++) {
    if (level[index] <= threshold) continue
    const last = intervals.at(-1)
    if (last && index - last[1] < smoothing) last[1] = index + 1
    else intervals.push([index, index + 1])
  }
  // The average crosses a threshold below the midpoint early, by a known fraction of its width.
  const lead = Math.round(0.2 * smoothing)
  return intervals
    .map(([start, end]): Interval => [start && start + lead, end < level.length ? end - lead : end])
    .filter(([start, end]) => end - start > 2 * smoothing)
}
