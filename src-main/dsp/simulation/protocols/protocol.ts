// Random short-range protocols. Designers reuse round timings, standard baud rates and their transceiver's default
// sync word, so two protocols often differ in one parameter only.
import type { Random } from '../../../common/random.ts'

export type ProtocolLineCode = 'PWM' | 'PWM, fixed gap' | 'PPM' | 'Manchester' | 'Differential' | 'NRZ' | 'RZ'

/** Bits that are constant for the protocol or for one device, or that change from one message to the next. */
export interface Field {
  scope: 'protocol' | 'device' | 'message'
  /** For the other scopes, only the length counts. */
  bits: number[]
  /** Of a 1. Measurements and flags are mostly zeros. */
  probability: number
}

export interface Protocol {
  /** `OOK`, `2FSK`, or a key of `MODULATORS`, whose packets have no line code. */
  modulation: string
  lineCode: ProtocolLineCode
  /** The channel symbol, or the short pulse. */
  unitSeconds: number
  /** In units, for PWM and PPM: the two widths that carry a 0 and a 1. */
  widths: [number, number]
  deviationHz: number
  /** The Gaussian filter's length in units; 0 for abrupt keying. */
  smoothing: number
  /** Alternating mark and space durations in units, from a mark. The lead-in precedes the first packet only. */
  leadIn: number[]
  preamble: number[]
  /** The fields of each kind of message, the most frequent first. */
  messageFormats: Field[][]
  /** Inclusive. A remote control repeats for as long as its button is held. */
  repeatRange: [number, number]
  gapUnits: number
  /** The relative standard deviation of the gap between repeats. */
  gapSpread: number
  /** The relative standard deviation of the clock between devices. */
  clockTolerance: number
}

const BAUD_RATES = [
  1200, 2400, 4096, 4800, 8192, 9600, 10e3, 16384, 17241, 19200, 20e3, 32768, 38400, 50e3, 100e3,
]
/** Round numbers, and whole periods of a 32,768 Hz watch crystal. */
const PULSE_MICROSECONDS = [122, 200, 244, 244, 250, 300, 350, 400, 488, 488, 488, 500, 500, 600, 732, 977]
const DEVIATIONS_HZ = [10e3, 20e3, 25e3, 30e3, 35e3, 40e3, 50e3, 60e3]
const SYNC_WORDS = [0x2dd4, 0x2dd4, 0xd391, 0x930b]
const OOK_CODES = [
  'PWM',
  'PWM',
  'PWM',
  'PWM, fixed gap',
  'PPM',
  'PPM',
  'PPM',
  'Manchester',
  'Manchester',
  'Differential',
  'NRZ',
  'RZ',
] as const
const FSK_CODES = [
  'NRZ',
  'NRZ',
  'NRZ',
  'NRZ',
  'Manchester',
  'Manchester',
  'Manchester',
  'Differential',
  'PWM',
] as const
/** The formats that stand for a message of variable length. */
const VARIABLE_LENGTH_COUNT = 12
const OTHER_MODULATIONS = ['BPSK', 'QPSK', '8PSK', 'QAM16', 'OFDM']

export const drawBits = (count: number, probability: number, random: Random) =>
  Array.from({ length: count }, () => Number(random.bernoulli(probability)))

const drawInteger = (low: number, high: number, random: Random) =>
  Math.floor(random.logUniform(low, high + 1))

function drawFields(bitCount: number, random: Random): Field[] {
  const fields: Field[] = []
  for (let remaining = bitCount; remaining > 0;) {
    const length = Math.min(remaining, random.choice([4, 8, 8, 12, 16, 24, 32]))
    const scope = random.choice(
      fields.length === 0
        ? (['protocol', 'device', 'device'] as const)
        : (['protocol', 'device', 'message', 'message', 'message'] as const),
    )
    const probability = scope === 'device' ? 0.5 : random.choice([0.05, 0.25, 0.5, 0.5])
    fields.push({ scope, probability, bits: drawBits(length, probability, random) })
    remaining -= length
  }
  return fields
}

function drawMessageFormats(lineCode: ProtocolLineCode, random: Random, syncWord?: Field): Field[][] {
  const isPulseCode = lineCode.startsWith('P')
  const maxBitCount = isPulseCode ? 100 : lineCode === 'NRZ' ? 320 : 160
  const word = random.choice(SYNC_WORDS)
  const bits = random.bernoulli(0.4)
    ? Array.from({ length: 16 }, (_, index) => (word >> (15 - index)) & 1)
    : drawBits(random.choice([4, 8, 16, 16, 32]), 0.5, random)
  const header: Field[] = isPulseCode ? [] : [syncWord ?? { scope: 'protocol', bits, probability: 0.5 }]
  const step = random.choice([1, 4, 8, 8])
  return Array.from(
    { length: random.bernoulli(0.15) ? random.choice([2, 2, 3, VARIABLE_LENGTH_COUNT]) : 1 },
    () => [
      ...header,
      ...drawFields(step * Math.round(random.logUniform(maxBitCount / 5, maxBitCount) / step), random),
    ],
  )
}

