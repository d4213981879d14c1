// Links the segments of one burst by their time and frequency extents.
import { median, quantile } from '../../common/statistics.ts'
import {
  getSegmentBandwidth,
  MIN_MESSAGE_TIME_BANDWIDTH,
  computeTimeIou,
  mergeSegments,
  getTimeBandwidthProduct,
  getSegmentDuration,
  findConnectedSegments,
  getSymmetricRatio,
  getBandOverlap,
  getTimeOverlap,
  type Segment,
} from './segment.ts'

/** Pulses farther apart than this many of their lengths are no packet. */
const MAX_PULSE_SPACING = 32
const MIN_PULSES = 4
const NEARBY_PULSES = 6
/** A packet ends at a silence longer than both of these. Random data has none. */
export const [PACKET_GAP_UNITS, PACKET_GAP_PERIODS] = [48, 8]

function isSameChannel(a: Segment, b: Segment): boolean {
  const [narrower, wider] = [getSegmentBandwidth(a), getSegmentBandwidth(b)].sort((x, y) => x - y)
  if (a.kind === 'voice' || b.kind === 'voice')
    return (
      getBandOverlap(a, b) > 0.3 * narrower &&
      wider < 6 * narrower &&
      getSymmetricRatio(a.power, b.power) < 300
    )
  return (
    getBandOverlap(a, b) > 0.5 * narrower && wider < 12 * narrower && getSymmetricRatio(a.power, b.power) < 30
  )
}

/** Raises each pulse's `reach` according to the widths and periods of nearby pulses. */
function updatePulseGaps(segments: Segment[]): void {
  const pulses = segments.filter(({ kind }) => kind === 'pulse')
  for (const train of findConnectedSegments(
    pulses,
    (pulse) => MAX_PULSE_SPACING * getSegmentDuration(pulse),
    isSameChannel,
  )) {
    if (train.length < MIN_PULSES) continue
    const lengths = Float64Array.from(train, getSegmentDuration)
    const periods = lengths.subarray(1).map((_, index) => train[index + 1].start - train[index].start)
    const gaps = periods.map((period, index) => period - lengths[index])
    train.forEach((pulse, index) => {
      const nearby = (values: Float64Array) =>
        values.subarray(Math.max(0, index - NEARBY_PULSES), index + NEARBY_PULSES)
      const period = median(nearby(periods))
      const unit = Math.min(...[lengths, gaps].map((values) => quantile(nearby(values).toSorted(), 0.25)))
      pulse.reach = Math.max(pulse.reach, PACKET_GAP_UNITS * unit, PACKET_GAP_PERIODS * period)
    })
  }
}

/** How well the time of a segment's edge is known. */
const getTimeResolution = (segment: Segment) => 2 / getSegmentBandwidth(segment)

/** A bare carrier before or after the modulation. It seems to run on into it. */
const isLeadIn = (carrier: Segment, rest: Segment) =>
  carrier.kind === 'pulse' &&
  getSegmentDuration(carrier) < 2 * getSegmentDuration(rest) &&
  getTimeOverlap(carrier, rest) < 0.9 * Math.min(getSegmentDuration(carrier), getSegmentDuration(rest)) &&
  getBandOverlap(carrier, rest) > 0.9 * getSegmentBandwidth(carrier) &&
  getSymmetricRatio(carrier.power, rest.power) < 4

const isInSameTrain = (a: Segment, b: Segment) =>
  a.kind !== 'solid' &&
  b.kind !== 'solid' &&
  getSymmetricRatio(getSegmentBandwidth(a), getSegmentBandwidth(b)) < 4 &&
  isSameChannel(a, b)

const isPacket = (segment: Segment) =>
  segment.kind === 'solid' && getTimeBandwidthProduct(segment) > 5 * MIN_MESSAGE_TIME_BANDWIDTH

function isContinuation(a: Segment, b: Segment): boolean {
  const gap = -getTimeOverlap(a, b)
  const shorter = Math.min(getSegmentDuration(a), getSegmentDuration(b))
  if (gap < -0.5 * shorter) return isLeadIn(a, b) || isLeadIn(b, a) || isInSameTrain(a, b)
  // A pause in speech, or after a bare carrier, does not lead to a whole packet.
  const getMaxGap = (segment: Segment, other: Segment) =>
    isPacket(other) && !isPacket(segment)
      ? Math.min(
          segment.reach,
          segment.kind === 'keyed'
            ? MIN_MESSAGE_TIME_BANDWIDTH / getSegmentBandwidth(segment)
            : 0.05 * segment.reach,
        )
      : segment.reach
  if (gap <= Math.max(getMaxGap(a, b), getMaxGap(b, a)) && isSameChannel(a, b)) {
    const alike = getBandOverlap(a, b) > 0.5 * Math.max(getSegmentBandwidth(a), getSegmentBandwidth(b))
    if (
      alike ||
      [a, b].every(
        (segment) =>
          segment.kind !== 'solid' || getTimeBandwidthProduct(segment) < MIN_MESSAGE_TIME_BANDWIDTH,
      )
    )
      return true
  }
  if (gap > Math.max(getTimeResolution(a), getTimeResolution(b)) || getBandOverlap(a, b) < 0) return false
  // With no gap: a fade, a drift, or a preamble with a spectrum of its own.
  const solid = a.kind === 'solid' && b.kind === 'solid'
  return (
    getSymmetricRatio(a.power, b.power) < (solid ? 2.5 : 12) ||
    getBandOverlap(a, b) > 0.6 * Math.max(getSegmentBandwidth(a), getSegmentBandwidth(b))
  )
}

/** Merges consecutive segments in one channel. */
export function linkSegments(segments: Segment[], keepsApart?: (component: Segment[]) => boolean): Segment[] {
  updatePulseGaps(segments)
  return findConnectedSegments(
    segments,
    (segment) => Math.max(segment.reach, getTimeResolution(segment)),
    isContinuation,
  ).flatMap((component) => (keepsApart?.(component) ? component : mergeSegments(component)))
}

function containsSegment(primary: Segment, secondary: Segment): boolean {
  if (getTimeOverlap(primary, secondary) < 0.7 * getSegmentDuration(secondary) - getTimeResolution(secondary))
    return false
  if (getBandOverlap(primary, secondary) < 0.6 * getSegmentBandwidth(secondary)) return false
  const denser =
    secondary.power / getSegmentBandwidth(secondary) > (4 * primary.power) / getSegmentBandwidth(primary)
  const ownSignal =
    denser &&
    computeTimeIou(primary, secondary) < 0.7 &&
    (secondary.kind === 'solid' || secondary.power > 3 * primary.power)
  const element =
    primary.kind === 'keyed' && getTimeBandwidthProduct(secondary) < 2 * MIN_MESSAGE_TIME_BANDWIDTH
  return !ownSignal || element
}

/** Joins boxes that lie within one another, but for a stronger signal on top of a weaker one. */
export const mergeNestedSegments = (segments: Segment[]) =>
  findConnectedSegments(
    segments,
    () => 0,
    (a, b) =>
      getSegmentDuration(a) * getSegmentBandwidth(a) > getSegmentDuration(b) * getSegmentBandwidth(b)
        ? containsSegment(a, b)
        : containsSegment(b, a),
  ).map(mergeSegments)
