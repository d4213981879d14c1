// From runs to pulse analysis, packets and bits.
import type {
  DemodulationOverrides,
  LineCode,
  Packet,
  PulseAnalysis,
} from '../../../src-preload/contract/types/demodulation.ts'
import { detectLineCode, findCellPeriod, fitsGrid, WIDTH_TOLERANCE } from './lineCodeDetection.ts'
import { decodeManchester, decodeNrz, decodeRz, decodeWidths, findManchesterPhase } from './lineDecoders.ts'
import type { Run } from './slicer.ts'
import { fitSymbolGrid, quantiseRuns, type SymbolGrid } from './symbolGrid.ts'
import { clusterWidths, selectLargestClusters } from './widthClusters.ts'

export interface PulseDecoding {
  analysis: PulseAnalysis
  grid: SymbolGrid
  lineCode: LineCode | null
  packets: Packet[]
  runCount: number
}

interface PulseTrains {
  trains: Run[][]
  /** Whether a gap is the absence of a carrier, as in OOK, and can therefore separate packets. */
  isOnOff: boolean
  /** Widths closer than this cannot be told apart. */
  resolution: number
}

const MIN_RUNS = 11
const MIN_PACKET_BITS = 8
const MIN_PACKET_QUALITY = 0.6
/** The longest gap within a packet: in channel symbols, and for RZ in cells. */
const MAX_GAP = { nrz: 40, manchester: 8.5, rz: 24 }

function analysePulses(trains: Run[][], resolution: number): PulseAnalysis {
  const [pulses, gaps, periods]: number[][] = [[], [], []]
  for (const runs of trains)
    runs.forEach(({ width, high }, index) => {
      ;(high ? pulses : gaps).push(width)
      if (high && runs[index + 1]) periods.push(width + runs[index + 1].width)
    })
  return {
    pulses: clusterWidths(pulses, resolution),
    gaps: clusterWidths(gaps, resolution),
    periods: clusterWidths(periods, resolution),
    bias: 0,
    pulseWidths: Float32Array.from(pulses),
    gapWidths: Float32Array.from(gaps),
  }
}

function getMaxGap(lineCode: LineCode, analysis: PulseAnalysis, { period }: SymbolGrid): number {
  if (lineCode === 'NRZ') return MAX_GAP.nrz * period
  if (lineCode === 'RZ') return MAX_GAP.rz * findCellPeriod(analysis)
  if (lineCode !== 'PWM' && lineCode !== 'PPM') return MAX_GAP.manchester * period
  const gaps = selectLargestClusters(analysis.gaps, 2)
  const [short, long = short] = gaps
  if (lineCode === 'PPM') return Math.max(long.max, WIDTH_TOLERANCE * long.width)
  // With a fixed gap, the second cluster is the one between packets.
  const [shortPulse, longPulse = shortPulse] = selectLargestClusters(analysis.pulses, 2)
  const isDataGap = long.count > 0.25 * short.count || long.width < short.width + longPulse.width
  return 1.8 * Math.max((isDataGap ? long : short).width, longPulse.width)
}

function splitAtGaps(runs: Run[], maxGap: number): Run[][] {
  const groups: Run[][] = [[]]
  for (const run of runs) {
    if (!run.high && run.width > maxGap) groups.push([])
    else groups[groups.length - 1].push(run)
  }
  return groups.filter((group) => group.length > 0)
}

