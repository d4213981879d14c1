// On/off segmentation. STFT frames are too long to resolve a gap between slots, so it uses the region's baseband envelope.
import { mean, median } from '../../common/statistics.ts'
import { computeKurtosis, computeMeanPower, sliceSignal, type Signal } from '../signal.ts'
import { findTrueRuns } from './rankFilters.ts'
import { MIN_MESSAGE_TIME_BANDWIDTH, type SegmentKind, type Segment } from './segment.ts'
import { createLogLikelihoodRatio } from './timeEdges.ts'
import {
  getBasebandFftSize,
  countRangeFrames,
  LINE_BINS,
  countRangeBins,
  type GridRegion,
  type TimeFrequencyGrid,
} from './timeFrequencyGrid.ts'

/** What is this far under a signal counts as off. */
const BACKGROUND = 1 / 400
/** In nats. Noise-like signals then show a false gap about once in 10⁸ symbols. */
const SWITCH_COST = 9
const MARGIN_FRAMES = 2
const FAINT = 4
/** In reciprocal bandwidths, of which an OOK symbol has two. */
const SHORTEST_PACKET = 16
const SHORTEST_SLOT = 90
const LONGEST_PULSE = 200
export const MAX_KEYED_GAP = 96
const SOLID_REACH = 5
/** A second, for speech. */
const LONGEST_PAUSE = 3000

/** The likeliest path through on and off, by Viterbi's algorithm. It overwrites the evidence for each sample. */
function findOnIntervals(evidence: Float32Array): [number, number][] {
  for (let index = 0, lead = 0; index < evidence.length; index++) {
    lead = Math.max(-SWITCH_COST, Math.min(SWITCH_COST, lead)) + evidence[index]
    evidence[index] = lead
  }
  for (let index = evidence.length - 2; index >= 0; index--) {
    if (Math.abs(evidence[index]) < SWITCH_COST) evidence[index] = evidence[index + 1]
  }
  return findTrueRuns(evidence.length, (index) => evidence[index] > 0)
}

/** The share of the power that keeps its phase over `lag` samples. */
function computeCoherence({ i, q }: Signal, lag: number): number {
  let [real, imaginary, power] = [0, 0, 0]
  for (let index = lag; index < i.length; index++) {
    real += i[index] * i[index - lag] + q[index] * q[index - lag]
    imaginary += q[index] * i[index - lag] - i[index] * q[index - lag]
    power += i[index] * i[index] + q[index] * q[index]
  }
  return Math.hypot(real, imaginary) / power
}

/** `width` is the band in cycles per sample of `signal`; `purity` is the share of its power that is not noise. */
function classifySegment(signal: Signal, width: number, unresolved: boolean, purity: number): SegmentKind {
  const { length } = signal.i
  const independent = length * width
  if (independent < SHORTEST_PACKET) return 'pulse'
  const middle = sliceSignal(signal, Math.max(0, (length >> 1) - 2048), (length >> 1) + 2048)
  const carrier =
    Math.min(...[2.5, 4].map((lag) => computeCoherence(middle, Math.round(lag / width)))) / purity
  if (carrier > 0.8 && (independent < LONGEST_PULSE || unresolved)) return 'pulse'

  const parts = Array.from({ length: 8 }, (_, index) =>
    computeMeanPower(sliceSignal(signal, (index * length) >> 3, ((index + 1) * length) >> 3)),
  )
  const power = mean(parts)
  const swell = mean(parts.map((part) => (part / power - 1) ** 2)) - 16 / independent
  if (swell > (Math.max(parts[0], parts[7]) < 0.6 * power ? 0.1 : 0.5)) return 'voice'

  const faint = 0.1 * computeMeanPower(middle)
  const off = middle.i.filter((i, index) => i * i + middle.q[index] ** 2 < faint).length / middle.i.length
  return off > 0.28 || (carrier > 0.25 && computeKurtosis(middle) > 1.22) ? 'keyed' : 'solid'
}

