// The first pass over a block. A transmitter that dominates the band overloads a cheap receiver: it brings
// harmonics, images, clicks and gain steps. Once it demodulates, all of those belong to its one box.
import { argMax, median, quantile, sum } from '../../common/statistics.ts'
import { demodulateBox } from '../confirmation/confirm.ts'
import { CELL_SAMPLES, findTrains, splitTrain, measureCellPowers, type Packet } from './energyDetector.ts'
import { computeRunningMean, findTrueRuns } from './rankFilters.ts'
import type { Segment } from './segment.ts'
import { cancelRegion, maskSidelobes } from './sidelobeMask.ts'
import type { BinRange, FrameRange, GridRegion, TimeFrequencyGrid } from './timeFrequencyGrid.ts'

export interface DominantBurst {
  segment: Segment
  region: GridRegion
  /** Whether its products can lie anywhere in the band: it clips the converter, is keyed, or fills the band. */
  masksBand: boolean
}

interface PacketBand extends BinRange {
  /** The share of the band that its tones fill. */
  toneShare: number
  /** False where the strongest frequency jumps to one that the time before did not hold, as when two bursts overlap. */
  isSteady: boolean
  /** Whether its peak power stays the same throughout, as one transmitter's does. */
  isLevel: boolean
}

/** Over the noise of the whole band. */
const MIN_POWER = 2.6
const DYNAMIC_RANGE = 300
const MIN_PACKET_SAMPLES = 96
const MAX_FAILURES = 6
const MIN_TRAIN_PULSES = 6
const CLEAR_MARGIN = 1.6
const LONG_TRAIN_PULSES = 24
const CHUNK_COUNT = 6
/** Under a spectrum's peak: the tones of a signal, which a clipping harmonic does not reach, and its edges. */
const [TONE_LEVEL, EDGE_LEVEL] = [1 / 6, 1 / 100]
/** A frame of noise has no bin this far above the mean. */
const PEAKED_FRAME = 16
const GUARD_FRAMES = 2

/** The noise of the whole band. AGC lowers it within a burst, so it is read in frames without a spectral peak. */
function estimateWidebandNoise(grid: TimeFrequencyGrid, cells: Float32Array): number {
  const { size, hop, frames, peaks, totals } = grid
  const live = [...peaks.subarray(0, frames).keys()].filter(
    (frame) => peaks[frame] > 0 && !grid.isEdgeFrame(frame),
  )
  const isPeaked = (frame: number) => peaks[frame] * size > PEAKED_FRAME * totals[frame]
  const powers = Float32Array.from(live, (frame) => totals[frame] / (1.5 * hop * hop))
  const stride = 1 + (cells.length >> 11)
  const sampled = cells.filter((power, cell) => cell % stride === 0 && power > 0).sort()
  const quietest = 1.7 * quantile(sampled, 0.01)
  const flat = powers.filter((_, index) => !isPeaked(live[index])).sort()
  // Where the strongest frame is flat, the signal itself resembles noise, and only its gaps show the floor.
  if (!isPeaked(live[argMax(powers)])) return quietest
  // A carrier that hardly pauses is no packet.
  if (flat.length < 0.05 * live.length && quantile(sampled, 0.15) > MIN_POWER * quietest) return Infinity
  const lowerDecile = quantile(powers.toSorted(), 0.1)
  return flat.length < 0.05 * live.length
    ? Math.max(quietest, Math.min(lowerDecile, 4 * quietest))
    : Math.min(median(flat), quantile(sampled, 0.99) / 6)
}

function getFrames(grid: TimeFrequencyGrid, { start, end }: { start: number; end: number }): FrameRange {
  const [first, last] = [start, end].map((sample) => Math.round(sample / grid.hop) - grid.firstFrame)
  return { first: Math.max(0, first), end: Math.min(grid.frames, last + 1) }
}

function averageFrames({ size, power }: TimeFrequencyGrid, frames: number[], maxCount: number): Float64Array {
  const means = new Float64Array(size)
  const count = Math.min(frames.length, maxCount)
  for (let taken = 0; taken < count; taken++) {
    const row = size * frames[Math.floor(((taken + 0.5) * frames.length) / count)]
    for (let bin = 0; bin < size; bin++) means[bin] += power[row + bin]
  }
  for (let bin = 0; bin < size && count; bin++) means[bin] /= count
  return means
}

