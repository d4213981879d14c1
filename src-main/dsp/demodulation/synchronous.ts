// Every modulation at a known symbol rate: each receiver is tried, and the one with the widest margin wins.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import {
  MODULATIONS,
  type Demodulation,
  type DemodulationOverrides,
  type Modulation,
  type Packet,
} from '../../../src-preload/contract/types/demodulation.ts'
import { concatFloat32 } from '../../common/rows.ts'
import { mean, sum } from '../../common/statistics.ts'
import { extractChannel } from '../measurement/channelise.ts'
import { computeEnvelope, interleaveIq, sliceSignal, type Signal } from '../signal.ts'
import type { SampleSource } from '../types.ts'
import { findCarrierIntervals } from './baseband.ts'
import { sampleEyeDiagram } from './eyeDiagram.ts'
import { receiveFsk, receiveOok } from './levelReceivers.ts'
import { PSK_ORDERS, receivePsk } from './pskReceiver.ts'
import { decodePulses } from './pulseDecoding.ts'
import { isSignificant, MIN_SYMBOLS, type ReceivedSymbols } from './receiver.ts'
import { createEmptyDemodulation, describePulses, findRepeats } from './results.ts'
import type { Run } from './slicer.ts'

/** Odd, so that a moving average over one symbol has no delay. */
const [MIN_SAMPLES_PER_SYMBOL, MAX_SAMPLES_PER_SYMBOL] = [7, 49]
const CARRIER_SMOOTHING_SYMBOLS = 12
/** The modulation is chosen on this many symbols, so that only one receiver runs over a long burst. */
const PROBE_SYMBOLS = 1500
/** A symbol with a larger error is unreliable. */
const MAX_CLEAR_ERROR = 0.7
/** In symbols. */
const MAX_TONE_PERIOD = 16
/** From the lowest tone up, as in DMR, NXDN and P25. */
const FOUR_LEVEL_DIBITS = ['11', '10', '00', '01']

const encodeGray = (symbol: number, order: number) =>
  (symbol ^ (symbol >> 1)).toString(2).padStart(Math.log2(order), '0')

/** A tone, sampled at a multiple of its frequency, also takes discrete values. */
function isPeriodic(symbols: Uint8Array): boolean {
  for (let lag = 1; lag <= MAX_TONE_PERIOD; lag++) {
    const mismatches = symbols.subarray(lag).filter((symbol, index) => symbol !== symbols[index])
    if (mismatches.length < 0.15 * (symbols.length - lag)) return true
  }
  return false
}

function computeSymbolEdges(times: Float64Array, period: number): Float64Array {
  const edges = new Float64Array(times.length + 1)
  for (let index = 0; index < times.length; index++) edges[index] = times[index] - period / 2
  edges[times.length] = times[times.length - 1] + period / 2
  return edges
}

function listPhaseReadings(symbols: Uint8Array, order: number) {
  const format = (values: Uint8Array) =>
    Array.from(values, (symbol) => encodeGray(symbol % order, order)).join('')
  const rotations = Array.from({ length: order }, (_, rotation) => ({
    name: `Rotated by ${(360 * rotation) / order}°`,
    bits: format(symbols.map((symbol) => symbol + rotation)),
  }))
  const steps = symbols.subarray(1).map((symbol, index) => symbol + order - symbols[index])
  return [...rotations, { name: 'Differential', bits: format(steps) }]
}

function createSymbolPacket({ modulation, times, symbols, errors }: ReceivedSymbols, period: number): Packet {
  const order = PSK_ORDERS[modulation]
  const formatDibits = (dibits: string[]) => Array.from(symbols, (symbol) => dibits[symbol]).join('')
  const [{ bits: channelBits }, ...alternatives] = order
    ? listPhaseReadings(symbols, order)
    : [FOUR_LEVEL_DIBITS, FOUR_LEVEL_DIBITS.toReversed()].map((dibits) => ({
        name: 'Inverted spectrum',
        bits: formatDibits(dibits),
      }))
  const symbolEdges = computeSymbolEdges(times, period)
  const sampleStart = Math.max(0, Math.round(symbolEdges[0]))
  return {
    sampleStart,
    sampleCount: Math.round(symbolEdges[times.length]) - sampleStart,
    lineCode: null,
    channelBits,
    bits: null,
    quality: errors.filter((error) => error < MAX_CLEAR_ERROR).length / errors.length,
    symbolEdges,
    bitSpans: new Float64Array(0),
    alternatives,
  }
}

/** Each run is a whole number of periods wide, so that the pulse decoder cannot change a decision. */
function convertToRuns({ times, symbols }: ReceivedSymbols, period: number): Run[] {
  const runs: Run[] = []
  symbols.forEach((symbol, index) => {
    if (index > 0 && symbol === symbols[index - 1]) runs[runs.length - 1].width += period
    else runs.push({ start: times[index] - period / 2, width: period, high: symbol === 1 })
  })
  return runs
}

