// A coherent receiver: matched filter, Oerder–Meyr clock recovery, Viterbi–Viterbi carrier recovery.
import type { Modulation } from '../../../src-preload/contract/types/demodulation.ts'
import { mean } from '../../common/statistics.ts'
import { createRrcPulse, evaluatePulse } from '../pulses.ts'
import { computeMovingAverage } from '../sequences.ts'
import {
  computeEnvelope,
  createZeroSignal,
  applyGain,
  computeMeanPower,
  squareSignal,
  type Signal,
} from '../signal.ts'
import { interpolateAt } from './detectors.ts'
import { fitLevels } from './levels.ts'
import type { ReceivedSymbols } from './receiver.ts'
import { recoverSymbolTimes, trackPhase } from './synchronisation.ts'

export const PSK_ORDERS: Partial<Record<Modulation, number>> = { BPSK: 2, QPSK: 4, '8PSK': 8 }

const RRC_PULSE = createRrcPulse(0.35)
const FILTER_HALF_SYMBOLS = 4
/** In symbol rates. At a quarter, MSK would pass for BPSK. */
const MAX_CARRIER_OFFSET = 0.15
/** Of an even share. FSK and a bare carrier also have discrete phases, but not every step between them. */
const MIN_STEP_USE = 0.15
const QAM_MARGIN = 2.6

function applyRrcFilter(values: Float32Array, samplesPerSymbol: number): Float32Array {
  const reach = FILTER_HALF_SYMBOLS * samplesPerSymbol
  const taps = new Float32Array(2 * reach + 1).map((_, tap) =>
    evaluatePulse(RRC_PULSE, (tap - reach) / samplesPerSymbol),
  )
  const output = new Float32Array(values.length)
  for (let index = 0; index < values.length; index++) {
    const end = Math.min(taps.length, values.length + reach - index)
    let total = 0
    for (let tap = Math.max(0, reach - index); tap < end; tap++)
      total += taps[tap] * values[index + tap - reach]
    output[index] = total
  }
  return output
}

function decidePhases(modulation: Modulation, filtered: Signal, times: Float64Array): ReceivedSymbols {
  const sampleSymbols = (plane: Float32Array) =>
    Float32Array.from(times, (time) => interpolateAt(plane, time))
  const received = { i: sampleSymbols(filtered.i), q: sampleSymbols(filtered.q) }
  const gain = 1 / Math.sqrt(computeMeanPower(received))
  applyGain(received, gain)
  const order = PSK_ORDERS[modulation] ?? 2
  const { length } = times
  let raised: Signal = received
  for (let power = 1; power < order; power *= 2) raised = squareSignal(raised, power > 1)
  const carrier = trackPhase(raised, Math.min(0.499, order * MAX_CARRIER_OFFSET))
  const constellation = createZeroSignal(length)
  const [symbols, errors, stepCounts] = [
    new Uint8Array(length),
    new Float32Array(length),
    new Uint32Array(order),
  ]
  const magnitudes = computeEnvelope(received)
  for (let index = 0; index < length; index++) {
    const position =
      (order * Math.atan2(received.q[index], received.i[index])) / (2 * Math.PI) - carrier[index]
    const nearest = Math.round(position)
    symbols[index] = ((nearest % order) + order) % order
    errors[index] = 2 * Math.abs(position - nearest)
    if (index > 0) stepCounts[(symbols[index] - symbols[index - 1] + order) % order]++
    // QPSK is drawn on the diagonals.
    const angle = (2 * Math.PI * (position + (order === 4 ? 0.5 : 0))) / order
    constellation.i[index] = magnitudes[index] * Math.cos(angle)
    constellation.q[index] = magnitudes[index] * Math.sin(angle)
  }
  const rmsError = Math.sqrt(mean(errors.map((error) => error * error)))
  // Noise spreads amplitude and phase alike. A wider spread of amplitude is ASK or QAM.
  const amplitudeSpread = Math.sqrt(Math.max(0, 1 - mean(magnitudes) ** 2))
  const grid = fitLevels(constellation.i, 4)
  const isPsk =
    Math.min(...stepCounts) * order >= MIN_STEP_USE * length - 2 &&
    stepCounts.every((count) => count > 0) &&
    amplitudeSpread < 0.2 + (1.2 * rmsError * Math.PI) / order &&
    !(order === 4 && grid.margin > QAM_MARGIN && grid.minShare > 0.15)
  const getEyeValue = (symbol: number, offset: number) => {
    const angle = (2 * Math.PI * (carrier[symbol] - (order === 4 ? 0.5 : 0))) / order
    const [i, q] = [filtered.i, filtered.q].map((plane) => interpolateAt(plane, times[symbol] + offset))
    return gain * (i * Math.cos(angle) + q * Math.sin(angle))
  }
  return {
    getEyeValue,
    modulation,
    times,
    symbols,
    errors,
    constellation,
    margin: isPsk ? 1 / (rmsError + 1e-6) : 0,
  }
}

/** One candidate for each of `modulations` and each of two pulse shapes: root-raised-cosine and rectangular. */
export function receivePsk(
  signal: Signal,
  samplesPerSymbol: number,
  modulations: Modulation[],
): ReceivedSymbols[] {
  return [applyRrcFilter, computeMovingAverage].flatMap((filter) => {
    const filtered = { i: filter(signal.i, samplesPerSymbol), q: filter(signal.q, samplesPerSymbol) }
    const power = computeEnvelope(filtered).map((magnitude) => magnitude * magnitude)
    const times = recoverSymbolTimes(power, samplesPerSymbol)
    return modulations.map((modulation) => decidePhases(modulation, filtered, times))
  })
}