const listFrames = ({ first, end }: FrameRange) =>
  Array.from({ length: Math.max(0, end - first) }, (_, index) => first + index)

const isShort = ({ size }: TimeFrequencyGrid, { start, end }: Packet) => end - start < 2 * size

/** The band that holds the packet's tones at any time, so that it follows a drift. It may cross the band's edge. */
function estimateBand(grid: TimeFrequencyGrid, packet: Packet, idle: Float64Array): PacketBand | undefined {
  const { size, lowestBin } = grid
  const frames = packet.pulses.flatMap((pulse) => listFrames(getFrames(grid, pulse)))
  const chunkCount = Math.min(CHUNK_COUNT, Math.ceil(frames.length / 12))
  const [isTone, total] = [new Uint8Array(size), new Float64Array(size)]
  let isSteady = true
  const levels: number[] = []
  for (let chunk = 0; chunk < chunkCount; chunk++) {
    const [from, to] = [chunk, chunk + 1].map((edge) => Math.round((edge * frames.length) / chunkCount))
    const means = averageFrames(grid, frames.slice(from, to), 24)
    levels.push(
      quantile(Float32Array.from(frames.slice(from, to), (frame) => grid.totals[frame]).sort(), 0.9),
    )
    for (let bin = 0; bin < size; bin++)
      means[bin] = bin < lowestBin ? 0 : Math.max(0, means[bin] - idle[bin])
    const excess = computeRunningMean(means, 2)
    const peakBin = argMax(excess)
    const peak = excess[peakBin]
    if (chunk > 0 && !isTone.subarray(Math.max(0, peakBin - size / 64), peakBin + size / 64 + 1).includes(1))
      isSteady = false
    for (let bin = 0; bin < size; bin++) {
      if (excess[bin] > TONE_LEVEL * peak) isTone[bin] = 1
      total[bin] += excess[bin] / chunkCount
    }
  }
  const tones = findTrueRuns(size, (bin) => isTone[bin] === 1)
  if (!tones.length) return undefined
  let [low, high] = [tones[0][0], tones[tones.length - 1][1]]
  tones.slice(1).forEach(([next], index) => {
    const end = tones[index][1]
    if (!lowestBin && next - end > 0.6 * size) [low, high] = [next, end + size]
  })
  const [peak, limit] = [total[argMax(total)], Math.max(size / 16, (high - low) / 3)]
  const isInside = (bin: number) => total[bin & (size - 1)] > EDGE_LEVEL * peak
  for (let moved = 0; moved < limit && isInside(low - 1); moved++) low--
  for (let moved = 0; moved < limit && isInside(high); moved++) high++
  // Keying that is faster than a frame leaves a line on a pedestal as wide as the band.
  const outside = sum(total.filter((_, bin) => ((bin - low) & (size - 1)) >= high - low))
  const isFast = isShort(grid, packet) && outside > 0.2 * sum(total)
  const band = isFast || high - low >= size ? { low: lowestBin, high: size } : { low, high }
  return {
    ...band,
    toneShare: isFast || tones.length === 1 ? 1 : sum(isTone) / (high - low),
    isLevel: Math.max(...levels) < 1.4 * Math.min(...levels),
    isSteady: isFast || isSteady,
  }
}

function isClipped({ source }: TimeFrequencyGrid, { pulses }: Packet): boolean {
  const { start, end } = pulses[pulses.length >> 1]
  const values = source.read(start, Math.min(1024, end - start)).map(Math.abs)
  const rail = values[argMax(values)]
  return values.filter((value) => value > 0.99 * rail).length > 0.15 * values.length
}

const sortByStrength = (packets: Packet[]) =>
  packets
    .filter(({ start, end }) => end - start >= MIN_PACKET_SAMPLES)
    .sort((a, b) => b.power * Math.sqrt(b.end - b.start) - a.power * Math.sqrt(a.end - a.start))