function getMaxGap(kind: SegmentKind, duration: number, bandwidth: number): number {
  // No slot is as short as this, but a word of a remote control is.
  if (kind === 'solid' && duration * bandwidth < SHORTEST_SLOT) return duration / 3
  if (kind === 'solid') return Math.max(SOLID_REACH / bandwidth, 0.005 * duration)
  return kind === 'keyed'
    ? MAX_KEYED_GAP / bandwidth
    : Math.min((kind === 'voice' ? 3 : 1) * duration, LONGEST_PAUSE / bandwidth)
}

/** The segments during which `region` is on. `level` is its mean residual above 1. */
export function extractSegments(
  grid: TimeFrequencyGrid,
  region: GridRegion,
  level: number,
  fringe: boolean,
): Segment[] {
  const { size, hop } = grid
  const stride = Math.ceil(countRangeFrames(region) / 31)
  const backgrounds = Array.from({ length: Math.ceil(countRangeFrames(region) / stride) }, (_, index) => {
    const frame = region.first + index * stride
    return (
      grid.computeBandMean(grid.power, frame, region) / grid.computeBandMean(grid.residual, frame, region)
    )
  }).filter(Number.isFinite)
  const floor = median(grid.floor.subarray(region.low, region.high))
  const background = backgrounds.length ? median(backgrounds) : floor
  const expected = level * background * countRangeBins(region)
  // A DC offset would fill every gap.
  const spike =
    Math.max(0, grid.computeBandMean(grid.floor, 0, region) - 1.2 * floor) * countRangeBins(region)
  const keeps = spike > 0.3 * expected ? (_: number, bin: number) => grid.floor[bin] < 8 * floor : undefined
  const noise = background * countRangeBins(region) + (keeps ? 0 : spike / 3)
  const shaded = background > 2 * floor * grid.gain[region.first]
  const faint =
    level < FAINT ||
    (shaded &&
      (level < 2 * FAINT ||
        countRangeFrames(region) * countRangeBins(region) < 2 * MIN_MESSAGE_TIME_BANDWIDTH))

  const first = Math.max(0, region.first - MARGIN_FRAMES)
  const end = Math.min(grid.frames, region.end + MARGIN_FRAMES + 1)
  const bins = getBasebandFftSize(countRangeBins(region))
  const signal = grid.extractBaseband({ ...region, first, end }, bins, keeps)
  const [step, width] = [size / bins, countRangeBins(region) / bins]
  const evidence = createLogLikelihoodRatio(expected, noise + BACKGROUND * expected)
  const scores = new Float32Array(signal.i.length)
  for (let index = 0; index < scores.length; index++)
    scores[index] = width * evidence(signal.i[index] ** 2 + signal.q[index] ** 2)

  const [from, to] = [region.first - 0.5, region.end - 0.5].map((frame) => ((frame - first) * hop) / step)
  const intervals = findOnIntervals(scores).filter(([on, off]) => off > from && on < to)
  if (!intervals.length) intervals.push([Math.max(0, from), Math.min(scores.length, to)])
  const [lower, upper] = [region.low, region.high].map((bin) => (bin - 0.5) / size - 0.5)
  return intervals.map(([on, off]) => {
    const part = sliceSignal(signal, on, off)
    const whole = computeMeanPower(part)
    const onTime = (off - on) * step
    // What is beyond the region's own energy belongs to a stronger signal that crosses it.
    const power = Math.min(
      Math.max(0.1 * expected, whole - noise),
      (2 * expected * countRangeFrames(region) * hop) / onTime,
    )
    const kind = classifySegment(
      part,
      width,
      countRangeBins(region) <= LINE_BINS,
      Math.max(0.1, 1 - noise / whole),
    )
    const start = grid.frameToSample(first) + on * step
    const reach = getMaxGap(kind, onTime, upper - lower)
    const times = { start, end: start + onTime, onTime, pulses: 1, reach }
    return { ...times, intervals: [[start, times.end]], lower, upper, power, kind, fringe, faint }
  })
}
