import type { Box, Sensitivity } from '../../../src-preload/contract/types/bursts.ts'
import { countStftFrames } from '../spectrogram/stft.ts'
import type { SampleSource } from '../types.ts'
import { mergeConstantEnvelopeSegments, mergeCorrelatedSegments } from './envelopeCorrelation.ts'
import { mergeNestedSegments, linkSegments } from './linking.ts'
import { isFullBandSignal } from './modulationTests.ts'
import { estimateStrongDcOffset, removeDcOffset } from '../measurement/dcOffset.ts'
import { detectRealSamples } from '../realSamples.ts'
import { cancelDominantBurst, findDominantBursts } from './dominantBursts.ts'
import { trimPadding } from './liveRange.ts'
import { mergeOfdmCarrier } from './ofdmCarrier.ts'
import { measurePower, normaliseByNoiseFloor } from './noiseFloor.ts'
import { splitPackets } from './packets.ts'
import {
  getBandOverlap,
  getSegmentDuration,
  getTimeBandwidthProduct,
  getTimeOverlap,
  MIN_MESSAGE_TIME_BANDWIDTH,
  type Segment,
} from './segment.ts'
import { CFAR_SETTINGS } from './sensitivity.ts'
import { detectAndCancelSignals } from './successiveCancellation.ts'
import { MAX_GRID_FFT_SIZE, LINE_BINS, TimeFrequencyGrid } from './timeFrequencyGrid.ts'

export interface DetectionOptions {
  start?: number
  count?: number
  sensitivity?: Sensitivity
}

const MIN_SAMPLES = 64
/** Anything shorter is an impulse. */
const MIN_BURST_SAMPLES = 16
const BLOCK_FRAMES = 2048
/** Fewer pulses than this have no measurable period yet, and wait for those of the other blocks. */
const SETTLED_PULSES = 12

/** About as many bins as frames, with no step near a power-of-two length. Audio gets more: its signals are narrow. */
const chooseFftSize = ({ samples, complex }: SampleSource) =>
  Math.min(
    MAX_GRID_FFT_SIZE,
    Math.max(16, 2 ** Math.floor(Math.log2((complex ? 2.2 : 5) * Math.sqrt(samples)))),
  )

/** Whether a segment is a remnant of a dominant burst: on only with it, far weaker, and no packet of its own. */
function isRemnant(segment: Segment, host: Segment, size: number): boolean {
  const duration = getSegmentDuration(segment)
  if (getTimeOverlap(segment, host) < 0.8 * duration - size || segment.power > host.power / 6) return false
  if (segment.faint || getBandOverlap(segment, host) > 0) return true
  const isImage = getBandOverlap(segment, { ...host, lower: -host.upper, upper: -host.lower }) > 0
  const isCoTimed = getTimeOverlap(segment, host) > 0.9 * getSegmentDuration(host) - size
  if (isCoTimed && host.kind === 'keyed' && (segment.kind !== 'solid' || segment.pulses > 1)) return true
  return (
    segment.power < host.power / 100 &&
    (getTimeBandwidthProduct(segment) < 3 * MIN_MESSAGE_TIME_BANDWIDTH ||
      (isCoTimed && (segment.fringe || segment.kind !== 'solid' || isImage)))
  )
}

/** Finds the dominant bursts of a transformed block, then all others in what those leave. */
function scanBlock(grid: TimeFrequencyGrid, sensitivity: Sensitivity) {
  measurePower(grid)
  const bursts = grid.source.complex ? findDominantBursts(grid) : []
  const isMasked = new Uint8Array(grid.frames)
  for (const { region, masksBand } of bursts)
    if (masksBand) isMasked.fill(1, Math.max(0, region.first - 1), region.end + 1)
  normaliseByNoiseFloor(grid, isMasked)
  for (const burst of bursts) cancelDominantBurst(grid, burst, isMasked)
  const segments = mergeOfdmCarrier(grid.source, detectAndCancelSignals(grid, CFAR_SETTINGS[sensitivity]))
  return {
    dominant: bursts.map(({ segment }) => segment),
    others: linkSegments(segments, (family) => family.length < SETTLED_PULSES),
  }
}

