// Synthetic audio sources. Each sound is an analytic signal (audio in I, its Hilbert transform in Q) whose band ends at 1.
import type { Random } from '../../common/random.ts'
import { computeInverseFft, nextPowerOfTwo } from '../fourier.ts'
import { resample } from '../resample.ts'
import {
  addSignal,
  addTone,
  applyGain,
  normalisePower,
  createZeroSignal,
  sliceSignal,
  type Signal,
} from '../signal.ts'

/** Samples in one period of the highest frequency. */
const RATE = 4

type AudioSource = (length: number, random: Random) => Signal

/** Smoothly interpolated Gaussian noise of about unit variance, with a knot every `span` samples. */
export function generateSmoothNoise(length: number, span: number, random: Random): Float32Array {
  const knots = random.normals(Math.ceil(length / span) + 3)
  const lead = random.uniform()
  const curve = new Float32Array(length)
  for (let index = 0; index < length; index++) {
    const time = lead + index / span
    const knot = Math.floor(time)
    const share = time - knot
    curve[index] = knots[knot] + (knots[knot + 1] - knots[knot]) * share * share * (3 - 2 * share)
  }
  return curve
}

/** The gain at each frequency from 0 to 1: a spectral tilt, formants and a high-pass cut-off. */
function drawSpectralEnvelope(random: Random): (frequency: number) => number {
  const [corner, lowest] = [random.logUniform(0.12, 1.5), random.uniformRange(0.01, 0.12)]
  const formants = Array.from({ length: random.integer(4) }, () => ({
    at: random.uniformRange(0.08, 0.85),
    width: random.uniformRange(0.02, 0.12),
    height: random.logUniform(1, 6),
  }))
  return (frequency) =>
    frequency < lowest
      ? 0
      : formants.reduce(
          (gain, { at: index, width, height }) => gain + height / (1 + ((frequency - index) / width) ** 2),
          1,
        ) / Math.hypot(1, frequency / corner)
}

/** Gaussian noise with this gain at each frequency from 0 to `top` cycles per sample, which `gain` sees as 0 to 1. */
export function generateShapedNoise(
  length: number,
  top: number,
  gain: (share: number) => number,
  random: Random,
): Signal {
  const spectrum = createZeroSignal(nextPowerOfTwo(length))
  const bins = top * spectrum.i.length
  for (let bin = 1; bin < bins; bin++) {
    const level = gain(bin / bins)
    spectrum.i[bin] = level * random.normal()
    spectrum.q[bin] = level * random.normal()
  }
  return sliceSignal(computeInverseFft(spectrum), 0, length)
}

const normaliseLevel = (sound: Signal, level = 1) => applyGain(normalisePower(sound), level)

function applySyllabicEnvelope(sound: Signal, random: Random): Signal {
  const loudness = generateSmoothNoise(sound.i.length, RATE * random.logUniform(25, 500), random)
  const [depth, pauses] = [random.uniformRange(0.4, 1.2), random.bernoulli(0.5)]
  for (let index = 0; index < loudness.length; index++) {
    const gain = pauses
      ? Math.max(0.03, 0.8 + depth * loudness[index])
      : Math.exp(0.7 * depth * loudness[index])
    sound.i[index] *= gain
    sound.q[index] *= gain
  }
  return sound
}

const generateFormantNoise: AudioSource = (length, random) =>
  generateShapedNoise(length, 1 / RATE, drawSpectralEnvelope(random), random)
/** Falls by 10 to 30 dB over the band, as speech does on average. */
const generateLowPassNoise: AudioSource = (length, random) => {
  const [corner, order, lowest] = [
    random.uniformRange(0.12, 0.4),
    random.choice([1.5, 2]),
    random.uniformRange(0.01, 0.1),
  ]
  return generateShapedNoise(
    length,
    1 / RATE,
    (share) => +(share > lowest) / Math.hypot(1, (share / corner) ** order),
    random,
  )
}
const generateWhiteNoise: AudioSource = (length, random) => {
  const lowest = random.choice([0, 0.09])
  return generateShapedNoise(length, 1 / RATE, (share) => +(share > lowest), random)
}

