// The features of one transmission, from the boxes that it consists of.
import type { LineCode, Packet, WidthCluster } from '../../../src-preload/contract/types/demodulation.ts'
import { argMax, median, sum } from '../../common/statistics.ts'
import { sampleEvenly } from './medoid.ts'
import { listRunLengths, type Observation } from './observation.ts'
import { MAX_HEADER_RUNS, MAX_MODE_COUNT, type BurstFeatures, type WidthMode } from './signature.ts'

/** Of the largest cluster: rarer widths are glitches, pauses or accidents of the payload. */
const MIN_MODE_FRACTION = 0.04
/** Packets whose durations differ by less than this ratio are repeats. */
const REPEAT_TOLERANCE = 1.06
const MAX_COMPARED_PACKETS = 64
/** In runs. */
const PREAMBLE = { minLength: 12, maxStart: 8 }

/** `logRate` is that of the sample rate. Weights are square roots of counts, which vary with the payload. */
export function listWidthModes(clusters: WidthCluster[], logRate: number): WidthMode[] {
  const kept = clusters
    .toSorted((a, b) => b.count - a.count)
    .filter(
      ({ count }, rank, [largest]) =>
        rank < MAX_MODE_COUNT && count >= Math.max(2, MIN_MODE_FRACTION * largest.count),
    )
    .sort((a, b) => a.width - b.width)
  const total = sum(kept.map(({ count }) => Math.sqrt(count)))
  return kept.map(({ width, count }) => ({
    logWidth: Math.log(width) - logRate,
    weight: Math.sqrt(count) / total,
  }))
}

/** A preamble is a streak of equal cycles at the start of a packet. Its first cycles are often distorted. */
function describePreamble(
  runs: number[],
  lineCode: LineCode | null,
): Pick<BurstFeatures, 'preambleLength' | 'header'> {
  // In a pulse code, equal data bits are equal cycles too.
  if (lineCode === 'PWM' || lineCode === 'PPM')
    return { preambleLength: NaN, header: runs.slice(0, MAX_HEADER_RUNS).map(Math.log) }
  for (let start = 0; start <= PREAMBLE.maxStart; start++) {
    let end = start + 2
    while (end < runs.length && runs[end] === runs[end - 2]) end++
    if (end - start < PREAMBLE.minLength) continue
    const unit = (runs[start] + runs[start + 1]) / 2
    return {
      preambleLength: Math.log(end),
      header: runs.slice(end, end + MAX_HEADER_RUNS).map((length) => Math.log(length / unit)),
    }
  }
  return { preambleLength: NaN, header: [] }
}

/** The packet whose duration accounts for the most time, so that a truncated one or a lead-in is not chosen. */
function findTypicalPacket<Range extends { sampleCount: number }>(packets: Range[]): Range {
  const sample = sampleEvenly(packets, MAX_COMPARED_PACKETS)
  const listRepeats = ({ sampleCount }: Range) =>
    sample.filter((other) => Math.abs(Math.log(other.sampleCount / sampleCount)) < Math.log(REPEAT_TOLERANCE))
  const repeats = listRepeats(
    sample[argMax(sample.map((packet) => sum(listRepeats(packet).map(({ sampleCount }) => sampleCount))))],
  )
  return repeats.sort((a, b) => a.sampleCount - b.sampleCount)[repeats.length >> 1]
}

/** `parts` follow one another in time. */
export function describeTransmission(parts: Observation[], sampleRate: number | null): BurstFeatures {
  const logRate = Math.log(sampleRate ?? 1)
  const toLogTime = (samples: number) => Math.log(samples) - logRate
  const toLogRate = (perSample: number | null) => Math.log(perSample ?? NaN) + logRate
  const isKeyed = parts[0].keying !== 'none'
  const ranges = parts.flatMap((part) => {
    const packets = isKeyed ? part.demodulation.packets : []
    return packets.length > 0
      ? packets.map((packet) => ({
          sampleStart: packet.sampleStart,
          sampleCount: packet.sampleCount,
          part,
          packet: packet as Packet | undefined,
        }))
      : { ...part.box, part, packet: undefined }
  })
  const last = ranges[ranges.length - 1]
  const typical = findTypicalPacket(ranges)
  const { keying, demodulation, measurements, verdict, label, power, isSignal } = typical.part
  const repeats = ranges.filter(({ sampleCount }) => sampleCount > typical.sampleCount / 2)
  const measureBetweenRepeats = (getOrigin: (range: typeof typical) => number) =>
    repeats.length > 1
      ? toLogTime(
          median(repeats.slice(1).map(({ sampleStart }, index) => sampleStart - getOrigin(repeats[index]))),
        )
      : NaN
  const runs = typical.packet ? listRunLengths(typical.packet.channelBits) : []
  const analysis = isKeyed ? demodulation.pulseAnalysis : null
  return {
    keying,
    isClutter: !isSignal,
    hasSampleRate: sampleRate !== null,
    modulation:
      isKeyed || verdict !== 'known'
        ? demodulation.packets.length > 0 || isKeyed
          ? demodulation.modulation
          : null
        : label,
    lineCode: isKeyed ? demodulation.lineCode : null,
    symbolPeriod: -toLogRate(isKeyed ? demodulation.symbolRate : measurements.symbolRate),
    bandwidth: toLogRate(measurements.bandwidth),
    deviation: toLogRate(demodulation.deviation),
    packetDuration: toLogTime(typical.sampleCount),
    transmissionDuration: toLogTime(last.sampleStart + last.sampleCount - ranges[0].sampleStart),
    pulseCount: Math.log(Math.ceil(runs.length / 2) || NaN),
    packetGap: measureBetweenRepeats(({ sampleStart, sampleCount }) => sampleStart + sampleCount),
    repeatCount: Math.log(repeats.length),
    repeatPeriod: measureBetweenRepeats(({ sampleStart }) => sampleStart),
    power,
    pulses: listWidthModes(analysis?.pulses ?? [], logRate),
    gaps: listWidthModes(analysis?.gaps ?? [], logRate),
    periods: listWidthModes(analysis?.periods ?? [], logRate),
    ...describePreamble(runs, demodulation.lineCode),
  }
}