/** Real noise is impulsive: it has faint events that are too short to hold a message. */
const isNoiseImpulse = (segment: Segment) =>
  segment.faint && getTimeBandwidthProduct(segment) < MIN_MESSAGE_TIME_BANDWIDTH

/** A receiver's offset flickers around DC, and its converter leaves a line at half the sample rate. */
const isReceiverSpur = ({ lower, upper, faint }: Segment, size: number) =>
  (faint && Math.max(-lower, upper) * size < LINE_BINS) ||
  (0.5 - Math.max(lower, -upper)) * size < LINE_BINS / 2

/** The bursts and carriers in a range of samples, sorted by start. `report` receives the completed fraction. */
export function detectBursts(
  recording: SampleSource,
  options: DetectionOptions = {},
  report?: (done: number) => void,
): Box[] {
  const { start: first = 0, count = Infinity, sensitivity = 'normal' } = options
  const [start, end] = trimPadding(recording, first, Math.min(first + count, recording.samples))
  const samples = end - start
  if (samples < MIN_SAMPLES) return []
  const live = detectRealSamples({
    samples,
    complex: recording.complex,
    read: (from, length) => recording.read(start + from, Math.max(0, Math.min(length, samples - from))),
  })
  const source = removeDcOffset(live, estimateStrongDcOffset(live))
  const size = chooseFftSize(source)
  const hops = countStftFrames(samples, size) - 1
  const blocks = Math.ceil(hops / BLOCK_FRAMES)
  const grid = new TimeFrequencyGrid(source, size, Math.ceil(hops / blocks) + 2)
  const found: Segment[][] = []
  const dominant: Segment[] = []
  for (let block = 0; block < blocks; block++) {
    // Blocks share a frame, so that their basebands meet.
    const [first, last] = [block, block + 1].map((edge) => Math.round((edge * hops) / blocks))
    grid.transform(first, last - first + 1)
    const scanned = scanBlock(grid, sensitivity)
    // Only what meets a block's edge can go on in the next block, where the other pass may have found it.
    const [from, to] = [
      block > 0 ? first * grid.hop : -Infinity,
      block < blocks - 1 ? last * grid.hop : Infinity,
    ]
    const isOpen = ({ start, end, reach }: Segment) => Math.min(start - from, to - end) < reach + size
    dominant.push(...scanned.dominant.filter((segment) => !isOpen(segment)))
    found.push(
      scanned.dominant.filter(isOpen),
      scanned.others.filter((segment) => !scanned.dominant.some((host) => isRemnant(segment, host, size))),
    )
    report?.((0.95 * (block + 1)) / blocks)
  }
  let segments = found.flat()
  for (let round = 0; round < 2; round++)
    segments = mergeNestedSegments(mergeCorrelatedSegments(grid, linkSegments(linkSegments(segments))))
  segments = mergeConstantEnvelopeSegments(grid, segments).flatMap((segment) => splitPackets(grid, segment))
  // A harmonic may match its source's duration only now that its packets are linked.
  const keyed = dominant.filter(({ kind }) => kind === 'keyed')
  segments = segments
    .filter((segment) => !keyed.some((host) => isRemnant(segment, host, size)))
    .concat(dominant)
  report?.(1)
  if (!segments.length && isFullBandSignal(source))
    return [{ sampleStart: start, sampleCount: samples, lower: -0.5, upper: 0.5 }]
  return segments
    .filter((segment) => !isReceiverSpur(segment, size) && !isNoiseImpulse(segment))
    .filter(
      (segment) =>
        Math.min(segment.end, samples) - segment.start >= MIN_BURST_SAMPLES && segment.upper > segment.lower,
    )
    .map((segment) => {
      const [from, to] = [Math.max(0, Math.round(segment.start)), Math.min(samples, Math.round(segment.end))]
      const lower = Math.max(source.complex ? -0.5 : 0, segment.lower)
      return { sampleStart: start + from, sampleCount: to - from, lower, upper: Math.min(0.5, segment.upper) }
    })
    .sort((a, b) => a.sampleStart - b.sampleStart || a.lower - b.lower)
}