function decodePacket(
  runs: Run[],
  lineCode: LineCode,
  { analysis, grid }: Pick<PulseDecoding, 'analysis' | 'grid'>,
  isOnOff: boolean,
): Packet {
  const quantised = quantiseRuns(runs, grid)
  const { edges } = quantised
  let { channelBits } = quantised
  const isManchester = lineCode === 'Manchester' || lineCode === 'Differential Manchester'
  // A half cell without carrier at either end is indistinguishable from the silence around the packet.
  if (isManchester && isOnOff) {
    if (findManchesterPhase(channelBits) === 1) {
      channelBits = `0${channelBits}`
      edges.unshift(edges[0] - grid.period)
    }
    if (channelBits.length % 2 === 1) {
      channelBits += '0'
      edges.push(edges[edges.length - 1] + grid.period)
    }
  }
  const decodeAs = (code: LineCode) => {
    if (code === 'NRZ') return decodeNrz(channelBits, edges)
    if (code === 'RZ') return decodeRz(runs, findCellPeriod(analysis))
    if (code === 'PWM') return decodeWidths(runs, selectLargestClusters(analysis.pulses, 2), true)
    if (code === 'PPM') return decodeWidths(runs, selectLargestClusters(analysis.gaps, 2), false)
    return decodeManchester(channelBits, edges, code !== 'Manchester')
  }
  const { bits, spans, validShare } = decodeAs(lineCode)
  const otherCodes: LineCode[] = isManchester
    ? [lineCode === 'Manchester' ? 'Differential Manchester' : 'Manchester']
    : lineCode === 'PPM' || lineCode === 'RZ'
      ? [lineCode === 'PPM' ? 'RZ' : 'PPM']
      : []
  const sampleStart = Math.max(0, Math.round(edges[0]))
  return {
    sampleStart,
    sampleCount: Math.round(edges[edges.length - 1]) - sampleStart,
    lineCode,
    channelBits,
    bits,
    quality: validShare * (isManchester || lineCode === 'NRZ' ? quantised.quality : 1),
    symbolEdges: Float64Array.from(edges),
    bitSpans: Float64Array.from(spans),
    alternatives: otherCodes.flatMap((name) => {
      const other = decodeAs(name)
      return other.validShare >= 0.95 * validShare ? [{ name, bits: other.bits }] : []
    }),
  }
}

/** Null if there are too few runs to analyse. */
export function decodePulses(
  { trains: rawTrains, isOnOff, resolution }: PulseTrains,
  overrides: DemodulationOverrides,
): PulseDecoding | null {
  const trains = rawTrains.map((runs) =>
    isOnOff ? runs.slice(runs[0].high ? 0 : 1, runs[runs.length - 1].high ? undefined : -1) : runs,
  )
  // The first and last tones of FSK include the transmitter's ramp, so their widths say nothing.
  const complete = isOnOff ? trains : trains.map((runs) => runs.slice(1, -1))
  const runs = complete.flat()
  if (runs.length < MIN_RUNS) return null
  const analysis = analysePulses(complete, resolution)
  if (analysis.periods.length === 0) return null
  const { symbolRate } = overrides
  const grid = fitSymbolGrid(runs, analysis.pulses, analysis.gaps, symbolRate && 1 / symbolRate)
  analysis.bias = grid.bias
  const isForced = overrides.lineCode !== undefined || symbolRate !== undefined
  const lineCodes = overrides.lineCode
    ? [overrides.lineCode]
    : [
        detectLineCode(complete, analysis, grid),
        symbolRate || fitsGrid(complete, grid) ? ('NRZ' as const) : null,
      ]
  const decoding = { analysis, grid, runCount: runs.length }
  for (const lineCode of lineCodes.filter((code) => code !== null)) {
    const packets = trains
      .flatMap((train) => splitAtGaps(train, isOnOff ? getMaxGap(lineCode, analysis, grid) : Infinity))
      .filter((group) => group.length >= MIN_PACKET_BITS - 1)
      .map((group) => decodePacket(group, lineCode, decoding, isOnOff))
      .filter(
        ({ bits, quality }) =>
          (bits?.length ?? 0) >= MIN_PACKET_BITS && (isForced || quality >= MIN_PACKET_QUALITY),
      )
    if (packets.length > 0) return { ...decoding, lineCode, packets }
  }
  return { ...decoding, lineCode: null, packets: [] }
}