/** `receptions` have one modulation, and times and levels in the recording's units. */
function describeReceptions(
  receptions: ReceivedSymbols[],
  overrides: DemodulationOverrides,
): Demodulation | null {
  const [{ modulation, levels, symbols, getEyeValue }] = receptions
  const period =
    sum(receptions.map(({ times }) => times[times.length - 1] - times[0])) /
    sum(receptions.map(({ times }) => times.length - 1))
  const common: Demodulation = {
    ...createEmptyDemodulation(null),
    modulation,
    symbolRate: 1 / period,
    eye: sampleEyeDiagram(symbols.length, (symbol, offset) => getEyeValue(symbol, offset * period)),
    deviation: levels && modulation !== 'OOK' ? (levels.spacing * (levels.count - 1)) / 2 : null,
    slicer: levels
      ? {
          trace: modulation === 'OOK' ? 'amplitude' : 'frequency',
          smoothing: 0.6 * period,
          thresholds: Array.from(
            { length: levels.count - 1 },
            (_, index) => levels.lowest + (index + 0.5) * levels.spacing,
          ),
        }
      : null,
  }
  if (levels?.count === 2) {
    const decoding = decodePulses(
      {
        trains: receptions.map((one) => convertToRuns(one, period)),
        isOnOff: modulation === 'OOK',
        resolution: 0,
      },
      { ...overrides, symbolRate: 1 / period },
    )
    if (!decoding) return null
    const clearShare = mean(
      receptions.map(
        ({ errors }) => errors.filter((error) => error < MAX_CLEAR_ERROR).length / errors.length,
      ),
    )
    for (const packet of decoding.packets) packet.quality *= clearShare
    return { ...common, ...describePulses(decoding) }
  }
  if (receptions.every(({ symbols }) => isPeriodic(symbols))) return null
  const packets = receptions.map((one) => createSymbolPacket(one, period))
  const order = PSK_ORDERS[modulation]
  return {
    ...common,
    packets,
    repeats: findRepeats(packets),
    ambiguities: [
      order
        ? `The carrier phase is known only to a multiple of ${360 / order}°, and the data may be differential.`
        : 'A receiver that inverts the spectrum swaps the upper and lower tones.',
    ],
    constellation: order
      ? concatFloat32(
          receptions.flatMap(({ constellation }) => (constellation ? [interleaveIq(constellation)] : [])),
        )
      : null,
  }
}

/** Null if no receiver finds significant symbols at `symbolRate`. */
export function demodulateSynchronously(
  source: SampleSource,
  box: Box,
  { centre, symbolRate }: { centre: number; symbolRate: number },
  overrides: DemodulationOverrides,
): Demodulation | null {
  const width = Math.min(1, Math.max(1.1 * (box.upper - box.lower), 1.6 * symbolRate))
  const samplesPerSymbol = Math.max(MIN_SAMPLES_PER_SYMBOL, Math.ceil((2.2 * width) / symbolRate) | 1)
  if (samplesPerSymbol > MAX_SAMPLES_PER_SYMBOL || box.sampleCount * symbolRate < MIN_SYMBOLS) return null
  const rate = samplesPerSymbol * symbolRate
  const start = Math.max(0, box.sampleStart - 2 / symbolRate)
  const end = Math.min(source.samples, box.sampleStart + box.sampleCount + 2 / symbolRate)
  const signal = extractChannel(
    source,
    { start, length: Math.floor((end - start) * rate), rate, centre },
    width,
  )

  const receiveBest = (part: Signal, modulations: Modulation[]) => {
    const { threshold } = overrides
    const [fsk, psk] = ['FSK', 'PSK'].map((family) => modulations.filter((name) => name.endsWith(family)))
    const fskThreshold = threshold === undefined ? undefined : (threshold - centre) / rate
    return [
      modulations.includes('OOK') ? [receiveOok(part, samplesPerSymbol, threshold)] : [],
      fsk.length > 0
        ? receiveFsk(part, samplesPerSymbol, {
            modulations: fsk,
            bandwidth: width / rate,
            threshold: fskThreshold,
          })
        : [],
      psk.length > 0 ? receivePsk(part, samplesPerSymbol, psk) : [],
    ]
      .flat()
      .filter(isSignificant)
      .sort((a, b) => b.margin - a.margin)
      .at(0)
  }
  const carrierIntervals = findCarrierIntervals(
    computeEnvelope(signal),
    CARRIER_SMOOTHING_SYMBOLS * samplesPerSymbol,
  ).filter(([from, to]) => to - from >= MIN_SYMBOLS * samplesPerSymbol)
  const probe = (modulations: Modulation[], [from, to]: number[]) =>
    receiveBest(sliceSignal(signal, from, Math.min(to, from + PROBE_SYMBOLS * samplesPerSymbol)), modulations)
  const wholeBurst = [0, signal.i.length]
  const continuous = MODULATIONS.filter((name) => name !== 'OOK')
  const longestIntervals = carrierIntervals.toSorted((a, b) => b[1] - b[0] - (a[1] - a[0])).slice(0, 2)
  const modulation =
    overrides.modulation ??
    [probe(['OOK'], wholeBurst), ...longestIntervals.map((interval) => probe(continuous, interval))]
      .filter((reception) => reception !== undefined)
      // Packets of any modulation look like OOK, but with far fewer transitions than symbols.
      .filter(
        ({ symbols }) =>
          symbols.filter((symbol, index) => symbol !== symbols[index - 1]).length > 0.1 * symbols.length,
      )
      .sort((a, b) => b.margin - a.margin)
      .at(0)?.modulation
  if (!modulation) return null

  const receptions = (modulation === 'OOK' ? [wholeBurst] : carrierIntervals).flatMap(([from, to]) => {
    const reception = receiveBest(sliceSignal(signal, from, to), [modulation])
    if (!reception) return []
    const { times, levels, getEyeValue } = reception
    const isFsk = modulation.endsWith('FSK')
    const toTraceUnits = (value: number) => (isFsk ? centre + value * rate : value)
    return {
      ...reception,
      times: times.map((time) => start + (from + time) / rate),
      levels: levels && {
        ...levels,
        lowest: toTraceUnits(levels.lowest),
        spacing: levels.spacing * (isFsk ? rate : 1),
      },
      getEyeValue: (symbol: number, offset: number) => toTraceUnits(getEyeValue(symbol, offset * rate)),
    }
  })
  return receptions.length > 0 ? describeReceptions(receptions, overrides) : null
}
