// Packets that are shorter than a frame look like the pulses of one long train. Their envelopes tell them apart: a
// pulse is a bare carrier, and a packet is keyed within, on a far finer scale than the silences around it.
import { mean, median, sum } from '../../common/statistics.ts'
import { countStftFrames } from '../spectrogram/stft.ts'
import { PACKET_GAP_PERIODS, PACKET_GAP_UNITS } from './linking.ts'
import { findTrueRuns } from './rankFilters.ts'
import { getSegmentBandwidth, mergeIntervals, type Segment, type Interval } from './segment.ts'
import { MAX_KEYED_GAP } from './segmentation.ts'
import { getBasebandFftSize, countRangeBins, type TimeFrequencyGrid } from './timeFrequencyGrid.ts'

const MIN_INTERVALS = 3
const MIN_PULSES = 6
const EXAMINED_INTERVALS = 7
const EXAMINED_FRAMES = 16

/** The power in a segment's band over the start of an interval, one value every `step` samples. */
function computePowerEnvelope(grid: TimeFrequencyGrid, segment: Segment, [start, end]: Interval) {
  const { size, hop, source } = grid
  const band = grid.getBinRange(segment)
  const bins = getBasebandFftSize(countRangeBins(band))
  const step = size / bins
  const first = Math.floor(start / hop)
  const requestedFrames = Math.min(Math.ceil(end / hop) + 1, countStftFrames(source.samples, size)) - first
  const frames = Math.min(requestedFrames, EXAMINED_FRAMES, grid.capacity)
  grid.transform(first, frames)
  const { i, q } = grid.extractBaseband({ ...band, first: 0, end: frames }, bins)
  const [from, to] = [start, end].map((sample) => Math.round((sample - first * hop) / step))
  return { powers: i.subarray(from, to).map((value, index) => value ** 2 + q[from + index] ** 2), step }
}

/** The silence that would end a packet which is keyed like this interval. Infinite if it is not keyed. */
function estimatePacketGap(grid: TimeFrequencyGrid, segment: Segment, interval: Interval): number {
  const { powers, step } = computePowerEnvelope(grid, segment, interval)
  const level = mean(powers)
  const runs = findTrueRuns(powers.length, (index) => powers[index] > 0.7 * level)
  if (runs.length < MIN_PULSES) return Infinity
  const inside = powers.subarray(runs[0][0], runs[runs.length - 1][1])
  const on = inside.filter((power) => power > 0.7 * level)
  const onLevel = mean(on)
  const off = inside.filter((power) => power < 0.2 * onLevel).length / inside.length
  // Speech and noise have dips too, but no level to return to.
  const unevenness = mean(on.map((power) => power * power)) / onLevel ** 2 - 1
  if (off < 0.3 || unevenness > 0.25) return Infinity
  // Weighted by length, so that blips of noise do not count.
  const unit = sum(runs.map(([from, to]) => (to - from) ** 2)) / on.length
  return step * Math.max(PACKET_GAP_UNITS * unit, (PACKET_GAP_PERIODS * inside.length * unit) / on.length)
}

/** A narrow line's times are blurred, so an interval may begin and end with up to an eighth of a frame of silence. */
function trimInterval(grid: TimeFrequencyGrid, segment: Segment, [start, end]: Interval): Interval {
  if (end - start > (EXAMINED_FRAMES - 3) * grid.hop) return [start, end]
  const { powers, step } = computePowerEnvelope(grid, segment, [start, end])
  const level = mean(powers)
  const [late, early] = [powers, powers.toReversed()].map((values) =>
    Math.min(grid.size / 8, step * Math.max(0, values.findIndex((power) => power > level) - 1)),
  )
  return [start + late, end - early]
}

/** Each packet of a train of keyed packets, in the band of them all. Any other segment stays whole. */
export function splitPackets(grid: TimeFrequencyGrid, segment: Segment): Segment[] {
  const intervals = mergeIntervals(segment.intervals, MAX_KEYED_GAP / getSegmentBandwidth(segment))
  if (segment.kind === 'voice' || intervals.length < MIN_INTERVALS) return [segment]
  const stride = Math.ceil(intervals.length / EXAMINED_INTERVALS)
  const gaps = intervals
    .filter((_, index) => index % stride === 0)
    .map((one) => estimatePacketGap(grid, segment, one))
  const keyed = gaps.filter(Number.isFinite)
  const packets = keyed.length > gaps.length / 2 ? mergeIntervals(intervals, median(keyed)) : []
  if (packets.length < 2) return [segment]
  return packets.map((packet) => {
    const [start, end] = trimInterval(grid, segment, packet)
    return { ...segment, start, end, onTime: end - start, intervals: [[start, end]] }
  })
}