function drawPreamble(lineCode: ProtocolLineCode, random: Random): number[] {
  const isPulseCode = lineCode.startsWith('P')
  const cycleCount = isPulseCode
    ? random.choice([0, 0, 0, drawInteger(2, 16, random)])
    : random.choice([8, 16, 16, 24, 32, drawInteger(3, 64, random), drawInteger(3, 64, random)])
  const width = lineCode === 'NRZ' ? 1 : random.choice(isPulseCode ? [1, 1.5, 2, 3] : [1, 2])
  const syncPulse = isPulseCode
    ? [random.choice([1, random.logUniform(1, 20)]), random.logUniform(2, 20)]
    : [3 + random.integer(3), 1 + random.integer(4)]
  return [
    ...new Array<number>(2 * cycleCount).fill(width),
    ...(random.bernoulli(isPulseCode ? 0.5 : lineCode === 'NRZ' ? 0.1 : 0.35) ? syncPulse : []),
  ]
}

export function generateProtocol(random: Random): Protocol {
  const family = random.uniform()
  const modulation = family < 0.5 ? 'OOK' : family < 0.9 ? '2FSK' : random.choice(OTHER_MODULATIONS)
  const isOok = modulation === 'OOK'
  const lineCode = isOok ? random.choice(OOK_CODES) : modulation === '2FSK' ? random.choice(FSK_CODES) : 'NRZ'
  const isPulseCode = lineCode.startsWith('P')
  const [standardUnit, customUnit] = isOok
    ? [1e-6 * random.choice(PULSE_MICROSECONDS), random.logUniform(isPulseCode ? 100e-6 : 25e-6, 1500e-6)]
    : [1 / random.choice(BAUD_RATES), 1 / random.logUniform(2e3, 100e3)]
  const unitSeconds = random.bernoulli(0.6) ? standardUnit : customUnit
  const ratio = random.choice([2, 2, 3, 3, random.uniformRange(1.6, 4)])
  const shortGap = random.choice([1, 2, 2, 4, 4, random.uniformRange(1, 6)])
  const widths: [number, number] =
    lineCode === 'PPM' ? [shortGap, shortGap * Math.min(ratio, 2.5)] : [1, ratio]
  const repeatCount = isOok ? drawInteger(1, 12, random) : random.choice([1, 1, 1, drawInteger(2, 6, random)])
  const isHeld = random.bernoulli(isOok ? 0.3 : 0.1)
  const hasRcClock = random.bernoulli(isOok ? 0.3 : 0.12)
  return {
    modulation,
    lineCode,
    unitSeconds,
    widths,
    deviationHz: Math.max(
      0.25 / unitSeconds,
      Math.min(
        12 / unitSeconds,
        random.bernoulli(0.5) ? random.choice(DEVIATIONS_HZ) : random.logUniform(4e3, 70e3),
      ),
    ),
    smoothing: !isOok && random.bernoulli(0.4) ? random.uniformRange(0.4, 0.9) : 0,
    leadIn: random.bernoulli(0.25) ? [random.logUniform(1, 40), random.logUniform(1, 30)] : [],
    preamble: drawPreamble(lineCode, random),
    messageFormats: drawMessageFormats(lineCode, random),
    repeatRange: isHeld ? [Math.ceil(repeatCount / 3), repeatCount + 3] : [repeatCount, repeatCount],
    gapUnits: random.bernoulli(0.12) ? 0 : widths[1] * random.logUniform(2, isPulseCode ? 30 : 300),
    gapSpread: random.bernoulli(0.2) ? random.uniformRange(0.05, 0.4) : 0,
    clockTolerance: hasRcClock ? random.logUniform(0.008, 0.08) : random.logUniform(1e-4, 0.005),
  }
}

/** Another product of one manufacturer: the same radio settings and sync word, with other messages. */
export function generateSiblingProtocol(protocol: Protocol, random: Random): Protocol {
  const { leadIn, repeatRange, gapUnits } = generateProtocol(random)
  return {
    ...protocol,
    ...(random.bernoulli(0.5) ? { leadIn, repeatRange, gapUnits } : {}),
    messageFormats: drawMessageFormats(protocol.lineCode, random, protocol.messageFormats[0][0]),
  }
}
