// Synchronous non-coherent receivers for OOK and FSK.
import type { Modulation } from '../../../src-preload/contract/types/demodulation.ts'
import { argMax, mean } from '../../common/statistics.ts'
import { computeMovingAverage } from '../sequences.ts'
import { computeEnvelope, shiftFrequency, type Signal } from '../signal.ts'
import { computeTrace, createDiscriminator, interpolateAt } from './detectors.ts'
import { decideLevel, fitLevels, getLevelError, type Levels } from './levels.ts'
import type { ReceivedSymbols } from './receiver.ts'
import { recoverSymbolTimes } from './synchronisation.ts'

const ACQUISITION_SYMBOLS = 400
/** Of an even share: a level that is used less holds outliers, not symbols. */
const MIN_LEVEL_USE = 0.25
/** In symbol rates. */
const FILTER_BANK_SPACING = 0.25
/** Tones that are closer than this many symbol rates are better separated by the discriminator. */
const MIN_ORTHOGONAL_SPACING = 0.7

/** Of the power while the carrier is on. */
const MAX_OFF_POWER = 0.6
/** The squared mean over the mean square: π/4 for Rayleigh values. With ASK_MARGIN, a steady lower level is ASK. */
const [MAX_OFF_STEADINESS, ASK_MARGIN] = [0.86, 4.5]

const sampleTrace = (trace: Float32Array, times: Float64Array) =>
  Float32Array.from(times, (time) => interpolateAt(trace, time))

/** The magnitude of the filter matched to one symbol of a tone at `frequency`. */
function correlateTone(signal: Signal, frequency: number, samplesPerSymbol: number): Float32Array {
  const { i, q } = shiftFrequency({ i: signal.i.slice(), q: signal.q.slice() }, -frequency)
  return computeEnvelope({
    i: computeMovingAverage(i, samplesPerSymbol),
    q: computeMovingAverage(q, samplesPerSymbol),
  })
}

function decideSymbols(modulation: Modulation, trace: Float32Array, times: Float64Array, threshold?: number) {
  const values = sampleTrace(trace, times)
  const levels = fitLevels(values, modulation === '4FSK' ? 4 : 2)
  if (threshold !== undefined) levels.lowest = threshold - (levels.spacing * (levels.count - 1)) / 2
  return {
    modulation,
    times,
    levels,
    getEyeValue: (symbol: number, offset: number) => interpolateAt(trace, times[symbol] + offset),
    symbols: Uint8Array.from(values, (value) => decideLevel(levels, value)),
    errors: values.map((value) => getLevelError(levels, value)),
    margin: levels.minShare * levels.count >= MIN_LEVEL_USE ? levels.margin : 0,
  }
}

/** The levels at the sampling phase where the eye is widest. */
function acquireLevels(trace: Float32Array, samplesPerSymbol: number, count: number): Levels {
  const length = Math.min(ACQUISITION_SYMBOLS, Math.floor(trace.length / samplesPerSymbol))
  const first = Math.floor((trace.length - length * samplesPerSymbol) / 2)
  const fits = Array.from({ length: 8 }, (_, phase) => {
    const offset = first + Math.floor((phase * samplesPerSymbol) / 8)
    const values = new Float32Array(length).map((_, symbol) => trace[offset + symbol * samplesPerSymbol])
    return fitLevels(values, count)
  })
  return fits[argMax(fits.map(({ margin }) => margin))]
}

/** The clock is where the trace meets its levels, which also holds for pulses that are too smooth to have edges. */
function receiveTrace(
  modulation: Modulation,
  trace: Float32Array,
  samplesPerSymbol: number,
  threshold?: number,
) {
  const levels = acquireLevels(trace, samplesPerSymbol, modulation === '4FSK' ? 4 : 2)
  const metric = trace.map((value) => -(getLevelError(levels, value) ** 2))
  const times = recoverSymbolTimes(metric, samplesPerSymbol)
  return decideSymbols(modulation, trace, times, threshold)
}

