import * as fc from 'fast-check'
import { linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { addTone, interleaveIq, createZeroSignal } from '../../src-main/dsp/signal.ts'
import { writeAnnotations } from '../../src-main/formats/export/annotations.ts'
import { writeSnippets } from '../../src-main/formats/export/snippets.ts'
import type { BurstAnnotation } from '../../src-main/formats/export/types.ts'
import type { ReadOptions } from '../../src-preload/contract/types/formats.ts'
import { hasSharedData, getSharedDataPath } from '../support/sharedData.ts'
import { createRamp, readRecording, writeTestFiles } from './support.ts'

const toBytes = (values: Float32Array) => new Uint8Array(values.buffer)
const SAMPLES = toBytes(createRamp(2000))
const GLOBAL = { 'core:datatype': 'cf32_le', 'core:version': '1.0.0', 'core:sample_rate': 1000 }
const createAnnotation = (
  sampleStart: number,
  overrides: Partial<BurstAnnotation> = {},
): BurstAnnotation => ({
  box: { sampleStart, sampleCount: 100, lower: 0.125, upper: 0.25 },
  label: 'QPSK',
  ...overrides,
})
const writeSigmfPair = (metadata: object | string, data = SAMPLES) =>
  writeTestFiles({
    'a.sigmf-meta': typeof metadata === 'string' ? metadata : JSON.stringify(metadata),
    'a.sigmf-data': data,
  })
const createEmptyDirectory = () => dirname(writeTestFiles({ '.keep': '' }))
const readJson = (path: string) => JSON.parse(readFileSync(path, 'utf8'))

async function exportAnnotations(
  source: string,
  notes: BurstAnnotation[],
  settings: { directory?: string; withSamples?: boolean; options?: ReadOptions } = {},
) {
  const { directory = createEmptyDirectory(), withSamples = true } = settings
  const original = await readRecording(source, settings.options)
  const path = join(directory, 'out.sigmf-meta')
  const written = await writeAnnotations({ recording: original, notes, path, withSamples })
  const expectSameSamples = async () => {
    const copy = await readRecording(path)
    expect(copy.samples).toBe(original.samples)
    expect(
      Buffer.from(toBytes(copy.read(0, copy.samples))).equals(toBytes(original.read(0, copy.samples))),
    ).toBe(true)
    return copy
  }
  return {
    ...written,
    path,
    json: readJson(path),
    text: readFileSync(path, 'utf8'),
    sameSamples: expectSameSamples,
  }
}

describe('annotations', () => {
  test('count from core:offset, at the frequency of their own capture, among those that were there', async () => {
    const existing = { 'core:sample_start': 1300, 'lab:who': 'x' }
    const captures = [
      { 'core:sample_start': 1000, 'core:frequency': 5000 },
      { 'core:sample_start': 1500, 'core:frequency': 9000, 'lab:gain': 3 },
    ]
    const source = writeSigmfPair({
      global: { ...GLOBAL, 'core:offset': 1000 },
      captures,
      annotations: [existing],
    })
    const { json, sameSamples: expectSameSamples } = await exportAnnotations(source, [
      createAnnotation(600, { details: { verdict: 'unknown', score: 0.1, snr_db: null } }),
      createAnnotation(10),
    ])
    expect(json.captures).toEqual(captures)
    expect(json.annotations[0]).toMatchObject({
      'core:sample_start': 1010,
      'signal:detail': { type: 'digital', mod_class: 'psk', order: 4 },
    })
    expect(json.annotations[1]).toEqual(existing)
    expect(Object.keys(json.annotations[2]).filter((key) => !key.startsWith('core:'))).toEqual([
      'wavesift:verdict',
      'wavesift:score',
    ])
    expect(json.global['core:extensions'].map(({ name }) => name)).toEqual(['lab', 'signal', 'wavesift'])
    const { annotations, warnings } = await expectSameSamples()
    expect(warnings).toEqual([])
    expect(annotations.map(({ sampleStart, edgesHz }) => [sampleStart, edgesHz])).toEqual([
      [10, [5125, 5250]],
      [300, null],
      [600, [9125, 9250]],
    ])
  })

  test('keep numbers as they were spelled', async () => {
    const fields =
      '"core:global_index": 9223372036854775807, "lab:gain": 1.0, "lab:huge": 1e999, "lab:__proto__": 12345678901234567890'
    const { text } = await exportAnnotations(
      writeSigmfPair(
        `{"global": ${JSON.stringify(GLOBAL)}, "captures": [{"core:sample_start": 0, ${fields}}]}`,
      ),
      [],
    )
    for (const field of fields.split(', ')) expect(text).toContain(field)
  })

  test('keep any foreign field', async () => {
    const fields = fc.dictionary(
      fc.string().map((name) => `lab:${name}`),
      fc.jsonValue(),
    )
    const property = fc.asyncProperty(fields, fields, async (inGlobal, inItem) => {
      const item = { 'core:sample_start': 0, ...inItem }
      const source = writeSigmfPair({
        global: { ...GLOBAL, ...inGlobal },
        captures: [item],
        annotations: [item],
      })
      const [before, { json }] = [
        readJson(source),
        await exportAnnotations(source, [createAnnotation(5)], { withSamples: false }),
      ]
      expect(json.global).toMatchObject(before.global)
      expect([json.captures[0], json.annotations[0]]).toEqual([before.captures[0], before.annotations[0]])
    })
    await fc.assert(property, { seed: 1, numRuns: 15 })
  })

  test('set aside what breaks the specification, and say so', async () => {
    const source = writeSigmfPair({
      global: { 'core:datatype': 'cf32_le', 'core:hw': null },
      captures: [{ 'core:datetime': 17 }],
      notes: 'x',
    })
    const { json, warnings } = await exportAnnotations(source, [createAnnotation(0)])
    expect(json.global).toMatchObject({
      'core:version': '1.2.5',
      'wavesift:original_hw': null,
      'wavesift:original_notes': 'x',
    })
    expect(json.captures).toEqual([{ 'core:sample_start': 0, 'wavesift:original_datetime': 17 }])
    expect(json.annotations[0]).toMatchObject({ 'wavesift:lower_edge': 0.125 })
    expect(json.annotations[0]).not.toHaveProperty('core:freq_lower_edge')
    expect(warnings.join()).toMatch(/core:datetime, core:hw, notes.*sample rate is not known/)
  })

  test('conform where their source does not', async () => {
    const source = writeSigmfPair({
      global: {
        ...GLOBAL,
        'core:datatype': 'cu8_le',
        'core:version': '0.0.2',
        'core:offset': 1000,
        'core:collection': 'all',
        'core:trailing_bytes': 0,
        'gain dB': 3,
      },
      captures: [
        { 'core:sample_start': 1000, 'core:datetime': '2024-01-01T14:00:00.5+02:00', 'core:header_bytes': 0 },
        { 'core:sample_start': 1500, 'core:datetime': '2024-01-01 14:00:01' },
      ],
      annotations: [{ 'core:sample_start': 10, 'core:freq_lower_edge': 5, 'core:latitude': 1 }],
    })
    const { json, sameSamples } = await exportAnnotations(source, [createAnnotation(20)])
    expect(json.global).toEqual({
      'core:datatype': 'cu8',
      'core:version': '1.2.5',
      'core:sample_rate': 1000,
      'core:offset': 1000,
      'core:sha512': expect.any(String),
      'core:extensions': expect.any(Array),
      'wavesift:original_collection': 'all',
      'wavesift:original_gain_dB': 3,
    })
    expect(json.captures).toEqual([
      { 'core:sample_start': 1000, 'core:datetime': '2024-01-01T12:00:00.5Z' },
      { 'core:sample_start': 1500, 'wavesift:original_datetime': '2024-01-01 14:00:01' },
    ])
    expect(json.annotations[0]).toEqual({
      'core:sample_start': 1010,
      'wavesift:original_freq_lower_edge': 5,
      'wavesift:original_latitude': 1,
    })
    expect((await sameSamples()).annotations.map(({ sampleStart }) => sampleStart)).toEqual([10, 20])
  })

  test.skipIf(!hasSharedData)('give the time of a WAV to its first chunk only', async () => {
    const name = '20171127T104156Z_77500_DF0KL_iq.wav'
    const source = writeTestFiles({ [name]: readFileSync(getSharedDataPath('captures/wav-kiwisdr', name)) })
    const { json, sameSamples } = await exportAnnotations(source, [], {
      directory: dirname(source),
      withSamples: false,
    })
    expect(json.captures.flatMap((capture) => capture['core:datetime'] ?? [])).toEqual([
      '2017-11-27T10:41:56Z',
    ])
    expect((await sameSamples()).captures).toHaveLength(1)
  })

  test('move existing edges with a rate and centre that the analyst gave', async () => {
    const annotations = [
      { 'core:sample_start': 0, 'core:freq_lower_edge': -100, 'core:freq_upper_edge': 100 },
    ]
    const { sameSamples: expectSameSamples } = await exportAnnotations(
      writeSigmfPair({ global: GLOBAL, annotations }),
      [createAnnotation(5)],
      {
        options: { rate: 2000, center: 1e6 },
      },
    )
    const copy = await expectSameSamples()
    expect([copy.sampleRate, copy.center]).toEqual([2000, 1e6])
    expect(copy.annotations.map(({ edgesHz }) => edgesHz)).toEqual([
      [999_800, 1_000_200],
      [1_000_250, 1_000_500],
    ])
  })

  test('replace their own earlier version', async () => {
    const uuid = '123e4567-e89b-42d3-a456-426614174000'
    const first = await exportAnnotations(writeSigmfPair({ global: GLOBAL }), [createAnnotation(5, { uuid })])
    const { json } = await exportAnnotations(first.path, [createAnnotation(7, { uuid, label: null })])
    expect(json.annotations).toEqual([expect.objectContaining({ 'core:sample_start': 7 })])
    expect(json.annotations[0]).not.toHaveProperty('signal:detail')
  })

  test('describe a dataset with headers, beside it or with a copy', async () => {
    const metadata = {
      global: { ...GLOBAL, 'core:dataset': 'a.bin' },
      captures: [{ 'core:sample_start': 0, 'core:header_bytes': 16 }],
    }
    const source = writeTestFiles({ 'a.sigmf-meta': JSON.stringify(metadata), 'a.bin': SAMPLES })
    for (const [settings, name] of [
      [{}, 'out.dat'],
      [{ directory: dirname(source), withSamples: false }, 'a.bin'],
    ] as const) {
      const { json, sameSamples: expectSameSamples } = await exportAnnotations(
        source,
        [createAnnotation(5)],
        settings,
      )
      expect(json.global['core:dataset']).toBe(name)
      await expectSameSamples()
    }
  })

  test('point at a raw file beside them, and say when they cannot', async () => {
    const source = writeTestFiles({ 'g001_433.92M_250k.cu8': SAMPLES })
    const beside = await exportAnnotations(source, [createAnnotation(5)], {
      directory: dirname(source),
      withSamples: false,
    })
    expect(beside.paths).toEqual([beside.path])
    expect(await beside.sameSamples()).toMatchObject({ datatype: 'cu8', sampleRate: 250e3, center: 433.92e6 })
    const elsewhere = await exportAnnotations(source, [createAnnotation(5)], { withSamples: false })
    expect(elsewhere.json.global['core:metadata_only']).toBe(true)
    expect(elsewhere.warnings.join()).toContain('metadata only')
  })

  test('come with converted samples where SigMF has no type for them', async () => {
    await (
      await exportAnnotations(writeTestFiles({ 'a.csv': `I,Q\n${'0.5,0.25\n-1,2\n'.repeat(100)}` }), [
        createAnnotation(5),
      ])
    ).sameSamples()
    await (
      await exportAnnotations(writeTestFiles({ 'a.cs8': SAMPLES }), [createAnnotation(5)], {
        options: { swapIq: true },
      })
    ).sameSamples()
  })

  test.skipIf(!hasSharedData)('describe a WAV of many chunks', async () => {
    const source = writeTestFiles({
      'a.wav': readFileSync(getSharedDataPath('captures/wav-kiwisdr/20171127T104156Z_77500_DF0KL_iq.wav')),
    })
    for (const withSamples of [false, true]) {
      const { sameSamples: expectSameSamples } = await exportAnnotations(source, [createAnnotation(5)], {
        directory: dirname(source),
        withSamples,
      })
      expect((await expectSameSamples()).captures).toHaveLength(1)
    }
  })

  test('never replace the source, by any name, or an unrelated file', async () => {
    const source = writeSigmfPair({ global: GLOBAL })
    const [directory, other] = [dirname(source), createEmptyDirectory()]
    const before = readFileSync(source, 'utf8')
    symlinkSync(source, join(other, 'soft.sigmf-meta'))
    linkSync(source, join(other, 'hard.sigmf-meta'))
    symlinkSync(directory, join(other, 'directory'))
    symlinkSync(source, join(other, 'data.sigmf-data'))
    writeFileSync(join(other, 'stranger.sigmf-data'), 'theirs')
    const request = {
      recording: await readRecording(join(directory, 'a.sigmf-data')),
      notes: [createAnnotation(5)],
      withSamples: true,
    }
    const names = ['soft', 'hard', 'directory/a', 'data', `../${basename(directory)}/./a`]
    for (const name of names)
      await expect(writeAnnotations({ ...request, path: `${other}/${name}.sigmf-meta` })).rejects.toThrow(
        'never overwritten',
      )
    await expect(writeAnnotations({ ...request, path: join(other, 'stranger.sigmf-meta') })).rejects.toThrow(
      'already exists',
    )
    expect(readFileSync(source, 'utf8')).toBe(before)
    expect(readdirSync(directory)).toHaveLength(2)
  })
})

describe('snippets', () => {
  const signal = createZeroSignal(300_000)
  addTone(signal, { frequency: 0.2, amplitude: 0.01, phase: 0 })
  addTone(signal, { frequency: 0.3, amplitude: 1, phase: 0 })
  const captures = [
    { 'core:sample_start': 0, 'core:frequency': 5000, 'core:datetime': '2020-01-01T05:30:59.75+05:30' },
  ]
  const source = () =>
    readRecording(
      writeSigmfPair(
        { global: { ...GLOBAL, 'core:author': 'Lab' }, captures },
        toBytes(interleaveIq(signal)),
      ),
    )

  test('carry the number of their burst', async () => {
    const recording = await readRecording(writeSigmfPair({ global: GLOBAL }))
    const notes = [createAnnotation(10, { details: { burst: 7 } })]
    const { paths } = await writeSnippets({
      recording,
      notes,
      directory: createEmptyDirectory(),
      stem: 'a',
      channelised: false,
    })
    expect(basename(paths[0])).toBe('a-0007-QPSK.sigmf-meta')
  })

  test('hold the samples as they were, under safe names that replace nothing', async () => {
    const request = {
      recording: await source(),
      notes: [createAnnotation(500, { label: '../<b>' })],
      directory: join(createEmptyDirectory(), 'new'),
      stem: 'a',
      channelised: false,
    }
    const [[first], [second]] = [(await writeSnippets(request)).paths, (await writeSnippets(request)).paths]
    expect([first, second]).toEqual(
      ['a-0001-_b_.sigmf-meta', 'a-0001-_b_-2.sigmf-meta'].map((name) => join(request.directory, name)),
    )
    const snippet = await readRecording(first)
    expect(snippet.read(0, 1000)).toEqual(request.recording.read(500, 100))
    expect(snippet).toMatchObject({
      warnings: [],
      captures: [{ datetime: '2020-01-01T00:01:00.250000Z' }],
      annotations: [{ label: '../<b>', edgesHz: [5125, 5250] }],
    })
    expect(readJson(first).global['core:author']).toBe('Lab')
  })

  test('channelised, hold the burst at its radio frequency and no neighbour, with no discontinuity between chunks', async () => {
    const box = { sampleStart: 1000, sampleCount: 290_000, lower: 0.17, upper: 0.22 }
    const { paths } = await writeSnippets({
      recording: await source(),
      notes: [{ box, label: null }],
      directory: createEmptyDirectory(),
      stem: 'a',
      channelised: true,
    })
    const { sampleRate, center, samples, read, annotations } = await readRecording(paths[0])
    expect([sampleRate, center, samples]).toEqual([125, 5195, 36_250])
    expect(annotations[0].edgesHz).toEqual([5170, 5220].map((edge) => expect.closeTo(edge)))
    const values = read(0, samples)
    let maxError = 0
    for (let index = 0; index < samples; index++) {
      const phase = 2 * Math.PI * 0.005 * (1000 + 8 * index)
      maxError = Math.max(
        maxError,
        Math.hypot(
          values[2 * index] - 0.01 * Math.cos(phase),
          values[2 * index + 1] - 0.01 * Math.sin(phase),
        ),
      )
    }
    expect(maxError).toBeLessThan(0.001)
  })
})
