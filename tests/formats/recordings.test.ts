import { closeSync, openSync, writeSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { previewFiles } from '../../src-main/formats/preview.ts'
import { parseFileNameMetadata } from '../../src-main/formats/recordings/fileNames.ts'
import {
  createRamp,
  readRecording,
  getRejectionMessage,
  writeTestFiles,
  scratchDirectory,
} from './support.ts'
import { toBuffer, encodeRiffChunk, encodeSamples, encodeWav, encodeWavFormatChunk } from './writers.ts'

const values = [...createRamp(16)]

/** Leaves a hole before the bytes, which costs no disk. */
function writeAtOffset(path: string, position: number, bytes: Buffer) {
  const file = openSync(path, 'r+')
  writeSync(file, bytes, 0, bytes.length, position)
  closeSync(file)
  return path
}

describe('raw files', () => {
  test.each([
    ['a.cu8', [0, 255], [-1, 127 / 128]],
    ['a.cs8', [0x80, 0x7f], [-1, 127 / 128]],
    ['a.complex16s', [0x80, 0x40], [-1, 0.5]],
    ['a.complex16u', [0x80, 0x40], [0, -0.5]],
    ['a.complex32s', [0, 0x80, 0, 0x40], [-1, 0.5]],
    ['a.CS16', [0, 0x80, 0, 0x40], [-1, 0.5]],
    ['a.cfile', [0, 0, 0x80, 0x3f, 0, 0, 0, 0xc0], [1, -2]],
    ['a.cs8', [0x80, 2, 0x7d, 0x71], [-1, 2 / 128, 125 / 128, 113 / 128]],
  ])('%s holding %j', async (name, bytes, expected) => {
    expect((await readRecording(writeTestFiles({ [name]: Buffer.from(bytes) }))).head).toEqual(expected)
  })

  test.each([
    ['gqrx_20200101_120000_433920000_1800000_fc.raw', { datatype: 'cf32_le', center: 433.92e6, rate: 1.8e6 }],
    ['g003_868.28M_1024k.cu8', { datatype: 'cu8', center: 868.28e6, rate: 1.024e6 }],
    ['SDRSharp_20200101_120000Z_7100kHz_IQ.wav', { center: 7.1e6, rate: undefined }],
    ['baseband_137100000Hz_12-00-00_01-01-2020.wav', { center: 137.1e6 }],
    [
      'HackRF-20200101_120000-433_92MHz-2MSps-1_75MHz.complex16s',
      { datatype: 'ci8', center: 433.92e6, rate: 2e6 },
    ],
    ['gps_10ms_4MHz_cf32.iq', { datatype: 'cf32_le', rate: undefined, unexplained: 4e6 }],
    ['complex capture.bin', { datatype: undefined }],
  ])('the name %s', (name, expected) => {
    expect(parseFileNameMetadata(name)).toMatchObject(expected)
  })

  test('an unknown type is asked for', async () => {
    const path = writeTestFiles({ 'capture.iq': encodeSamples(values, 'i2') })
    expect(await getRejectionMessage(path)).toMatch(/capture\.iq.*--datatype: cu8/)
    expect(await readRecording(path, { datatype: 'cs16', rate: 5, center: 7 })).toMatchObject({
      head: values,
      sampleRate: 5,
      center: 7,
    })
  })

  test('a tone past sample 2³² is read rightly', async () => {
    const start = 2 ** 32 + 12345
    const reader = await readRecording(
      writeAtOffset(writeTestFiles({ 'far.cs8': '' }), 2 * start, encodeSamples(values, 'i1')),
    )
    expect(reader.samples).toBe(start + 8)
    expect([...reader.read(start - 1, 100)]).toEqual([0, 0, ...values])
  })

  test.each([1, 1024])('%d samples are drawn as far as they go', async (samples) => {
    const path = writeTestFiles({ 'a.cf32': toBuffer(new Float32Array(2 * samples).fill(0.5)) })
    const { content } = (await previewFiles([path], {
      options: {},
      scratch: scratchDirectory,
      report() {},
    })) as any
    expect(content.samples).toBe(samples)
    expect(content.overview.powerDb[0]).toBeCloseTo(-3.01, 2)
    expect(content.overview.excerpt).toHaveLength(2 * Math.min(samples, 512))
  })

  test('no sample is too short, and part of one is pointed out', async () => {
    expect(await getRejectionMessage(writeTestFiles({ 'a.cf32': '' }))).toMatch(/a\.cf32.*too short/)
    expect(await getRejectionMessage(writeTestFiles({ 'a.cf32': 'abc' }))).toMatch(/too short/)
    expect((await readRecording(writeTestFiles({ 'a.cf32': Buffer.alloc(11) }))).warnings.join()).toMatch(
      /last 3 byte/,
    )
  })
})

describe('WAV', () => {
  const data = encodeSamples(values, 'i2')

  test('every data chunk is read, around any others; left is I unless swapped', async () => {
    const auxi = Buffer.alloc(68)
    auxi.writeUInt32LE(14_070_000, 32)
    const chunks = [
      encodeWavFormatChunk(),
      encodeRiffChunk('auxi', auxi),
      encodeRiffChunk('LIST', Buffer.alloc(5)),
      encodeRiffChunk('data', data.subarray(0, 12)),
    ]
    const path = writeTestFiles({
      'a.wav': encodeWav([
        ...chunks,
        encodeRiffChunk('kiwi', Buffer.alloc(10)),
        encodeRiffChunk('data', data.subarray(12)),
        encodeRiffChunk('LIST', Buffer.alloc(4)),
      ]),
    })
    expect(await readRecording(path)).toMatchObject({
      samples: 8,
      head: values,
      center: 14_070_000,
      sampleRate: 48000,
      warnings: [],
    })
    expect((await readRecording(path, { swapIq: true })).head.slice(0, 4)).toEqual([
      values[1],
      values[0],
      values[3],
      values[2],
    ])
  })

  test.each([0, 0xffffffff, 1000])('a data length of %d is repaired, with a note', async (length) => {
    const reader = await readRecording(
      writeTestFiles({ 'a.wav': encodeWav([encodeWavFormatChunk(), encodeRiffChunk('data', data, length)]) }),
    )
    expect(reader).toMatchObject({ samples: 8, head: values })
    expect(reader.warnings.join()).toMatch(/repaired/)
  })

  test('a header that was last updated part of the way through loses no samples', async () => {
    const reader = await readRecording(
      writeTestFiles({ 'a.wav': encodeWav([encodeWavFormatChunk(), encodeRiffChunk('data', data, 8)]) }),
    )
    expect(reader.head).toEqual(values)
    expect(reader.warnings.join()).toMatch(/repaired/)
  })

  test('a length that wrapped at 4 GiB is repaired', async () => {
    const path = writeAtOffset(
      writeTestFiles({
        'a.wav': encodeWav([encodeWavFormatChunk(), encodeRiffChunk('data', Buffer.alloc(0), 32)]),
      }),
      44 + 2 ** 32,
      data,
    )
    const { samples, read, warnings } = await readRecording(path)
    expect([samples, [...read(2 ** 30, 8)]]).toEqual([2 ** 30 + 8, values])
    expect(warnings.join()).toMatch(/repaired/)
  })

  test('RF64 takes its length from ds64', async () => {
    const ds64 = encodeRiffChunk(
      'ds64',
      Buffer.concat([toBuffer(BigUint64Array.of(0n, 2n ** 32n + 32n, 0n)), Buffer.alloc(4)]),
    )
    const header = encodeWav(
      [ds64, encodeWavFormatChunk(), encodeRiffChunk('data', Buffer.alloc(0), 0xffffffff)],
      'RF64',
    )
    const path = writeAtOffset(
      writeTestFiles({ 'a.wav': header }),
      header.length + 2 ** 32,
      Buffer.concat([data, encodeRiffChunk('LIST', Buffer.alloc(8))]),
    )
    const { samples, read, warnings } = await readRecording(path)
    expect([samples, [...read(2 ** 30, 99)], warnings]).toEqual([
      2 ** 30 + 8,
      values,
      [expect.stringMatching(/dead stretch.*16,777,216 samples checked/)],
    ])
  })

  test('two rates are both shown, and the analyst picks', async () => {
    const path = writeTestFiles({
      'a_1050kHz.wav': encodeWav([encodeWavFormatChunk('i2', 44100), encodeRiffChunk('data', data)]),
    })
    const { questions, content } = (await previewFiles([path], {
      options: {},
      scratch: scratchDirectory,
      report() {},
    })) as any
    expect(questions).toMatchObject([
      { option: 'rate', value: null, choices: [{ value: '44100' }, { value: '1050000' }] },
    ])
    expect(content.sampleRate).toBeNull()
    expect(content.warnings.join()).toMatch(/44100.*1050000.*--rate/)
    expect(await readRecording(path, { rate: 1_050_000 })).toMatchObject({
      sampleRate: 1_050_000,
      warnings: [],
    })
  })

  test('mono audio is told from I/Q, and makes no frames', async () => {
    const path = writeTestFiles({
      'a.wav': encodeWav([encodeWavFormatChunk('i2', 8000, 1), encodeRiffChunk('data', data)]),
    })
    expect(await readRecording(path)).toMatchObject({
      complex: false,
      samples: 16,
      warnings: [expect.stringMatching(/mono audio/)],
    })
    expect(await getRejectionMessage(path, { frameLength: 8 })).toMatch(/a\.wav.*not I\/Q/)
  })
})
