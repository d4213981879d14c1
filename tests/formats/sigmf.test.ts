import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { DATATYPES } from '../../src-main/formats/recordings/datatypes.ts'
import { readDataset, createRamp, readRecording, getRejectionMessage, writeTestFiles } from './support.ts'
import { toBuffer, encodeSamples, encodeSigmfMetadata, encodeTar, encodeZip } from './writers.ts'

const values = [...createRamp(16)]
const writeSigmfPair = (meta: string, data: Buffer = toBuffer(createRamp(4000))) =>
  writeTestFiles({ 'a.sigmf-meta': meta, 'a.sigmf-data': data })

describe('SigMF', () => {
  test('there are 28 datatypes', () => expect(new Set(DATATYPES).size).toBe(28))

  test.each(DATATYPES)('%s', async (datatype) => {
    const data = encodeSamples(values, datatype[1] + parseInt(datatype.slice(2)) / 8, datatype.endsWith('be'))
    const { head } = await readRecording(writeSigmfPair(encodeSigmfMetadata({ datatype }), data))
    expect(head).toEqual(datatype[0] === 'c' ? values : values.slice(0, 8).flatMap((value) => [value, 0]))
  })

  test.each(['cf32', 'ci16', 'cf16_le', 'xcf32_le'])('%s is outside the grammar', async (datatype) => {
    expect(await getRejectionMessage(writeSigmfPair(encodeSigmfMetadata({ datatype })))).toContain(datatype)
  })

  test('channels alternate sample by sample', async () => {
    const path = writeSigmfPair(encodeSigmfMetadata({ num_channels: 2 }), toBuffer(createRamp(8)))
    expect(await readRecording(path, { channel: '1' })).toMatchObject({
      samples: 2,
      channels: 2,
      head: [2, 3, 6, 7].map((index) => values[index]),
    })
    const real = writeSigmfPair(
      encodeSigmfMetadata({ datatype: 'rf32_le', num_channels: 2 }),
      toBuffer(createRamp(16)),
    )
    expect(await readRecording(real, { channel: 'iq' })).toMatchObject({ complex: true, head: values })
  })

  test('headers and trailing bytes are skipped, also by a read across the join', async () => {
    const samples = encodeSamples(createRamp(2 * 600), 'u1')
    const captures = [0, 500].map((start) => ({ sample_start: start, header_bytes: 4 }))
    const files = {
      'a.dat': Buffer.concat([
        Buffer.from('HEAD'),
        samples.subarray(0, 1000),
        Buffer.from('HEAD'),
        samples.subarray(1000),
        Buffer.from('END'),
      ]),
      'a.sigmf-meta': encodeSigmfMetadata(
        { datatype: 'cu8', dataset: 'a.dat', trailing_bytes: 3, metadata_only: true },
        captures,
      ),
    }
    for (const path of [writeTestFiles(files), writeTestFiles(files).replace(/dat$/, 'sigmf-meta')]) {
      const reader = await readRecording(path)
      expect([reader.samples, reader.read(498, 4)]).toEqual([600, createRamp(1200).slice(996, 1004)])
    }
  })

  test('core:offset is subtracted, unless indices fall below it', async () => {
    const readWithStart = (start: number) =>
      readRecording(
        writeSigmfPair(
          encodeSigmfMetadata(
            { offset: 1000 },
            [{ sample_start: 1000 }],
            [{ sample_start: start, sample_count: 5 }],
          ),
        ),
      )
    expect(await readWithStart(1010)).toMatchObject({
      samples: 2000,
      annotations: [{ sampleStart: 10, sampleCount: 5 }],
      warnings: [],
    })
    expect(await readWithStart(10)).toMatchObject({
      annotations: [{ sampleStart: 10 }],
      warnings: [expect.stringMatching(/core:offset/)],
    })
  })

  test('each capture keeps its frequency, and an open annotation ends with its capture', async () => {
    const captures = [
      { sample_start: 0, frequency: 1e8 },
      { sample_start: 300, frequency: 1e8 },
      { sample_start: 700, frequency: 2e8, datetime: '2020-01-01T00:00:00.123456789Z' },
      { sample_start: 9000 },
    ]
    const notes = [
      { sample_start: 400, label: '<b>' },
      { sample_start: 800, freq_lower_edge: 1, freq_upper_edge: 2 },
    ]
    const path = writeSigmfPair(encodeSigmfMetadata({}, captures, notes))
    expect(await readRecording(path)).toMatchObject({
      captures: [
        { sampleStart: 0, centerFrequency: 1e8 },
        { sampleStart: 700, centerFrequency: 2e8, datetime: '2020-01-01T00:00:00.123456789Z' },
      ],
      annotations: [
        { sampleStart: 400, sampleCount: 300, counted: false, edgesHz: null, label: '<b>' },
        { sampleStart: 800, sampleCount: 1200, edgesHz: [1, 2], label: null },
      ],
    })
    const frames = await readDataset(path, { frameLength: 512 })
    expect([frames.labels.length, frames.values[1024]]).toEqual([3, createRamp(4000)[1400]])
  })

  test('only the known suffix is stripped', async () => {
    const files = {
      'fm.433.92.sigmf-data': toBuffer(createRamp(16)),
      'fm.433.92.sigmf-meta': `\ufeff${encodeSigmfMetadata({ sample_rate: 7 })}`,
      'fm.sigmf-meta': encodeSigmfMetadata({}),
    }
    expect((await readRecording(writeTestFiles(files))).sampleRate).toBe(7)
  })

  test('a wrong hash is pointed out; a path or an inexact index is refused', async () => {
    expect(
      (await readRecording(writeSigmfPair(encodeSigmfMetadata({ sha512: 'ab' })))).warnings.join(),
    ).toMatch(/sha512/)
    expect(await getRejectionMessage(writeSigmfPair(encodeSigmfMetadata({ dataset: '../a.dat' })))).toMatch(
      /core:dataset.*bare file name/,
    )
    expect(await getRejectionMessage(writeSigmfPair(encodeSigmfMetadata({ offset: 2 ** 60 })))).toMatch(
      /core:offset.*2\^53/,
    )
  })

  test('a collection offers its recordings', async () => {
    const collection = JSON.stringify({
      collection: { 'core:streams': [{ name: 'a', hash: '' }, ['b', '']] },
    })
    const path = writeTestFiles({
      'all.sigmf-collection': collection,
      'a.sigmf-meta': encodeSigmfMetadata({}),
      'b.sigmf-meta': encodeSigmfMetadata({}),
      'b.sigmf-data': toBuffer(createRamp(16)),
    })
    expect(await getRejectionMessage(path)).toMatch(/--member: a\.sigmf-meta; b\.sigmf-meta/)
    expect((await readRecording(path, { member: 'b.sigmf-meta' })).head).toEqual(values)
  })

  test('archives open, plain or compressed, and ask which of several recordings', async () => {
    const createPair = (name: string, rate: number) => ({
      [`${name}.sigmf-data`]: toBuffer(createRamp(16)),
      [`${name}.sigmf-meta`]: Buffer.from(encodeSigmfMetadata({ sample_rate: rate })),
    })
    const one = createPair(`folder/${'é'.repeat(80)}`, 1)
    for (const files of [
      { 'a.sigmf': await encodeTar(one) },
      { 'a.sigmf.gz': gzipSync(await encodeTar(one)) },
      { 'a.sigmf.zip': await encodeZip(one, true) },
    ]) {
      expect(await readRecording(writeTestFiles(files as any))).toMatchObject({ head: values, sampleRate: 1 })
    }
    const path = writeTestFiles({
      'a.sigmf': await encodeTar({
        ...createPair('x/x', 1),
        ...createPair('y/y', 2),
        'all.sigmf-collection': '{}',
        'notes.txt': 'Windy',
      }),
    })
    expect(await getRejectionMessage(path)).toMatch(/--member: x\/x\.sigmf-meta; y\/y\.sigmf-meta/)
    expect((await readRecording(path, { member: 'y/y.sigmf-meta' })).sampleRate).toBe(2)
  })
})

test('a pair whose names are in capitals is found from either file', async () => {
  const files = {
    'A.SIGMF-META': JSON.stringify({ global: { 'core:datatype': 'cu8' } }),
    'A.SIGMF-DATA': new Uint8Array(20),
  }
  const meta = writeTestFiles(files)
  for (const path of [meta, meta.replace(/META$/, 'DATA')])
    expect((await readRecording(path)).samples).toBe(10)
})
