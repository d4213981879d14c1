// Captures in the layouts and under the names that recording programs give them.
import * as fc from 'fast-check'
import { dirname } from 'node:path'
import { crc32 } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { parseFileNameMetadata } from '../../src-main/formats/recordings/fileNames.ts'
import { getSharedDataPath, hasSharedData } from '../support/sharedData.ts'
import { createRamp, getRejectionMessage, openReader, readRecording, writeTestFiles } from './support.ts'
import {
  encodeRiffChunk,
  encodeSamples,
  encodeSigmfMetadata,
  encodeWav,
  encodeWavFormatChunk,
  toBuffer,
} from './writers.ts'

const values = [...createRamp(16)]
const NOON = Date.UTC(2024, 0, 1, 12)
const encodeWords = (bits: number) => toBuffer(Int32Array.from(values, (value) => value * 2 ** (bits - 1)))

describe('SDRangel', () => {
  function encodeSdriq(bits: number, timestamp: number) {
    const header = Buffer.alloc(32)
    header.writeUInt32LE(250000)
    header.writeBigUInt64LE(5_800_000_000n, 4)
    header.writeBigUInt64LE(BigInt(timestamp), 12)
    header.writeUInt32LE(bits, 20)
    header.writeUInt32LE(crc32(header.subarray(0, 28)), 28)
    return Buffer.concat([header, bits === 16 ? encodeSamples(values, 'i2') : encodeWords(24)])
  }

  test.each([
    ['a.sdriq', 16, NOON / 1000, '2024-01-01T12:00:00Z'],
    ['renamed.bin', 24, NOON + 250, '2024-01-01T12:00:00.25Z'],
  ])('%s with %d bits', async (name, bits, timestamp, time) => {
    expect(await readRecording(writeTestFiles({ [name]: encodeSdriq(bits, timestamp) }))).toMatchObject({
      head: values,
      samples: 8,
      sampleRate: 250e3,
      center: 5.8e9,
      startTime: { time, source: 'metadata' },
      warnings: [],
    })
  })

  test('a damaged header is reported', async () => {
    const damaged = encodeSdriq(16, NOON).fill(1, 0, 1)
    expect((await readRecording(writeTestFiles({ 'a.sdriq': damaged }))).warnings).toEqual([
      expect.stringMatching(/CRC/),
    ])
    expect(await getRejectionMessage(writeTestFiles({ 'a.sdriq': Buffer.alloc(64) }))).toMatch(/no header/)
  })
})

test.each([
  ['C16', 'i2'],
  ['C8', 'i1'],
])('PortaPack .%s opens by either file or by its directory', async (extension, type) => {
  const path = writeTestFiles({
    [`BBD_0001.${extension}`]: encodeSamples(values, type),
    'BBD_0001.TXT': 'center_frequency=433920000\r\nsample_rate=500000\r\nlatitude=1.5\r\n',
  })
  for (const opened of [path, path.replace(/\w+$/, 'TXT'), dirname(path)])
    expect(await readRecording(opened)).toMatchObject({ head: values, sampleRate: 500e3, center: 433.92e6 })
})

