// Two simultaneous segments are one signal if their envelopes correlate: negatively for FSK tones, and positively for
// sidebands, harmonics and receiver images. Independent signals are uncorrelated.
import { mean, sum } from '../../common/statistics.ts'
import { computeKurtosis } from '../signal.ts'
import { countStftFrames } from '../spectrogram/stft.ts'
import {
  inferGeometricRelation,
  createSegmentPair,
  type SegmentPair,
  type SegmentRelation,
} from './relations.ts'
import {
  getSegmentBandwidth,
  computeTimeIou,
  mergeSegments,
  getSegmentDuration,
  getTimeBandwidthProduct,
  MIN_MESSAGE_TIME_BANDWIDTH,
  forEachNearbyPair,
  findConnectedSegments,
  getSymmetricRatio,
  getTimeOverlap,
  type Segment,
} from './segment.ts'
import {
  getBasebandFftSize,
  countRangeBins,
  type BinRange,
  type TimeFrequencyGrid,
} from './timeFrequencyGrid.ts'

const CHUNKS = 16
/** Student's t over the chunks. Independent signals pass about once in 5,000 pairs. */
const SIGNIFICANT = 4.5
/** Two signals on one symbol clock correlate by up to 0.4. */
const MIN_CORRELATION = 0.5
/** How much is compared: in reciprocal bandwidths, and in pulses. */
const [COMPARED_SYMBOLS, COMPARED_PULSES] = [1500, 64]

/** Their correlation, or 0 where it could be chance. */
function computeSignificantCorrelation(a: Float32Array, b: Float32Array): number {
  const [meanA, meanB] = [mean(a), mean(b)]
  const chunks = new Float64Array(CHUNKS)
  let [spreadA, spreadB] = [0, 0]
  for (let index = 0; index < a.length; index++) {
    chunks[Math.floor((index * CHUNKS) / a.length)] += (a[index] - meanA) * (b[index] - meanB)
    spreadA += (a[index] - meanA) ** 2
    spreadB += (b[index] - meanB) ** 2
  }
  const typical = mean(chunks)
  const error = Math.sqrt(mean(chunks.map((chunk) => (chunk - typical) ** 2)) / (CHUNKS - 1))
  const value = (typical * CHUNKS) / Math.sqrt(spreadA * spreadB)
  return Math.abs(typical) > SIGNIFICANT * error || (value > 0.7 && typical > 2 * error) ? value : 0
}

/** The envelope of noise has a variance of 0.27 times its squared mean, and that of QAM under 0.2. */
const isNoiseLike = (envelope: Float32Array) =>
  Math.abs(mean(envelope.map((value) => value * value)) / mean(envelope) ** 2 - 1.27) < 0.05

/** Transforms the interval in which both segments are on, and returns a function from a band to its envelope. */
function createEnvelopeReader(
  grid: TimeFrequencyGrid,
  a: Segment,
  b: Segment,
): ((band: BinRange) => Float32Array) | undefined {
  const { hop, size } = grid
  const [start, end] = [Math.max(a.start, b.start), Math.min(a.end, b.end)]
  const needs = [a, b].flatMap((segment) => [
    COMPARED_SYMBOLS / getSegmentBandwidth(segment),
    segment.kind === 'solid' ? 0 : (COMPARED_PULSES * getSegmentDuration(segment)) / segment.pulses,
  ])
  // Their common start and end are no evidence.
  const length = Math.min(0.94 * (end - start), Math.max(...needs), (grid.capacity - 3) * hop)
  const [from, to] = [(start + end - length) / 2, (start + end + length) / 2]
  const first = Math.floor(from / hop)
  const frames = Math.min(Math.ceil(to / hop) + 1, countStftFrames(grid.source.samples, size)) - first
  const bins = getBasebandFftSize(
    Math.min(size, Math.max(getSegmentBandwidth(a), getSegmentBandwidth(b)) * size + 1),
  )
  if ((length * bins) / size < 2 * CHUNKS) return undefined
  grid.transform(first, frames)
  return (band) => {
    const { i, q } = grid.extractBaseband({ ...band, first: 0, end: frames }, bins)
    const [skipped, kept] = [from, to].map((sample) => Math.floor(((sample - first * hop) * bins) / size))
    for (let index = 0; index < i.length; index++)
      i[index] = Math.sqrt(i[index] * i[index] + q[index] * q[index])
    return i.subarray(skipped, kept)
  }
}

function splitBand(band: BinRange): BinRange[] {
  const middle = band.low + (countRangeBins(band) >> 1)
  return [
    { ...band, high: middle },
    { ...band, low: middle },
  ]
}

