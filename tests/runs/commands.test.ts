import { parse } from 'csv-parse/sync'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { createFileFrameSource } from '../../src-main/common/frames.ts'
import { computeThresholds, computeVerdicts } from '../../src-main/evaluation/calibration.ts'
import { writeNpz } from '../../src-main/formats/writeNpz.ts'
import { readModelInfo } from '../../src-main/methods/model/modelFile.ts'
import { getFrameFile } from '../../src-main/store/library/datasets.ts'
import { getRun, getModelPath } from '../../src-main/store/runs/runs.ts'
import { readScores } from '../../src-main/store/runs/scorings.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { VERDICTS } from '../../src-preload/contract/types/evaluation.ts'
import { createCliRunner } from '../support/commandLine.ts'

const directory = mkdtempSync(join(tmpdir(), 'wavesift-'))
const { run, json } = createCliRunner(join(directory, 'workspace'))
const NAME = '<b>=1+1</b>'
const TRAIN = ['train', '--dataset', 'signals', '--method', 'softmax', '--budget', 'smoke']
let trained: any

beforeAll(() => {
  json('generate', '--name', 'signals', '--classes', 'BPSK,GFSK,AM-DSB,OOK,QPSK', '--frames', '3000')
  trained = json(
    ...TRAIN,
    ...['--known', 'BPSK,GFSK,AM-DSB', '--unknown', 'OOK', '--snr', '14:18', '--seed', '3', '--name', NAME],
    ...[
      '--acceptance',
      '0.9',
      '--training-fraction',
      '0.5',
      '--backbone',
      'sigres10',
      '--set',
      'training.steps=80',
    ],
  )
})
afterAll(() => rmSync(directory, { recursive: true }))

test('doctor has really run a compiled step', () => {
  expect(json('doctor')).toMatchObject({
    backend: 'tensorflow',
    device: expect.stringMatching(/^[CG]PU/),
    compiled: true,
  })
})

test('train follows every option and names its protocol', () => {
  expect(trained).toMatchObject({
    run: '1',
    protocol: 'held-out',
    known: ['BPSK', 'GFSK', 'AM-DSB'],
    snr: [14, 18],
    acceptance: 0.9,
    recipe: { backbone: { id: 'sigres10' }, training: { steps: 80 } },
  })
  // Half of three classes' 600 frames, at three of their four SNRs.
  expect(trained.counts.train).toBe(675)
  expect(trained.metrics.accuracy).toBeGreaterThan(0.6)
  expect(Object.keys(trained.metrics)).toEqual(expect.arrayContaining(['auroc', 'oscr', 'tnr', 'tpr']))
})

test.each([
  [['train', '--dataset', 'absent'], /no dataset named "absent"/],
  [[...TRAIN, '--unknown', 'QAM4096'], /no class "QAM4096"/],
  [[...TRAIN, '--method', 'absent'], /absent/],
  [[...TRAIN, '--set', 'training.colour=3'], /no setting "training.colour"/],
  [[...TRAIN, '--set', 'training.steps=-3'], /steps/i],
  [[...TRAIN, '--acceptance', '100%'], /above 0% and below 100%; got "100%"/],
  [['classify', 'absent.npz', '--run', '1'], /absent.npz/],
  [['report', '7', '--out', 'report.html'], /no run 7/],
  [['report', '1', '--out', 'report.docx'], /must end in/],
  [['report', '1', '--out', join(directory, 'absent', 'report.csv')], /does not exist/],
  [['study', 'absent', '--dataset', 'signals'], /no study "absent"/],
])('%j is refused with one message', (args, message) => {
  const { status, stdout, stderr } = run(...args)
  expect([status, stdout]).toEqual([2, ''])
  expect(stderr.split('\n').filter((line) => line.startsWith('error'))).toEqual([
    expect.stringMatching(message),
  ])
  expect(stderr).not.toMatch(/^\s+at /m)
})

test("classify gives, in file order, the verdicts of the run's own test", async () => {
  const workspace = openWorkspace(join(directory, 'workspace'))
  const stored = getRun(workspace, 1)
  const scores = readScores(workspace, stored.testScoringId as number)
  const verdicts = computeVerdicts(
    scores,
    computeThresholds(readModelInfo(getModelPath(workspace, stored)).calibration, 0.9),
  )
  const file = join(directory, 'unlabelled.npz')
  await writeNpz(file, createFileFrameSource(getFrameFile(workspace, 1)), scores.frame.toReversed(), {})
  closeWorkspace(workspace)

  const frames = json('classify', file, '--run', NAME).frames.toReversed()
  expect(frames.map(({ label }: any) => label)).toEqual(
    [...scores.predicted].map((index) => stored.classes[index]),
  )
  const differing = frames.filter(({ verdict }: any, index: number) => verdict !== VERDICTS[verdicts[index]])
  expect(differing.length).toBeLessThan(2)
})

test('a report says the same in every format', () => {
  const writeReport = (format: string) => {
    const out = join(directory, `report.${format}`)
    writeFileSync(out, 'an older report')
    expect(json('report', '1', '--out', out, '--analyst', 'Desk 4', '--notes', '@note')).toEqual({
      path: out,
    })
    return readFileSync(out, 'utf8')
  }
  const data = JSON.parse(writeReport('json'))
  expect(data).toMatchObject({
    analyst: 'Desk 4',
    notes: '@note',
    runs: [{ metrics: trained.metrics, unknown: ['OOK'] }],
  })

  const lines: Record<string, string>[] = parse(writeReport('csv'), { bom: true, columns: true })
  expect(Number(lines.find(({ column }) => column === 'AUROC')?.value)).toBe(trained.metrics.auroc)
  expect(lines.map(({ value }) => value)).toEqual(expect.arrayContaining(["'@note", data.runs[0].modelHash]))

  const page = writeReport('html')
  for (const text of [
    '&lt;b&gt;=1+1',
    'Held out',
    'Desk 4',
    data.datasets[0].hash,
    (100 * trained.metrics.auroc).toFixed(1),
  ]) {
    expect(page).toContain(text)
  }
  expect(page).not.toContain(NAME)
  expect(writeReport('pdf')).toMatch(/^%PDF-/)
  expect(existsSync('report.html')).toBe(false)
})