describe('GNU Radio metadata files', () => {
  function encodeTagged(tag: number, size: number, method: string, value: number | bigint) {
    const bytes = Buffer.alloc(1 + size, tag)
    bytes[method](value, 1)
    return bytes
  }
  const encodeInt = (value: number) => encodeTagged(3, 4, 'writeInt32BE', value)
  const encodeDouble = (value: number) => encodeTagged(4, 8, 'writeDoubleBE', value)
  const encodeUint64 = (value: number) => encodeTagged(11, 8, 'writeBigUInt64BE', BigInt(value))
  const encodeDictionary = (entries: Record<string, Buffer>, tag: number) =>
    Buffer.concat([
      ...Object.entries(entries).flatMap(([key, value]) => [
        Buffer.of(tag, 7, 2, 0, key.length),
        Buffer.from(key),
        value,
      ]),
      Buffer.of(6),
    ])
  /** Releases before 3.9 tag a dictionary as a pair (7), and later ones as a dictionary (9). */
  function encodeHeader({ bytes = 32, center = 1e8, offset = 0, tag = 9, type = 5 }) {
    const vector = Buffer.of(10, 2, 0, 0, 0, 2, 1, 0, 9, 9, 9, 9)
    const extras = encodeDictionary({ taps: vector, rx_freq: encodeDouble(center) }, tag)
    const main = {
      strt: encodeUint64(149 + extras.length),
      bytes: encodeUint64(bytes),
      cplx: Buffer.of(0),
      type: encodeInt(type),
      size: encodeInt(type === 5 ? 8 : 4),
      rx_time: Buffer.concat([Buffer.of(12, 0, 0, 0, 2), encodeUint64(NOON / 1000), encodeDouble(offset)]),
      rx_rate: encodeDouble(1000),
      version: encodeInt(0),
    }
    return Buffer.concat([encodeDictionary(main, tag), extras])
  }
  const data = encodeSamples(values, 'f4')
  const encodeInline = (first: object, second: object) =>
    Buffer.concat([encodeHeader(first), data.subarray(0, 32), encodeHeader(second), data.subarray(32)])

  test.each([7, 9])('inline headers with the tag %d are not samples', async (tag) => {
    const path = writeTestFiles({ 'a.dat': encodeInline({ tag }, { tag, offset: 0.004 }) })
    expect(await readRecording(path)).toMatchObject({
      head: values,
      samples: 8,
      sampleRate: 1000,
      warnings: [],
      captures: [{ sampleStart: 0, centerFrequency: 1e8, datetime: '2024-01-01T12:00:00Z' }],
    })
  })

  test.each([
    [{ center: 2e8, offset: 0.004 }, 2e8, '2024-01-01T12:00:00.004Z'],
    [{ offset: 0.5 }, 1e8, '2024-01-01T12:00:00.5Z'],
  ])('a retune or a gap starts a capture: %j', async (second, centerFrequency, datetime) => {
    const { captures } = await readRecording(writeTestFiles({ 'a.cfile': encodeInline({}, second) }))
    expect(captures[1]).toEqual({ sampleStart: 4, centerFrequency, datetime })
  })

  test('the samples after an unfinished header are read', async () => {
    const recording = await readRecording(writeTestFiles({ 'a.cfile': encodeInline({}, { bytes: 0 }) }))
    expect(recording).toMatchObject({ head: values, warnings: [expect.stringMatching(/0 bytes, but 32/)] })
  })

  test('a detached header gives the type', async () => {
    const path = writeTestFiles({
      'a.dat': encodeSamples(values, 'i2'),
      'a.dat.hdr': encodeHeader({ type: 1 }),
    })
    for (const opened of [path, `${path}.hdr`])
      expect(await readRecording(opened)).toMatchObject({ head: values, sampleRate: 1000, center: 1e8 })
  })

  test('a mutated header opens or gets a message', async () => {
    const original = encodeInline({}, {})
    const mutation = fc.tuple(fc.nat(original.length - 1), fc.nat(255), fc.integer({ min: 100, max: 600 }))
    await fc.assert(
      fc.asyncProperty(mutation, async ([index, byte, length]) => {
        const bytes = Buffer.from(original)
          .fill(byte, index, index + 1)
          .subarray(0, length)
        await openReader(writeTestFiles({ 'a.cfile': bytes })).catch((error) =>
          expect(error).toBeInstanceOf(InputError),
        )
      }),
      { seed: 1, numRuns: 200 },
    )
  })
})

