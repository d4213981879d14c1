import { existsSync, readdirSync, readFileSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { concatFloat32 } from '../../src-main/common/rows.ts'
import { createCliRunner } from '../support/commandLine.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { CENTRE_FREQUENCY, containsBoxCentre, SAMPLE_RATE, saveSigmf, generateBurstScene } from './support.ts'

const directory = createScratchDirectory()
const { json, run } = createCliRunner(join(directory, 'workspace'))
const { samples, bursts: expectedBursts } = generateBurstScene(4, ['OOK', 'BPSK'], 2)
const SAMPLE_COUNT = samples.length / 2

const findMatchingBurst = (bursts: any[], truth: any, normalizeFrequency = (hertz: number) => hertz) =>
  bursts.find((burst) =>
    containsBoxCentre(
      { ...burst, lower: normalizeFrequency(burst.lowerHz), upper: normalizeFrequency(burst.upperHz) },
      truth,
    ),
  )

test("classify gives each burst its own capture's frequency, and exports it, without a workspace", () => {
  const centres = [CENTRE_FREQUENCY, 433e6]
  const path = saveSigmf(directory, 'retuned', concatFloat32([samples, samples]), {
    captures: centres.map((centre, index) => ({
      'core:sample_start': index * SAMPLE_COUNT,
      'core:frequency': centre,
    })),
    annotations: [{ 'core:sample_start': 5, 'theirs:note': 'kept' }],
  })
  const [out, snippets] = [join(directory, 'out.sigmf-meta'), join(directory, 'snippets')]
  const { bursts, frequencyUnit } = json('classify', path, '--out', out, '--snippets', snippets)
  expect([frequencyUnit, bursts.length]).toEqual(['Hz', 4])
  centres.forEach((centre, index) => {
    for (const truth of expectedBursts) {
      const burst = findMatchingBurst(
        bursts,
        { ...truth, sampleStart: truth.sampleStart + index * SAMPLE_COUNT },
        (hertz) => (hertz - centre) / SAMPLE_RATE,
      )
      expect(burst).toMatchObject({
        label: truth.className,
        score: expect.any(Number),
        votes: expect.any(Array),
      })
      expect(burst.measurements.centerHz).toBeGreaterThan(burst.lowerHz)
      expect(burst.measurements.centerHz).toBeLessThan(burst.upperHz)
      if (truth.className === 'BPSK')
        expect(burst.measurements.symbolRateHz / (SAMPLE_RATE * Number(truth.symbolRate))).toBeCloseTo(1, 1)
    }
  })
  const { annotations } = JSON.parse(readFileSync(out, 'utf8'))
  expect(annotations).toHaveLength(5)
  expect(annotations).toContainEqual({ 'core:sample_start': 5, 'theirs:note': 'kept' })
  expect(readdirSync(snippets)).toHaveLength(8)
  expect(existsSync(join(directory, 'workspace'))).toBe(false)

  const before = readFileSync(path)
  expect(run('classify', path, '--out', path)).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/never overwritten/),
  })
  expect(readFileSync(path)).toEqual(before)
})

test('without a rate, edges are in cycles a sample; with a frame length, the answer is frames', () => {
  const path = saveSigmf(directory, 'bare', samples, { global: { 'core:sample_rate': undefined } })
  const { bursts, frequencyUnit } = json('classify', path)
  expect(frequencyUnit).toBe('cycles/sample')
  expect(expectedBursts.map((truth) => findMatchingBurst(bursts, truth)?.label)).toEqual(
    expectedBursts.map(({ className }) => className),
  )
  const short = saveSigmf(directory, 'short', samples.subarray(0, 2 * 5000))
  expect(json('classify', short, '--frame-length', '1024').frames).toHaveLength(4)
})

test('cluster and learn take a recording, and a report on one has its spectrogram and its table', () => {
  const unknowns = generateBurstScene(5, ['8FSK'], 5, 6000)
  const annotations = unknowns.bursts.map(({ sampleStart, sampleCount, lower, upper }) => ({
    'core:sample_start': sampleStart,
    'core:sample_count': sampleCount,
    'core:freq_lower_edge': CENTRE_FREQUENCY + lower * SAMPLE_RATE,
    'core:freq_upper_edge': CENTRE_FREQUENCY + upper * SAMPLE_RATE,
    'core:label': '<b>',
  }))
  const path = saveSigmf(directory, 'unknowns', unknowns.samples, { annotations })
  const { bursts, clusters } = json('cluster', path)
  const rejected = [...bursts.keys()].filter((index) => bursts[index].verdict === 'unknown')
  expect(rejected.length).toBeGreaterThan(0)
  expect(clusters.flatMap(({ members }: any) => members).sort()).toEqual(rejected.sort())

  const child = json('learn', path, '--mode', 'instant')
  json('import', path, '--name', 'Tones')
  const scanned = json('scan', 'Tones', '--run', child.run)
  expect(
    scanned.bursts.filter(({ verdict, label }: any) => verdict === 'known' && label === '<b>').length,
  ).toBeGreaterThan(2)

  const page = readFileSync(
    json('report', '--recording', 'Tones', '--out', join(directory, 'report.html')).path,
    'utf8',
  )
  expect(page).toMatch(/<image[^>]+data:image\/png;base64/)
  expect(page).toContain('Rate (Bd)')
  expect(page).toContain('&lt;b&gt;')
  expect(page).not.toContain('<b>')
})

test('classify takes a directory, and a file that fails does not stop the others', () => {
  const captures = join(directory, 'many')
  mkdirSync(join(captures, 'nested'), { recursive: true })
  const paths = [
    saveSigmf(captures, 'first', samples),
    saveSigmf(join(captures, 'nested'), 'second', samples),
  ]
  writeFileSync(join(captures, 'broken.wav'), 'not a recording')
  const { status, stdout } = run('classify', captures, '--json')
  const { recordings, failures } = JSON.parse(stdout)
  expect(status).toBe(2)
  expect(failures.map(({ path }) => path)).toEqual([join(captures, 'broken.wav')])
  expect(recordings.map(({ bursts }) => bursts)).toEqual(paths.map((path) => json('classify', path).bursts))
})