export function receiveOok(signal: Signal, samplesPerSymbol: number, threshold?: number): ReceivedSymbols {
  const trace = correlateTone(signal, 0, samplesPerSymbol)
  const received = receiveTrace('OOK', trace, samplesPerSymbol, threshold)
  // The matched filter also turns the tones of FSK into two amplitudes, but without it their power is equal.
  const power = computeMovingAverage(
    computeEnvelope(signal).map((value) => value * value),
    samplesPerSymbol,
  )
  const symbolPowers = sampleTrace(power, received.times)
  const [off, on] = [0, 1].map((level) =>
    mean(symbolPowers.filter((_, index) => received.symbols[index] === level)),
  )
  // The envelope of noise has a Rayleigh distribution. The inner ring of QAM is steadier than that.
  const offValues = sampleTrace(trace, received.times).filter((_, index) => received.symbols[index] === 0)
  const offRatio = mean(offValues) ** 2 / mean(offValues.map((value) => value * value))
  const isKeyed = off < MAX_OFF_POWER * on && (offRatio < MAX_OFF_STEADINESS || received.margin > ASK_MARGIN)
  return isKeyed ? received : { ...received, margin: 0 }
}

/** At each sample, the frequency and magnitude of the strongest tone that lasts one symbol. */
function trackStrongestTone(signal: Signal, samplesPerSymbol: number, bandwidth: number) {
  const spacing = FILTER_BANK_SPACING / samplesPerSymbol
  const reach = Math.ceil(bandwidth / 2 / spacing)
  const [frequency, magnitude] = [new Float32Array(signal.i.length), new Float32Array(signal.i.length)]
  const correlate = (bin: number) => correlateTone(signal, bin * spacing, samplesPerSymbol)
  let [below, current] = [correlate(-reach - 1), correlate(-reach)]
  for (let bin = -reach; bin <= reach; bin++) {
    const above = correlate(bin + 1)
    for (let index = 0; index < magnitude.length; index++) {
      if (current[index] <= magnitude[index]) continue
      magnitude[index] = current[index]
      const shift = (above[index] - below[index]) / (2 * (2 * current[index] - above[index] - below[index]))
      frequency[index] = (bin + (Math.abs(shift) <= 1 ? shift : 0)) * spacing
    }
    ;[below, current] = [current, above]
  }
  return { frequency, magnitude }
}

/** One candidate for each of `modulations` from a discriminator, and one from a bank of matched filters. */
export function receiveFsk(
  signal: Signal,
  samplesPerSymbol: number,
  { modulations, bandwidth, threshold }: { modulations: Modulation[]; bandwidth: number; threshold?: number },
): ReceivedSymbols[] {
  const discriminate = createDiscriminator(signal)
  const candidates = [0.6, 1].flatMap((symbolFraction) => {
    const width = Math.round(symbolFraction * samplesPerSymbol)
    const trace = computeTrace(discriminate, width, 0, signal.i.length)
    return modulations.map((modulation) => receiveTrace(modulation, trace, samplesPerSymbol, threshold))
  })
  if (threshold !== undefined || candidates.some(({ margin }) => margin > 5)) return candidates
  const { frequency, magnitude } = trackStrongestTone(signal, samplesPerSymbol, bandwidth)
  const times = recoverSymbolTimes(magnitude, samplesPerSymbol)
  for (const modulation of modulations) {
    const received = decideSymbols(modulation, frequency, times.map(Math.round))
    const { count, lowest, spacing } = received.levels
    if (spacing * samplesPerSymbol < MIN_ORTHOGONAL_SPACING) continue
    const tones = Array.from({ length: count }, (_, tone) =>
      sampleTrace(correlateTone(signal, lowest + tone * spacing, samplesPerSymbol), times),
    )
    received.symbols = received.symbols.map((_, index) => argMax(tones.map((tone) => tone[index])))
    // The matched filters decide with fewer errors than the frequency estimate whose margin this is.
    if (received.margin > 2) received.margin *= 1.25
    candidates.push(received)
  }
  return candidates
}
