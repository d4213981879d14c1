// Transmitters written from the textbook definitions, independent of the receivers under test.
import { Random } from '../../src-main/common/random.ts'
import { createSignalSource } from '../../src-main/dsp/measurement/channelise.ts'
import { applyPulseShaping, createRrcPulse } from '../../src-main/dsp/pulses.ts'
import {
  createZeroSignal,
  modulateFrequency,
  shiftFrequency,
  type Signal,
} from '../../src-main/dsp/signal.ts'
import type { LineCode, Modulation } from '../../src-preload/contract/types/demodulation.ts'

const SILENCE = 2000
const CENTRE = 0.11

export const createRandomBits = (random: Random, length: number) =>
  Array.from({ length }, () => random.integer(2)).join('')

/** `signal` between two silences, in white noise, with a box of `bandwidth` that is slightly off its centre. */
export function createBurst(random: Random, signal: Signal, bandwidth: number, noisePower: number) {
  const { length } = signal.i
  const [i, q] = [0, 1].map(() => random.normals(length + 2 * SILENCE, Math.sqrt(noisePower / 2)))
  shiftFrequency(signal, CENTRE, random.uniformRange(0, 2 * Math.PI))
  for (let index = 0; index < length; index++) {
    i[SILENCE + index] += signal.i[index]
    q[SILENCE + index] += signal.q[index]
  }
  const centre = CENTRE + 0.01 * bandwidth
  const box = {
    sampleStart: SILENCE,
    sampleCount: length,
    lower: centre - bandwidth / 2,
    upper: centre + bandwidth / 2,
  }
  return { source: createSignalSource({ i, q }), box }
}

export function encodeLine(bits: string, lineCode: LineCode): string {
  let level = 0
  const encoders: Record<LineCode, (bit: number) => string> = {
    NRZ: String,
    RZ: (bit) => (bit ? '10' : '00'),
    PWM: (bit) => (bit ? '1110' : '1000'),
    PPM: (bit) => (bit ? '10000' : '100'),
    Manchester: (bit) => (bit ? '01' : '10'),
    'Differential Manchester'(bit) {
      const first = bit ? level : 1 - level
      level = 1 - first
      return `${first}${level}`
    },
  }
  // A pulse ends the last gap of PPM.
  return Array.from(bits, (bit) => encoders[lineCode](Number(bit))).join('') + (lineCode === 'PPM' ? '1' : '')
}

/** OOK, or 2FSK with a deviation of two symbol rates. `bias` is in symbols, and `drift` is the period's relative change. */
export function keyChannelBits(
  channelBits: string,
  modulation: 'OOK' | '2FSK',
  { period, bias = 0, drift = 0 }: { period: number; bias?: number; drift?: number },
): Signal {
  const getTime = (symbol: number) => period * symbol * (1 + (drift * symbol) / channelBits.length / 2)
  const levels = new Float32Array(Math.ceil(getTime(channelBits.length) + Math.max(0, bias) * period))
  for (const { index, 0: pulse } of channelBits.matchAll(/1+/g))
    levels.fill(1, Math.round(getTime(index)), Math.round(getTime(index + pulse.length) + bias * period))
  return modulation === 'OOK'
    ? { ...createZeroSignal(levels.length), i: levels }
    : modulateFrequency(levels.map((level) => ((2 * level - 1) * 2) / period))
}

const SYMBOL_BITS: Record<Modulation, string[]> = {
  OOK: ['0', '1'],
  '2FSK': ['0', '1'],
  '4FSK': ['11', '10', '00', '01'],
  BPSK: ['0', '1'],
  QPSK: ['00', '01', '11', '10'],
  '8PSK': ['000', '001', '011', '010', '110', '111', '101', '100'],
}

/** Random symbols at `ebN0Db`: rectangular OOK, orthogonal FSK (h = 1), or root-raised-cosine PSK. */
export function createNoisyBurst(
  random: Random,
  modulation: Modulation,
  symbolCount: number,
  ebN0Db: number,
) {
  const samplesPerSymbol = random.uniformRange(15, 17)
  const alphabet = SYMBOL_BITS[modulation]
  const order = alphabet.length
  const symbols = Array.from({ length: symbolCount + 18 }, () => random.integer(order))
  const length = Math.floor(symbolCount * samplesPerSymbol)
  const hold = (getValue: (symbol: number) => number) =>
    new Float32Array(length).map((_, index) => getValue(symbols[Math.floor(index / samplesPerSymbol)]))
  const shape = (project: (angle: number) => number) =>
    applyPulseShaping(
      symbols.map((symbol) => project((2 * Math.PI * symbol) / order)),
      createRrcPulse(0.35),
      { length, samplesPerSymbol, lead: 0 },
    )
  const [signal, symbolRates] =
    modulation === 'OOK'
      ? [{ ...createZeroSignal(length), i: hold((symbol) => Math.SQRT2 * symbol) }, 2.5]
      : modulation.endsWith('FSK')
        ? [modulateFrequency(hold((symbol) => (symbol - (order - 1) / 2) / samplesPerSymbol)), order + 0.3]
        : [{ i: shape(Math.cos), q: shape(Math.sin) }, 1.3]
  const noisePower = samplesPerSymbol / Math.log2(order) / 10 ** (ebN0Db / 10)
  const bits = symbols
    .slice(0, symbolCount)
    .map((symbol) => alphabet[symbol])
    .join('')
  return { ...createBurst(random, signal, symbolRates / samplesPerSymbol, noisePower), bits }
}