describe('names', () => {
  test.each([
    'g001_433.92M_250k.cu8',
    'G001_433.92M_250K.CU8',
    'g001_433.92m_250k.cu8',
    'g001 433.92M 250k.cu8',
    'g001_433.92M_250k (3).cu8',
    'g001_433.92M_250k.cu8 (3)',
    'g001_433.92M_250k - Copy.cu8',
    'g001_433.92M_250k..cu8',
    'g001_433.92M_250k.old.cu8',
    'g001.433.92M.250k.cu8',
    'g001.250k.433.92M.cu8',
    'door-250ksps-433920kHz.cu8',
    'door 433,92 MHz 0.25 Msps.cu8',
    'door_315M_1000k_433.92M_250k.cu8',
    'door_9k6_f433.92M_s250k.cu8',
  ])('%s is cu8 at 433.92 MHz and 250 kS/s', (name) => {
    expect(parseFileNameMetadata(name)).toMatchObject({ datatype: 'cu8', center: 433.92e6, rate: 250e3 })
  })

  test.each([
    ['g004_250k.cu8', { rate: 250e3, center: undefined }],
    ['g004_868.3M.cu8', { rate: undefined, center: 868.3e6 }],
    ['toy_27.145M.cu8', { center: 27.145e6 }],
    ['a_433M_2M.cs8', { rate: undefined, center: 433e6, unexplained: 2e6 }],
    ['ft8_20m_busy_12k.wav', { rate: undefined }],
    ['name-f4.339200e+08-s2.000000e+06-t20240101120000.cfile', { center: 433.92e6, rate: 2e6 }],
    [
      'SIGDIGGER_20240101_120000Z_250000_433920000_FLOAT32_IQ (2).RAW',
      { datatype: 'cf32_le', center: 433.92e6, rate: 250e3 },
    ],
    ['sigdigger_250000_433920000_float32_iq.raw', { datatype: 'cf32_le', center: 433.92e6, rate: 250e3 }],
    ['GQRX 20200101 120000 433920000 1800000 FC.raw', { datatype: 'cf32_le', center: 433.92e6, rate: 1.8e6 }],
    ['g001_433.92M_250k.am.s16', { datatype: 'ri16_le' }],
  ])('%s', (name, expected) => expect(parseFileNameMetadata(name)).toMatchObject(expected))

  test.each(Object.entries({ s8: 'i1', s16: 'i2', f32: 'f4' }))(
    "SatDump's .%s is I/Q",
    async (extension, type) => {
      const bytes = encodeSamples(values, type)
      const name = `2023-08-05_18-02-45-534_6000000SPS_1701300000Hz.${extension}`
      expect(await readRecording(writeTestFiles({ [name]: bytes }))).toMatchObject({
        head: values,
        sampleRate: 6e6,
        center: 1701.3e6,
        startTime: { time: '2023-08-05T18:02:45.534Z', source: 'file name' },
      })
      expect(await getRejectionMessage(writeTestFiles({ [`a.${extension}`]: bytes }))).toMatch(
        /SatDump.*rtl_433.*--datatype/,
      )
    },
  )

  test.each([
    ['gqrx_20200101_120005_433920000_1800000_fc.raw', '2020-01-01T12:00:05Z'],
    ['HackRF-20200101_120005-433_92MHz-2MSps.complex16s', '2020-01-01T12:00:05'],
    ['name-f4.339200e+08-s2.000000e+06-t20200101120005.cfile', '2020-01-01T12:00:05'],
    ['baseband_137100000Hz_12-00-05_02-01-2020.cs16', '2020-01-02T12:00:05'],
    ['pass 2020-01-01T12.00.05Z.cu8', '2020-01-01T12:00:05Z'],
    ['a_20201301_120005.cu8', undefined],
    ['g001_433.92M_250k.cu8', undefined],
  ])('the time in %s', async (name, time) => {
    const { startTime } = await readRecording(writeTestFiles({ [name]: encodeSamples(values, 'f4') }))
    expect(startTime).toEqual(time && { time, source: 'file name' })
  })

  test("SigMF's time goes before the name's, and its bytes may state an order", async () => {
    const path = writeTestFiles({
      '20200101_120000.sigmf-meta': encodeSigmfMetadata({ datatype: 'cu8_le' }, [
        { sample_start: 0, datetime: '2024-01-01T14:00:00+02:00' },
      ]),
      '20200101_120000.sigmf-data': encodeSamples(values, 'u1'),
    })
    expect(await readRecording(path)).toMatchObject({
      head: values,
      startTime: { time: '2024-01-01T12:00:00Z', source: 'metadata' },
    })
  })
})

test.each([
  ['top', 32],
  ['bottom', 24],
])('a WAV with 24 bits at the %s of 4-byte words', async (_, bits) => {
  const format = encodeWavFormatChunk('i4')
  format.writeUInt16LE(24, 22)
  const data = Buffer.concat([encodeWords(bits), toBuffer(Int32Array.of(1 << (bits - 24), 0))])
  const auxi = Buffer.concat([toBuffer(Uint16Array.of(2024, 1, 1, 2, 3, 4, 5, 60)), Buffer.alloc(20)])
  const path = writeTestFiles({
    'a.wav': encodeWav([format, encodeRiffChunk('auxi', auxi), encodeRiffChunk('data', data)]),
  })
  expect(await readRecording(path)).toMatchObject({
    head: values,
    samples: 9,
    startTime: { time: '2024-01-02T03:04:05.06', source: 'metadata' },
  })
})

test.skipIf(!hasSharedData).each([
  ['BBD_0001.C16', 500e3],
  ['name-f4.339200e+08-s2.000000e+06-t20240101120000.cfile', 2e6],
  ['sigdigger_20240101_120000Z_250000_433920000_float32_iq.raw', 250e3],
  ['sdrangel24.sdriq', 250e3],
  ['gnuradio_inline.cfile', 250e3],
  ['gnuradio_detached.cfile', 250e3],
])('%s holds its burst from sample 5,000 to 13,000', async (name, sampleRate) => {
  const recording = await readRecording(getSharedDataPath('failing', name))
  expect(recording).toMatchObject({ samples: 20_000, sampleRate, center: 433.92e6, warnings: [] })
  const [before, inside, after] = [0, 8500, 13_200].map((start) => Math.hypot(...recording.read(start, 4400)))
  expect(inside).toBeGreaterThan(3 * Math.max(before, after))
})
