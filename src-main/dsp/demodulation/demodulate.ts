import type { Box, Measurements } from '../../../src-preload/contract/types/bursts.ts'
import type { Demodulation, DemodulationOverrides } from '../../../src-preload/contract/types/demodulation.ts'
import { estimateDcOffset, removeDcOffset } from '../measurement/dcOffset.ts'
import { analyseBurst } from '../measurement/measure.ts'
import { computeKurtosis, sliceSignal, type Signal } from '../signal.ts'
import type { SampleSource } from '../types.ts'
import { demodulateAsynchronously } from './asynchronous.ts'
import { extractBaseband, getBasebandStep } from './baseband.ts'
import { searchFskSymbolRate } from './clockSearch.ts'
import { createEmptyDemodulation, findRepeats } from './results.ts'
import { demodulateSynchronously } from './synchronous.ts'

export interface DemodulationOptions {
  overrides?: DemodulationOverrides
  /** Measured here if they are absent and needed. */
  measurements?: Pick<Measurements, 'centre' | 'symbolRate'>
  /** Tries only the slicer for OOK and 2FSK, which is the fast path. */
  pulsesOnly?: boolean
}

const MIN_BASEBAND_SAMPLES = 48
/** Bounds the memory and the latency of one demodulation. */
const MAX_SEGMENT = { basebandSamples: 2 ** 20, samples: 2 ** 22 }
const [CARRIER_KURTOSIS, NOISE_KURTOSIS] = [1.25, 1.7]
/** Relative: two estimates of a symbol rate that are this close are the same clock. */
const RATE_TOLERANCE = 0.03

/** Equal parts of `box`, each short enough to demodulate at once. Nearly every burst is one segment. */
export function planDemodulationSegments(box: Box): Box[] {
  const maxLength = Math.min(MAX_SEGMENT.samples, MAX_SEGMENT.basebandSamples * getBasebandStep(box))
  const count = Math.ceil(box.sampleCount / maxLength)
  const getEdge = (index: number) => box.sampleStart + Math.round((index * box.sampleCount) / count)
  return Array.from({ length: count }, (_, index) => ({
    ...box,
    sampleStart: getEdge(index),
    sampleCount: getEdge(index + 1) - getEdge(index),
  }))
}

function explainFailure(signal: Signal, { modulation }: DemodulationOverrides): string {
  if (modulation) return `No ${modulation} symbols stand clear of the noise with these settings.`
  const { length } = signal.i
  const kurtosis = computeKurtosis(sliceSignal(signal, Math.floor(0.2 * length), Math.ceil(0.8 * length)))
  if (kurtosis < CARRIER_KURTOSIS)
    return 'The burst is a bare or analogue-modulated carrier: no symbols were found.'
  if (!(kurtosis < NOISE_KURTOSIS)) return 'The burst is noise or noise-like: no symbols were found.'
  return 'No OOK, FSK or PSK symbols were found.'
}

/** `box` is at most one segment long. */
export function demodulateSegment(
  recording: SampleSource,
  box: Box,
  options: DemodulationOptions = {},
): Demodulation {
  const { overrides = {}, pulsesOnly } = options
  if (box.sampleCount < MIN_BASEBAND_SAMPLES * getBasebandStep(box))
    return createEmptyDemodulation('The burst is too short to demodulate.')
  const source = removeDcOffset(recording, estimateDcOffset(recording, box))
  const baseband = extractBaseband(source, box)
  const canSlice = [undefined, 'OOK', '2FSK'].includes(overrides.modulation)
  const sliced = canSlice ? demodulateAsynchronously(baseband, overrides) : null
  const fallback = sliced?.demodulation ?? createEmptyDemodulation(explainFailure(baseband.signal, overrides))
  if (sliced?.isConclusive || pulsesOnly) return fallback

  const { centre, symbolRate: measuredRate } = options.measurements ?? analyseBurst(recording, box)
  const isSlicerRate = (rate: number) =>
    Math.abs(rate / (fallback.symbolRate ?? Infinity) - 1) < RATE_TOLERANCE
  function* listSymbolRates(): Generator<number> {
    if (overrides.symbolRate) {
      yield overrides.symbolRate
      return
    }
    if (measuredRate) yield measuredRate
    if (fallback.symbolRate && !(measuredRate && isSlicerRate(measuredRate))) yield fallback.symbolRate
    const searchedRate = fallback.packets.length === 0 && searchFskSymbolRate(baseband, box.upper - box.lower)
    if (searchedRate) yield searchedRate
  }
  for (const symbolRate of listSymbolRates()) {
    const clocked = demodulateSynchronously(source, box, { centre, symbolRate }, overrides)
    if (!clocked?.packets.length) continue
    // A pulse code that the slicer decoded need not lie on any clock.
    const isPulseCode = fallback.lineCode === 'PWM' || fallback.lineCode === 'PPM'
    const isOtherClock =
      fallback.packets.length > 0 && fallback.lineCode !== 'NRZ' && !isSlicerRate(symbolRate)
    // One tone of FSK, seen through a narrow filter, is OOK.
    const isOneTone =
      clocked.modulation === 'OOK' && fallback.modulation === '2FSK' && fallback.packets.length > 0
    if (!(clocked.pulseAnalysis && (isPulseCode || isOtherClock || isOneTone))) return clocked
  }
  return fallback
}

/** Pulse analysis, packets and bits. The parameters reported for a long burst are those of its first packets. */
export function demodulateBurst(
  recording: SampleSource,
  box: Box,
  options: DemodulationOptions = {},
): Demodulation {
  const parts = planDemodulationSegments(box).map((segment) => demodulateSegment(recording, segment, options))
  const first = parts.find(({ packets }) => packets.length > 0) ?? parts[0]
  if (parts.length === 1) return first
  const packets = parts
    .filter(({ modulation }) => modulation === first.modulation)
    .flatMap((part) => part.packets)
  return { ...first, packets, repeats: findRepeats(packets) }
}
