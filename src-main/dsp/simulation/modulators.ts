import type { Waveform } from '../../../src-preload/contract/types/generator.ts'
import type { Random } from '../../common/random.ts'
import {
  createPamLevels,
  createRealPoints,
  createPskPoints,
  createQamPoints,
  type ConstellationPoint,
} from '../constellations.ts'
import {
  createGaussianPulse,
  createRectangularPulse,
  createRrcPulse,
  applyPulseShaping,
  getRequiredSymbolCount,
  type Pulse,
} from '../pulses.ts'
import { addTone, modulateFrequency, createZeroSignal, type Signal } from '../signal.ts'

/** Creates a transmitter, each call of which returns `length` new samples of unnormalised power. */
export type Modulator = (waveform: Waveform) => (length: number, random: Random) => Signal

/** `stagger` moves Q against I, in symbols. */
const createLinearModulator =
  (points: ConstellationPoint[], stagger = 0): Modulator =>
  ({ samplesPerSymbol, rollOff }) => {
    const pulse = createRrcPulse(rollOff)
    return (length, random) => {
      const count = getRequiredSymbolCount(length, samplesPerSymbol, pulse)
      const symbols = Array.from({ length: count }, () => random.choice(points))
      const lead = random.uniform()
      const [i, q] = [0, 1].map((part) => {
        const values = Float32Array.from(symbols, (point) => point[part])
        return applyPulseShaping(values, pulse, { length, samplesPerSymbol, lead: lead + part * stagger })
      })
      return { i, q }
    }
  }

/** Continuous phase; neighbouring tones lie `index` symbol rates apart. */
const createFskModulator =
  (tones: number, index: number, makePulse: () => Pulse): Modulator =>
  ({ samplesPerSymbol }) => {
    const pulse = makePulse()
    const frequencies = createPamLevels(tones).map((level) => (level * index) / (2 * samplesPerSymbol))
    return (length, random) => {
      const symbols = new Float32Array(getRequiredSymbolCount(length, samplesPerSymbol, pulse))
      const timing = { length, samplesPerSymbol, lead: random.uniform() }
      return modulateFrequency(
        applyPulseShaping(
          symbols.map(() => random.choice(frequencies)),
          pulse,
          timing,
        ),
      )
    }
  }

const OFDM_CARRIERS = 52

/** QPSK on 52 carriers about an empty centre, with a prefix of a quarter, as wide as the single-carrier signals. */
const createOfdmTransmitter: Modulator =
  ({ samplesPerSymbol, rollOff }) =>
  (length, random) => {
    const useful = Math.round(((OFDM_CARRIERS + 1) * samplesPerSymbol) / (1 + rollOff))
    const period = useful + Math.round(useful / 4)
    const signal = createZeroSignal(length + 2 * period)
    const skipped = random.integer(period)
    for (let start = 0; start < skipped + length; start += period) {
      for (let carrier = -OFDM_CARRIERS / 2; carrier <= OFDM_CARRIERS / 2; carrier++) {
        const tone = {
          frequency: carrier / useful,
          amplitude: 1,
          phase: (Math.PI / 2) * (random.integer(4) + 0.5),
        }
        if (carrier !== 0) addTone(signal, tone, start, start + period)
      }
    }
    return { i: signal.i.slice(skipped, skipped + length), q: signal.q.slice(skipped, skipped + length) }
  }

/** The top of the audio band, in symbol rates. */
export const AUDIO_BANDWIDTH = 0.25

/** A voiced sound: harmonics of a pitch under one formant. I is the audio, at most ±1, and Q its Hilbert transform. */
function generateVoice(length: number, { samplesPerSymbol }: Waveform, random: Random): Signal {
  const top = AUDIO_BANDWIDTH / samplesPerSymbol
  const pitch = top / random.uniformRange(8, 20)
  const formant = top * random.uniformRange(0.2, 0.8)
  const tones = Array.from({ length: Math.floor(top / pitch) }, (_, harmonic) => {
    const frequency = pitch * (harmonic + 1)
    const amplitude = random.uniformRange(0.3, 1) / (1 + ((frequency - formant) / (0.2 * top)) ** 2)
    return { frequency, amplitude, phase: random.uniformRange(0, 2 * Math.PI) }
  })
  const audio = createZeroSignal(length)
  for (const tone of tones) addTone(audio, tone)
  const peak = audio.i.reduce((maximum, value) => Math.max(maximum, Math.abs(value)), 0)
  return { i: audio.i.map((value) => value / peak), q: audio.q.map((value) => value / peak) }
}

const createDsbTransmitter: Modulator = (waveform) => (length, random) => {
  const depth = random.uniformRange(0.5, 0.95)
  return {
    ...createZeroSignal(length),
    i: generateVoice(length, waveform, random).i.map((value) => 1 + depth * value),
  }
}

const createWbfmTransmitter: Modulator = (waveform) => (length, random) => {
  const deviation = (random.uniformRange(2, 3) * AUDIO_BANDWIDTH) / waveform.samplesPerSymbol
  return modulateFrequency(generateVoice(length, waveform, random).i.map((value) => deviation * value))
}

export const NOISE = 'noise'

/** RadioML 2016's eleven come first, with its names and indices. Its AM-SSB is empty; this one is not. */
export const MODULATORS = new Map<string, Modulator>([
  ['BPSK', createLinearModulator(createRealPoints(createPamLevels(2)))],
  ['QPSK', createLinearModulator(createPskPoints(4))],
  ['8PSK', createLinearModulator(createPskPoints(8, 1, 0))],
  ['PAM4', createLinearModulator(createRealPoints(createPamLevels(4)))],
  ['QAM16', createLinearModulator(createQamPoints(4))],
  ['QAM64', createLinearModulator(createQamPoints(8))],
  ['GFSK', createFskModulator(2, 0.25, () => createGaussianPulse(0.35))],
  ['CPFSK', createFskModulator(2, 0.5, createRectangularPulse)],
  ['WBFM', createWbfmTransmitter],
  ['AM-DSB', createDsbTransmitter],
  ['AM-SSB', (waveform) => (length, random) => generateVoice(length, waveform, random)],
  ['OOK', createLinearModulator(createRealPoints([0, 1]))],
  ['4FSK', createFskModulator(4, 0.5, createRectangularPulse)],
  ['OQPSK', createLinearModulator(createPskPoints(4), 0.5)],
  // The ring ratio of DVB-S2 at code rate 3/4.
  ['16APSK', createLinearModulator([...createPskPoints(4), ...createPskPoints(12, 2.85)])],
  ['OFDM', createOfdmTransmitter],
  [NOISE, () => createZeroSignal],
])
