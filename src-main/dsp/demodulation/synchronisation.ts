// Feedforward synchronisers. They have no acquisition time, so the first symbols of a burst are as good as the rest.
import { mean } from '../../common/statistics.ts'
import { computePeriodogram, interpolatePeakFrequency, nextPowerOfTwo } from '../fourier.ts'
import { computeMovingAverage } from '../sequences.ts'
import { computeMeanPower, createZeroSignal, shiftFrequency, type Signal } from '../signal.ts'

/** The SNR that the averaging window is sized to reach. */
const TARGET_SNR = 30
const [MIN_WINDOW, MAX_WINDOW] = [24, 600]
const PROBE_WINDOW = 64
/** Of the symbol rate. */
const MAX_CLOCK_ERROR = 0.02

/** The unwrapped phase, in cycles, of a noisy tone within ±`maxFrequency`. Overwrites `tone`. */
export function trackPhase(tone: Signal, maxFrequency: number): Float64Array {
  const { length } = tone.i
  const size = nextPowerOfTwo(2 * length)
  const power = computePeriodogram(tone, size)
  const maxBin = Math.floor(maxFrequency * size)
  let peak = 0
  for (let bin = -maxBin; bin <= maxBin; bin++)
    if (power[(bin + size) % size] > power[peak]) peak = (bin + size) % size
  const frequency = interpolatePeakFrequency(power, peak)
  shiftFrequency(tone, -frequency)
  const average = (width: number) => ({
    i: computeMovingAverage(tone.i, width),
    q: computeMovingAverage(tone.q, width),
  })
  const coherentShare = computeMeanPower(average(PROBE_WINDOW)) / computeMeanPower(tone) - 1 / PROBE_WINDOW
  const width = (TARGET_SNR * (1 - coherentShare)) / Math.max(1e-3, coherentShare || 0)
  const { i, q } = average(1 + 2 * Math.round(Math.max(MIN_WINDOW, Math.min(MAX_WINDOW, width)) / 2))
  const phases = new Float64Array(length)
  for (let index = 0, phase = 0; index < length; index++) {
    const angle = Math.atan2(q[index], i[index]) / (2 * Math.PI)
    phase = angle + Math.round(phase - angle)
    phases[index] = phase + frequency * index
  }
  return phases
}

/** Oerder and Meyr's estimator: the positions of the symbol centres, at which `metric` peaks on average. */
export function recoverSymbolTimes(metric: Float32Array, samplesPerSymbol: number): Float64Array {
  const count = Math.floor(metric.length / samplesPerSymbol)
  const tone = createZeroSignal(count)
  const level = mean(metric)
  for (let offset = 0; offset < samplesPerSymbol; offset++) {
    const angle = (2 * Math.PI * offset) / samplesPerSymbol
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)]
    for (let symbol = 0; symbol < count; symbol++) {
      const value = metric[symbol * samplesPerSymbol + offset] - level
      tone.i[symbol] += value * cos
      tone.q[symbol] += value * sin
    }
  }
  const phases = trackPhase(tone, MAX_CLOCK_ERROR)
  const times: number[] = []
  const getPhase = (time: number) => phases[Math.max(0, Math.min(count - 1, Math.floor(time)))]
  for (let symbol = -2, time = 0; time < count + 1 && symbol < 2 * count; symbol++) {
    time = symbol + getPhase(symbol + getPhase(time))
    if (time >= 0 && time * samplesPerSymbol < metric.length) times.push(time * samplesPerSymbol)
  }
  return Float64Array.from(times)
}
