// The first-run survey: two days at 433.92 MHz with three kinds of device, and a fourth that appears on the second.
import { Random } from '../../../common/random.ts'
import { encodeCu8, renderCapture } from './capture.ts'
import { drawBits, type Field, type Protocol } from './protocol.ts'
import { generateDevice } from './transmitter.ts'

export interface ExampleCapture {
  /** States the start time, the centre frequency and the sample rate. */
  fileName: string
  typeName: string
  /** 1 or 2. */
  day: number
  /** The `cu8` samples. */
  bytes: Uint8Array
}

const SAMPLE_RATE = 250e3

function createFormat(header: string, idBitCount: number, dataBitCount: number): Field[][] {
  const random = new Random('example format', header)
  return [
    [
      { scope: 'protocol', bits: Array.from(header, Number), probability: 0.5 },
      { scope: 'device', bits: drawBits(idBitCount, 0.5, random), probability: 0.5 },
      { scope: 'message', bits: drawBits(dataBitCount, 0.5, random), probability: 0.5 },
    ],
  ]
}

const createPreamble = (cycleCount: number) => new Array<number>(2 * cycleCount).fill(1)

const DEFAULTS = {
  widths: [1, 3],
  deviationHz: 0,
  smoothing: 0,
  leadIn: [],
  preamble: [],
  repeatRange: [1, 1],
  gapUnits: 0,
  gapSpread: 0,
  clockTolerance: 0.002,
} satisfies Partial<Protocol>

/** The last type transmits on the second day only. */
export const EXAMPLE_TYPES: { name: string; offsetHz: number; protocol: Protocol }[] = [
  {
    name: 'Weather sensor',
    offsetHz: -42e3,
    protocol: {
      ...DEFAULTS,
      modulation: 'OOK',
      lineCode: 'PPM',
      unitSeconds: 250e-6,
      widths: [2, 4],
      messageFormats: createFormat('1001', 8, 24),
      repeatRange: [3, 3],
      gapUnits: 12,
    },
  },
  {
    name: 'Gate remote',
    offsetHz: 18e3,
    protocol: {
      ...DEFAULTS,
      modulation: 'OOK',
      lineCode: 'PWM',
      unitSeconds: 320e-6,
      messageFormats: createFormat('', 20, 4),
      repeatRange: [3, 4],
      gapUnits: 30,
      clockTolerance: 0.01,
    },
  },
  {
    name: 'Tyre sensor',
    offsetHz: -8e3,
    protocol: {
      ...DEFAULTS,
      modulation: '2FSK',
      lineCode: 'Manchester',
      unitSeconds: 1 / 19200,
      deviationHz: 28e3,
      preamble: [...createPreamble(16), 3, 3],
      messageFormats: createFormat('0110', 32, 48),
    },
  },
  {
    name: 'Utility meter',
    offsetHz: 55e3,
    protocol: {
      ...DEFAULTS,
      modulation: '2FSK',
      lineCode: 'NRZ',
      unitSeconds: 1 / 9600,
      deviationHz: 12e3,
      preamble: createPreamble(24),
      messageFormats: createFormat('0010110111010100', 32, 160),
    },
  },
]

/** One transmission in each capture, `capturesPerDay` for each type and day. */
export function generateExampleCaptures(capturesPerDay = 3, seed = 1): ExampleCapture[] {
  return EXAMPLE_TYPES.flatMap(({ name, offsetHz, protocol }, typeIndex) =>
    (typeIndex < EXAMPLE_TYPES.length - 1 ? [1, 2] : [2]).flatMap((day) =>
      Array.from({ length: capturesPerDay }, (_, index) => {
        const random = new Random(seed, 'example survey', name, day, index)
        const settings = {
          sampleRate: SAMPLE_RATE,
          centre: (offsetHz + 2e3 * random.normal()) / SAMPLE_RATE,
          snrDb: random.uniformRange(14, 24),
          amplitude: random.uniformRange(0.25, 0.6),
          margin: 8192,
        }
        const slot = (index * EXAMPLE_TYPES.length + typeIndex + random.uniform()) / EXAMPLE_TYPES.length
        const time = new Date(Date.UTC(2026, 4, 10 + day, 8) + (10 * 3600e3 * slot) / capturesPerDay)
        return {
          fileName: `${time.toISOString().replace(/[-:]|\.\d+/g, '')}_433.92M_250k.cu8`,
          typeName: name,
          day,
          bytes: encodeCu8(renderCapture(generateDevice(protocol, random), settings, random).signal),
        }
      }),
    ),
  )
}