/** Harmonics of a pitch that glides or holds. */
const generateVoiced: AudioSource = (length, random) => {
  const [pitch, getGain] = [random.logUniform(0.022, 0.13), drawSpectralEnvelope(random)]
  const glide = generateSmoothNoise(length, RATE * random.logUniform(60, 600), random)
  const [depth, scatter] = [random.choice([0, 0.02, 0.06, 0.12]), random.choice([0.5, 7])]
  const harmonics = createZeroSignal(Math.floor(0.9 / pitch))
  harmonics.i.forEach((_, index) => {
    const [gain, phase] = [getGain((index + 1) * pitch), scatter * random.uniform()]
    harmonics.i[index] = gain * Math.cos(phase)
    harmonics.q[index] = gain * Math.sin(phase)
  })
  const sound = createZeroSignal(length)
  for (let index = 0, phase = 0; index < length; index++) {
    phase += (2 * Math.PI * pitch * (1 + depth * glide[index])) / RATE
    const [cos, sin] = [Math.cos(phase), Math.sin(phase)]
    let real = 0
    let imaginary = 0
    for (let harmonic = harmonics.i.length - 1; harmonic >= 0; harmonic--) {
      const i = real + harmonics.i[harmonic]
      const q = imaginary + harmonics.q[harmonic]
      real = i * cos - q * sin
      imaginary = i * sin + q * cos
    }
    sound.i[index] = real
    sound.q[index] = imaginary
  }
  return sound
}

const generateSpeech: AudioSource = (length, random) =>
  addSignal(
    applySyllabicEnvelope(normaliseLevel(generateVoiced(length, random)), random),
    applySyllabicEnvelope(
      normaliseLevel(generateFormantNoise(length, random), random.logUniform(0.02, 0.5)),
      random,
    ),
  )

const createMultitoneSource =
  (minTones: number): AudioSource =>
  (length, random) => {
    const sound = createZeroSignal(length)
    for (let tone = Math.floor(random.logUniform(minTones, 13)); tone > 0; tone--) {
      const frequency = (tone === 1 ? 1 : random.uniformRange(0.08, 1)) / RATE
      addTone(sound, {
        frequency,
        amplitude: random.uniformRange(0.3, 1),
        phase: random.uniformRange(0, 2 * Math.PI),
      })
    }
    return sound
  }

const withSyllabicEnvelope =
  (sound: AudioSource): AudioSource =>
  (length, random) =>
    applySyllabicEnvelope(sound(length, random), random)

/** SSB of stationary white noise is noise, and SSB of one tone is a carrier, so only AM and FM use those sources. */
const SSB_SOURCES = [
  generateSpeech,
  generateSpeech,
  generateSpeech,
  generateVoiced,
  generateLowPassNoise,
  withSyllabicEnvelope(generateFormantNoise),
  withSyllabicEnvelope(generateWhiteNoise),
  createMultitoneSource(3),
  withSyllabicEnvelope(createMultitoneSource(2)),
]
const ALL_SOURCES = [
  ...SSB_SOURCES,
  generateFormantNoise,
  generateWhiteNoise,
  generateWhiteNoise,
  createMultitoneSource(1),
  createMultitoneSource(1),
]

/** Of unit power, with its highest frequency at 1 / `samplesPerPeriod`. */
export function generateAudio(
  length: number,
  samplesPerPeriod: number,
  random: Random,
  sideband = false,
): Signal {
  const step = RATE / samplesPerPeriod
  const sound = random.choice(sideband ? SSB_SOURCES : ALL_SOURCES)(Math.ceil(length * step) + 16, random)
  return normaliseLevel(resample(sound, 8, step, length))
}