function createBurst(
  grid: TimeFrequencyGrid,
  packet: Packet,
  band: BinRange,
  isKeyed: boolean,
): DominantBurst {
  const { size, hop, lowestBin } = grid
  const { start, end, power, pulses, reach } = packet
  const [lower, upper] = [band.low, band.high].map((bin) => (bin - 0.5) / size - 0.5)
  const idleTime = sum(
    pulses.slice(1).map((pulse, index) => Math.max(0, pulse.start - pulses[index].end - hop)),
  )
  const hasIdleFrames = idleTime > 0.1 * (end - start)
  // A box cannot wrap, so one that crosses the edge by much takes the whole band.
  const wraps = Math.max(-lower, upper) - 0.5 > 0.25 * (upper - lower)
  return {
    segment: {
      ...{ start, end, reach, pulses: pulses.length, fringe: false, faint: false },
      kind: isKeyed ? 'keyed' : 'solid',
      lower: wraps ? -0.5 : Math.max(-0.5, lower),
      upper: wraps ? 0.5 : Math.min(0.5, upper),
      onTime: sum(pulses.map((pulse) => pulse.end - pulse.start)),
      power: 1.5 * hop * hop * power,
      intervals: [[start, end]],
    },
    region: {
      ...getFrames(grid, packet),
      low: Math.max(lowestBin, band.low),
      high: Math.min(size, band.high),
    },
    masksBand: wraps || upper - lower > 0.5 || isClipped(grid, packet) || (isKeyed && hasIdleFrames),
  }
}

/** Overlapping bursts can demodulate as the stronger of them. Under clipping, only one is left to find. */
function isOneSignal(
  { toneShare, isSteady, isLevel }: PacketBand,
  { label, margin }: { label: string; margin: number },
  { pulses }: Packet,
): boolean {
  const isClear = margin > CLEAR_MARGIN
  if (label === 'OFDM' || label === 'Chirp') return isLevel || (isSteady && toneShare > 0.7)
  if (label !== 'OOK') return isSteady || (isLevel && isClear)
  // Where the whole band falls silent between many pulses, one transmitter makes them, however it drifts.
  const energies = pulses.map(({ start, end, power }) => (end - start) * power)
  // One packet among blips of noise is no train.
  if (pulses.length >= LONG_TRAIN_PULSES)
    return energies[argMax(energies)] < 0.7 * sum(energies) && (isClear || toneShare > 0.15)
  return isClear ? isSteady || isLevel : isSteady && toneShare > (isLevel ? 0.15 : 0.7)
}

