// Classifies the relation of two simultaneous segments from their extents and powers.
import {
  getSegmentBandwidth,
  MIN_MESSAGE_TIME_BANDWIDTH,
  computeTimeIou,
  getTimeBandwidthProduct,
  getSegmentDuration,
  getSegmentEnergy,
  getBandOverlap,
  getTimeOverlap,
  type Segment,
} from './segment.ts'
import { LINE_BINS, type TimeFrequencyGrid } from './timeFrequencyGrid.ts'

/** `one`: parts of one signal. `product`: the secondary is a receiver or keying artefact of the primary. */
export type SegmentRelation = 'one' | 'product' | undefined

export interface SegmentPair {
  /** The stronger. */
  primary: Segment
  secondary: Segment
  /** The primary's power over the secondary's. */
  powerRatio: number
  /** The gap between their bands, in widths of the wider. */
  distance: number
  /** The secondary is on only while the primary is. */
  within: boolean
  /** At how many ends they switch together; 0 unless one of those lies inside the recording. */
  commonEnds: number
  /** Of a frame, in samples. */
  size: number
}

/** A part that is this many times weaker than its signal does not belong in the box. */
const MINOR = 30

export function createSegmentPair(
  { size, source }: TimeFrequencyGrid,
  primary: Segment,
  secondary: Segment,
): SegmentPair {
  const slack = 0.75 * size + 0.02 * Math.min(getSegmentDuration(primary), getSegmentDuration(secondary))
  const [starts, ends] = [primary.start - secondary.start, primary.end - secondary.end].map(
    (offset) => Math.abs(offset) < slack,
  )
  const seen = (starts && primary.start > slack) || (ends && primary.end < source.samples - slack)
  return {
    primary,
    secondary,
    powerRatio: primary.power / secondary.power,
    distance:
      -getBandOverlap(primary, secondary) /
      Math.max(getSegmentBandwidth(primary), getSegmentBandwidth(secondary)),
    within:
      getTimeOverlap(primary, secondary) >
      0.75 * getSegmentDuration(secondary) - 2 / getSegmentBandwidth(secondary),
    commonEnds: seen ? +starts + +ends : 0,
    size,
  }
}

const classifyByPowerRatio = ({ powerRatio }: SegmentPair): SegmentRelation =>
  powerRatio < MINOR ? 'one' : 'product'

function isLine(segment: Segment, size: number): boolean {
  const bins = getSegmentBandwidth(segment) * size
  if (segment.kind === 'voice') return bins < 3 * LINE_BINS
  return (
    segment.kind === 'pulse' ||
    (bins <= 2 * LINE_BINS && getTimeBandwidthProduct(segment) < 2 * MIN_MESSAGE_TIME_BANDWIDTH)
  )
}

function matchShoulder(pair: SegmentPair): SegmentRelation {
  const { secondary, within, distance } = pair
  return secondary.fringe && within && distance < (secondary.faint ? 1 : 0.5)
    ? classifyByPowerRatio(pair)
    : undefined
}

/** A frame or two give too rough a spectrum to hold a burst together, and nothing else is as short at that moment. */
function matchSimultaneous(pair: SegmentPair): SegmentRelation {
  const { primary, secondary, powerRatio, size } = pair
  const durations = [primary, secondary].map(getSegmentDuration)
  if (Math.min(...durations) >= size || Math.max(...durations) >= 4 * size) return undefined
  if (computeTimeIou(primary, secondary) > 0.4) return classifyByPowerRatio(pair)
  return secondary.faint || powerRatio > MINOR ? 'product' : undefined
}

/** The peak of a swing in frequency, or an oscillator settling. */
function matchExcursion({ primary, secondary, within, distance, size }: SegmentPair): SegmentRelation {
  return (within || getSegmentDuration(secondary) < size) &&
    distance < 1 &&
    getTimeBandwidthProduct(secondary) < MIN_MESSAGE_TIME_BANDWIDTH / 3 &&
    getSegmentEnergy(secondary) < 0.01 * getSegmentEnergy(primary)
    ? 'one'
    : undefined
}

/** Asymmetric key clicks and sidelobes, which the sidelobe mask misses. */
function matchSplatter({
  primary,
  secondary,
  powerRatio,
  distance,
  within,
  size,
}: SegmentPair): SegmentRelation {
  if (powerRatio < MINOR) return undefined
  const brief = getTimeBandwidthProduct(secondary) < MIN_MESSAGE_TIME_BANDWIDTH
  const atAnEnd = [primary.start, primary.end].some(
    (end) => secondary.start < end + size / 2 && secondary.end > end - size / 2,
  )
  const click = atAnEnd && getSegmentDuration(secondary) < 4 * size && powerRatio > 3 * MINOR
  const passing =
    brief ||
    (getTimeBandwidthProduct(secondary) < 5 * MIN_MESSAGE_TIME_BANDWIDTH &&
      getSegmentDuration(secondary) < 0.1 * getSegmentDuration(primary))
  const ofKeying =
    within && distance < 1.5 && passing && (primary.kind === 'keyed' || primary.kind === 'voice')
  const skirt =
    distance < 1.5 && powerRatio > (10 * getSegmentBandwidth(primary)) / getSegmentBandwidth(secondary)
  const remnant = secondary.faint && (powerRatio > 1e6 || (within && (brief || skirt)))
  const ripple = secondary.fringe && within && powerRatio > 1000
  return click || ofKeying || remnant || ripple ? 'product' : undefined
}

/** A line has no envelope to compare, but one that starts or stops with a signal belongs to it. */
function matchCommonEdges({
  primary,
  secondary,
  powerRatio,
  distance,
  within,
  commonEnds,
  size,
}: SegmentPair): SegmentRelation {
  if (!commonEnds) return undefined
  const [primaryLine, secondaryLine] = [isLine(primary, size), isLine(secondary, size)]
  const noPacket = (primaryLine || primary.kind !== 'solid') && (secondaryLine || secondary.kind !== 'solid')
  if (
    commonEnds === 2 &&
    powerRatio < MINOR &&
    (primaryLine || secondaryLine) &&
    (distance < 0.5 || (noPacket && (distance < 12 || !secondary.faint)))
  )
    return 'one'
  if (!within) return undefined
  // The sidebands of a lightly modulated carrier.
  if (primaryLine && !secondaryLine && powerRatio > MINOR && (secondary.faint || distance < 0.3)) return 'one'
  return powerRatio > 8 && (secondaryLine || getTimeBandwidthProduct(secondary) < MIN_MESSAGE_TIME_BANDWIDTH)
    ? 'product'
    : undefined
}

export const inferGeometricRelation = (pair: SegmentPair): SegmentRelation =>
  matchShoulder(pair) ??
  matchSimultaneous(pair) ??
  matchExcursion(pair) ??
  matchSplatter(pair) ??
  matchCommonEdges(pair)