/** What their envelopes show. */
const isMessage = (segment: Segment) =>
  segment.kind !== 'keyed' &&
  segment.kind !== 'pulse' &&
  getTimeBandwidthProduct(segment) > MIN_MESSAGE_TIME_BANDWIDTH

function inferEnvelopeRelation(
  grid: TimeFrequencyGrid,
  { primary, secondary, distance, powerRatio, within }: SegmentPair,
): SegmentRelation {
  if (
    getTimeOverlap(primary, secondary) <
    0.6 * Math.min(getSegmentDuration(primary), getSegmentDuration(secondary))
  )
    return undefined
  if (primary.kind === 'pulse' || secondary.kind === 'pulse') return undefined
  const together = computeTimeIou(primary, secondary) > 0.7
  const broken = [primary, secondary].filter(({ kind }) => kind !== 'solid').length
  const peers = powerRatio < 20 && (distance < 2 || (broken === 2 && (together || distance < 30)))
  const minor = powerRatio > 8 && within && (together || broken === 2)
  const readEnvelope = peers || minor ? createEnvelopeReader(grid, primary, secondary) : undefined
  if (!readEnvelope) return undefined
  const [primaryBand, secondaryBand] = [grid.getBinRange(primary), grid.getBinRange(secondary)]
  const envelopes = [readEnvelope(primaryBand), readEnvelope(secondaryBand)]
  const whole = computeSignificantCorrelation(envelopes[0], envelopes[1])
  // OFDM on both sides of its empty centre.
  const level =
    getSymmetricRatio(powerRatio, getSegmentBandwidth(primary) / getSegmentBandwidth(secondary)) < 2
  if (level && distance < 0.3 && computeTimeIou(primary, secondary) > 0.97 && envelopes.every(isNoiseLike))
    return 'one'
  if (peers && whole < -0.1) return 'one'
  if (whole > MIN_CORRELATION)
    return powerRatio < 8 || (powerRatio < 100 && distance < 1.5) ? 'one' : 'product'
  if (!minor || !together) return undefined
  // The image of FSK has no envelope to compare, but its halves have.
  const half = readEnvelope(splitBand(primaryBand)[0])
  return splitBand(secondaryBand).some(
    (band) => computeSignificantCorrelation(half, readEnvelope(band)) > MIN_CORRELATION,
  )
    ? 'product'
    : undefined
}

/** Merges the segments of one signal, and drops its spurious products. */
export function mergeCorrelatedSegments(grid: TimeFrequencyGrid, segments: Segment[]): Segment[] {
  const products = new Set<Segment>()
  const links = new Map<Segment, Set<Segment>>()
  forEachNearbyPair(
    segments,
    () => 0,
    (a, b) => {
      const [primary, secondary] = [segments[a], segments[b]].sort((x, y) => y.power - x.power)
      if (products.has(secondary)) return
      const pair = createSegmentPair(grid, primary, secondary)
      // Audio has no images, and its receiver's AGC moves the envelopes of all its signals together.
      if (!grid.source.complex && pair.distance > 0 && isMessage(pair.primary) && isMessage(pair.secondary))
        return
      const relation = inferGeometricRelation(pair) ?? inferEnvelopeRelation(grid, pair)
      if (relation === 'product') products.add(secondary)
      if (relation === 'one') links.set(primary, (links.get(primary) ?? new Set<Segment>()).add(secondary))
    },
  )
  const related = (a: Segment, b: Segment) => Boolean(links.get(a)?.has(b) || links.get(b)?.has(a))
  return findConnectedSegments(
    segments.filter((segment) => !products.has(segment)),
    () => 0,
    related,
  ).map(mergeSegments)
}

/** FM by a steady tone is a comb of lines with no start or end to tie them. Only their sum has a constant envelope. */
export function mergeConstantEnvelopeSegments(grid: TimeFrequencyGrid, segments: Segment[]): Segment[] {
  const { samples } = grid.source
  const lasting = new Set(segments.filter((segment) => getSegmentDuration(segment) > 0.9 * samples))
  const powers = [...lasting].map(({ power }) => power)
  if (lasting.size < 3 || Math.max(...powers) > 0.75 * sum(powers)) return segments
  const whole = mergeSegments([...lasting])
  const band = grid.getBinRange(whole)
  const frames = Math.min(grid.capacity, 64, Math.floor(samples / grid.hop) - 2)
  grid.transform(Math.floor((samples / grid.hop - frames) / 2) + 1, frames)
  const steady =
    computeKurtosis(
      grid.extractBaseband({ ...band, first: 0, end: frames }, getBasebandFftSize(countRangeBins(band))),
    ) < 1.25
  return steady ? [whole, ...segments.filter((segment) => !lasting.has(segment))] : segments
}