/** Needs `power`, but no noise floor. */
export function findDominantBursts(grid: TimeFrequencyGrid): DominantBurst[] {
  const { source, size, hop, frames, totals } = grid
  const offset = grid.frameToSample(0)
  const sampleCount = Math.min(source.samples - offset, (frames - 1) * hop)
  const cells = grid.getScratchBuffer('cells', Math.floor(sampleCount / CELL_SAMPLES))
  measureCellPowers(source, offset, cells)
  const noise = estimateWidebandNoise(grid, cells)
  const threshold = Math.max(MIN_POWER * noise, cells[argMax(cells)] / DYNAMIC_RANGE)
  const trains = sortByStrength(findTrains(cells, offset, threshold))
  if (!trains.length) return []
  const idleFrames = listFrames({ first: 1, end: frames - 1 }).filter(
    (frame) => totals[frame] < 3 * noise * hop * hop,
  )
  const idle = averageFrames(grid, idleFrames, 32)

  const bursts: DominantBurst[] = []
  let failures = 0
  /** With `isTwin`, it need not demodulate: it is a packet of the same train as one that did. */
  const confirm = (packet: Packet, accepts: (label: string) => boolean, isTwin = false) => {
    if (!isTwin && failures >= MAX_FAILURES + 2 * bursts.length) return undefined
    const band = estimateBand(grid, packet, idle)
    if (!band) return undefined
    const [lower, upper] = [band.low, band.high].map((bin) => (bin - 0.5) / size - 0.5)
    const box = { sampleStart: packet.start, sampleCount: packet.end - packet.start, lower, upper }
    const demodulated = isTwin ? { label: 'twin', margin: Infinity } : demodulateBox(source, box)
    // Multipath ripples a wide spectrum, and leaves no room beside it for a second signal.
    const isWideOfdm = upper - lower > 0.5 && (isTwin || demodulated?.label === 'OFDM')
    const label =
      demodulated && (isWideOfdm || isClipped(grid, packet) || isOneSignal(band, demodulated, packet))
        ? demodulated.label
        : undefined
    if (!label) failures += isShort(grid, packet) ? 0.2 : 1
    return label && accepts(label)
      ? { label, burst: createBurst(grid, packet, band, label === 'OOK') }
      : undefined
  }
  const isFullBand = (packet: Packet) => estimateBand(grid, packet, idle)?.high === grid.size
  const isOok = (label: string) => label === 'OOK'
  for (const train of trains) {
    const packets = sortByStrength(splitTrain(train))
    // The pulses of a train may be keyed packets themselves, as Mode S replies are.
    const isSparse = sum(train.pulses.map(({ start, end }) => end - start)) < 0.3 * (train.end - train.start)
    const isKeyedWithin =
      isSparse &&
      packets.length > 1 &&
      packets
        .slice(0, 3)
        .some((packet) => isShort(grid, packet) && isFullBand(packet) && confirm(packet, isOok))
    const whole = !isKeyedWithin && train.pulses.length >= MIN_TRAIN_PULSES && confirm(train, isOok)
    if (whole) bursts.push(whole.burst)
    let model: { label: string; length: number; isWide: boolean } | undefined
    for (const packet of whole ? [] : packets) {
      const length = packet.end - packet.start
      const isTwin =
        model && ((model.label === 'OFDM' && model.isWide) || Math.abs(length / model.length - 1) < 0.2)
      const confirmed = confirm(packet, (label) => !isOok(label) || isSparse || packets.length === 1, isTwin)
      if (!confirmed) continue
      bursts.push(confirmed.burst)
      if (!isTwin && confirmed.label !== 'Chirp')
        model = { label: confirmed.label, length, isWide: confirmed.burst.masksBand }
    }
  }
  return bursts
}

/** Removes a burst from the residual. Where it masks the band, only bins that are busy without it stay open. */
export function cancelDominantBurst(
  grid: TimeFrequencyGrid,
  { region, masksBand }: DominantBurst,
  isBusy: Uint8Array,
): void {
  const { size, frames, residual, floor, totals } = grid
  if (!masksBand) {
    maskSidelobes(grid, region)
    return cancelRegion(grid, region, Infinity)
  }
  const [first, end] = [Math.max(0, region.first - GUARD_FRAMES), Math.min(frames, region.end + GUARD_FRAMES)]
  const listIdle = (from: number, to: number) =>
    listFrames({ first: Math.max(0, from), end: Math.min(frames, to) }).filter((frame) => !isBusy[frame])
  const top = totals[first + argMax(totals.subarray(first, end))]
  const width = region.high - region.low
  const gaps = listFrames(region).filter(
    (frame) => grid.computeBandMean(grid.power, frame, region) * width < top / 300,
  )
  const gapChunks = Map.groupBy(gaps, (_, index) =>
    Math.floor((index * Math.min(CHUNK_COUNT, Math.ceil(gaps.length / 16))) / gaps.length),
  ).values()
  const isOpen = new Uint8Array(size)
  for (const sample of [listIdle(first - 8, first), listIdle(end, end + 8), ...gapChunks]) {
    if (sample.length < 4) continue
    const ratios = computeRunningMean(
      averageFrames(grid, sample, 24).map((power, bin) => power / floor[bin]),
      2,
    )
    const level = 4 * Math.max(1, quantile(ratios.toSorted(), 0.3))
    for (let bin = 0; bin < size; bin++)
      if (ratios[bin] > level) isOpen.fill(1, Math.max(0, bin - 1), bin + 2)
  }
  isOpen.fill(0, size / 2 - 4, size / 2 + 5).fill(0, Math.max(0, region.low - 2), region.high + 2)
  if (isOpen.includes(1)) maskSidelobes(grid, region)
  for (const [low, high] of findTrueRuns(size, (bin) => !isOpen[bin]))
    for (let frame = first; frame < end; frame++) residual.fill(0, frame * size + low, frame * size + high)
}
