// An asynchronous two-level slicer: it needs no clock, so it serves pulse codes of any timing.
import { sum } from '../../common/statistics.ts'
import { sampleIndices, type Baseband, type Interval } from './baseband.ts'
import { computeTrace, type Detector } from './detectors.ts'
import { fitLevels, type Levels } from './levels.ts'

/** A pulse (`high`) or a gap, in samples of the recording. */
export interface Run {
  start: number
  width: number
  high: boolean
}

export interface SlicedTrace {
  /** The alternating runs of each interval. */
  trains: Run[][]
  levels: Levels
  threshold: number
  /** In baseband samples. */
  smoothing: number
  detect: Detector
}

/** With this margin noise causes no false edge, and more smoothing would only blur the true ones. */
const CLEAN_MARGIN = 6
const TWO_LEVEL_MARGIN = 2.1
/** On either side of the threshold, as a fraction of the level spacing. */
const HYSTERESIS = 0.12
/** As fractions of the shortest common run. */
const [SMOOTHING, GLITCH] = [0.35, 0.3]

/** The narrowest average at which two levels stand clear. A much wider one would resolve packets, not pulses. */
function chooseSmoothing(detect: Detector, indices: number[], tail: number, maxWidth: number) {
  const values = new Float32Array(indices.length)
  const fitWidth = (smoothing: number) => {
    for (let index = 0; index < values.length; index++) values[index] = detect(indices[index], smoothing)
    return { smoothing, levels: fitLevels(values, 2, tail) }
  }
  let best = fitWidth(1)
  for (let width = 3; width <= maxWidth && best.levels.margin <= CLEAN_MARGIN; width = 2 * width + 1) {
    const candidate = fitWidth(width)
    if (candidate.levels.margin > best.levels.margin) best = candidate
    else if (best.levels.margin > TWO_LEVEL_MARGIN) break
  }
  return best
}

/** A Schmitt trigger. Each edge is interpolated at the last crossing of `threshold` itself. */
function findRuns(trace: Float32Array, threshold: number, hysteresis: number, origin: number, step: number) {
  const runs: Run[] = []
  let high = trace[0] > threshold
  let [start, crossing] = [0, 0]
  for (let index = 1; index < trace.length; index++) {
    const [before, value] = [trace[index - 1] - threshold, trace[index] - threshold]
    if (before > 0 !== value > 0) crossing = index - value / (value - before)
    if (high ? value >= -hysteresis : value <= hysteresis) continue
    runs.push({ start: origin + start * step, width: (crossing - start) * step, high })
    start = crossing
    high = !high
  }
  runs.push({ start: origin + start * step, width: (trace.length - start) * step, high })
  return runs
}

/** A low quantile of the widths, weighted by time so that glitches count for little. */
export function estimateShortestRun(trains: Run[][]): number {
  const inner = trains.flatMap((runs) => runs.slice(1, -1))
  const estimates = [true, false].map((level) => {
    const widths = Float64Array.from(inner.filter(({ high }) => high === level).map(({ width }) => width))
    const common = widths.sort().subarray(0, Math.ceil(0.85 * widths.length))
    let remaining = 0.05 * sum(common)
    return common.find((width) => (remaining -= width) <= 0) ?? 0
  })
  return Math.min(...estimates)
}

function removeGlitches(runs: Run[], minWidth: number): Run[] {
  const kept: Run[] = []
  for (const run of runs) {
    const last = kept.at(-1)
    if (last && (run.high === last.high || run.width < minWidth)) last.width += run.width
    else kept.push(run)
  }
  return kept
}

/** `tail` is the smallest fraction of the time that a level is expected to take. */
export function sliceTrace(
  { start, step }: Baseband,
  detect: Detector,
  intervals: Interval[],
  { tail, threshold: givenThreshold }: { tail: number; threshold?: number },
): SlicedTrace {
  const indices = sampleIndices(intervals)
  const length = sum(intervals.map(([from, to]) => to - from))
  let { smoothing, levels } = chooseSmoothing(detect, indices, tail, length / 48)
  const getThreshold = () => givenThreshold ?? levels.lowest + levels.spacing / 2
  const findTrains = () =>
    intervals.map(([from, to]) => {
      const trace = computeTrace(detect, smoothing, from, to)
      return findRuns(trace, getThreshold(), HYSTERESIS * levels.spacing, start + from * step, step)
    })
  let trains = findTrains()
  const matched = 1 + 2 * Math.floor((SMOOTHING * estimateShortestRun(trains)) / step / 2)
  if (levels.margin < CLEAN_MARGIN && matched > smoothing) {
    smoothing = matched
    const values = Float32Array.from(indices, (index) => detect(index, matched))
    levels = { ...fitLevels(values, 2, tail), margin: levels.margin }
    trains = findTrains()
  }
  const minWidth = GLITCH * estimateShortestRun(trains)
  trains = trains.map((runs) => removeGlitches(runs, minWidth))
  return { trains, levels, threshold: getThreshold(), smoothing, detect }
}
