// Transmitter, channel and receiver impairments. `severity`, from 0 to 1, scales them.
import type { Random } from '../../common/random.ts'
import { resample } from '../resample.ts'
import {
  addSignal,
  addTone,
  applyGain,
  normalisePower,
  shiftFrequency,
  sliceSignal,
  type Signal,
} from '../signal.ts'
import { generateSmoothNoise } from './audioSource.ts'

export interface ImpairmentSettings {
  samplesPerSymbol: number
  /** In cycles per sample. */
  bandwidth: number
  severity: number
}

/** Applies a gain and a phase rotation in radians to each sample, in place. */
function applyGainAndPhase({ i, q }: Signal, gains: Float32Array, phases: Float32Array): void {
  for (let index = 0; index < i.length; index++) {
    const [cos, sin] = [gains[index] * Math.cos(phases[index]), gains[index] * Math.sin(phases[index])]
    const real = i[index] * cos - q[index] * sin
    q[index] = i[index] * sin + q[index] * cos
    i[index] = real
  }
}

/** Applies power ramps, frequency settling and drift, phase noise, compression, fading and an echo. Returns unit power. */
export function applyChannel(
  sent: Signal,
  { samplesPerSymbol, bandwidth, severity }: ImpairmentSettings,
  random: Random,
): Signal {
  const { length } = sent.i
  const drawImpairment = (probability: number, low: number, high: number) =>
    random.bernoulli(probability) ? severity * random.logUniform(low, high) : 0
  const { i, q } = normalisePower(sent)
  const ramp = random.bernoulli(0.5)
    ? Math.min(0.05 * length, samplesPerSymbol * random.logUniform(0.3, 12))
    : 0
  const pull = drawImpairment(0.2, 0.01, 0.4) * severity * bandwidth * random.choice([-1, 1])
  const settling = Math.exp(-1 / Math.min(0.1 * length, samplesPerSymbol * random.logUniform(1, 30)))
  const drift = generateSmoothNoise(length, samplesPerSymbol * random.logUniform(100, 3000), random)
  const driftSize = drawImpairment(0.35, 0.0003, 0.03) * severity * bandwidth
  const jitter = (drawImpairment(0.5, 0.005, 0.1) * random.uniform()) / Math.sqrt(samplesPerSymbol)
  const fading = generateSmoothNoise(length, samplesPerSymbol * random.logUniform(60, 3000), random)
  const [fadingDepth, compression] = [drawImpairment(0.3, 0.02, 0.3), drawImpairment(0.25, 0.02, 0.25)]
  const [gains, phases] = [new Float32Array(length), new Float32Array(length)]
  for (let index = 0, phase = 0, offset = pull; index < length; index++, offset *= settling) {
    phases[index] = phase +=
      2 * Math.PI * (offset + driftSize * drift[index]) + (jitter && jitter * random.normal())
    const keyed = ramp ? Math.min(1, (index + 1) / ramp, (length - index) / ramp) : 1
    gains[index] =
      (keyed * Math.max(0.2, 1 + fadingDepth * fading[index])) /
      Math.sqrt(1 + compression * (i[index] ** 2 + q[index] ** 2))
  }
  applyGainAndPhase(sent, gains, phases)
  if (random.bernoulli(0.35)) {
    const delay = random.logUniform(0.05, 1.5) / bandwidth
    const strength = random.logUniform(0.05, 0.6) * (delay * bandwidth < 0.3 ? 1 : Math.sqrt(severity))
    addSignal(
      sent,
      applyGain(
        shiftFrequency(resample(sent, -delay, 1, length), 0, random.uniformRange(0, 2 * Math.PI)),
        strength,
      ),
    )
  }
  return normalisePower(sent)
}

/** Adds an unmodulated lead-in, an inter-packet gap, an in-band spur and impulses, in place. */
export function addInterference(
  signal: Signal,
  { bandwidth, severity }: ImpairmentSettings,
  random: Random,
): Signal {
  const { length } = signal.i
  const drawSegment = (start: number, maximum: number) =>
    sliceSignal(signal, start, start + length * random.uniformRange(0.02, maximum))
  if (random.bernoulli(0.1)) {
    const lead = applyGain(drawSegment(0, 0.05 + 0.25 * severity), 0)
    addTone(lead, { frequency: 0, amplitude: 1, phase: random.uniformRange(0, 2 * Math.PI) })
  }
  if (random.bernoulli(0.1 * severity)) applyGain(drawSegment(random.integer(0.7 * length), 0.25), 0)
  if (random.bernoulli(0.15)) {
    addTone(signal, {
      frequency: random.uniformRange(-0.6, 0.6) * bandwidth,
      amplitude: severity * random.logUniform(0.03, 0.3),
      phase: 0,
    })
  }
  for (let clicks = random.bernoulli(0.08) ? 1 + random.integer(6) : 0; clicks > 0; clicks--) {
    signal.i[random.integer(length)] += (severity * random.normal()) / bandwidth
  }
  return signal
}

/** Applies IQ imbalance, DC offset, clipping and quantisation to a signal of about unit power, in place. */
export function applyReceiverImpairments(
  signal: Signal,
  severity: number,
  random: Random,
  isNearField = false,
): Signal {
  const { i, q } = signal
  const drawImpairment = (probability: number, maximum: number) =>
    random.bernoulli(probability) ? severity * maximum * random.normal() : 0
  const [imbalance, skew, offset] = [
    drawImpairment(0.25, 0.08),
    drawImpairment(0.25, 0.08),
    drawImpairment(isNearField ? 0.7 : 0.15, 0.12),
  ]
  const clipLevel = random.bernoulli(isNearField ? 0.7 : 0.15)
    ? random.uniformRange(0.3, 1.6) + 1.5 * (1 - severity)
    : Infinity
  const quantisationStep = random.bernoulli(0.15) ? severity * random.logUniform(0.02, 0.5) : 0
  const quantise = (value: number) =>
    Math.max(
      -clipLevel,
      Math.min(clipLevel, quantisationStep ? quantisationStep * Math.round(value / quantisationStep) : value),
    )
  for (let index = 0; index < i.length; index++) {
    q[index] = quantise(q[index] * (1 + imbalance) + skew * i[index])
    i[index] = quantise(i[index] + offset)
  }
  return signal
}
