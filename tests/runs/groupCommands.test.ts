import { join } from 'node:path'
import { beforeAll, expect, test } from 'vitest'
import { createMemoryFrameSource, range } from '../../src-main/common/frames.ts'
import { writeNpz } from '../../src-main/formats/writeNpz.ts'
import { generateTestDataset } from '../methods/requests.ts'
import { createCliRunner } from '../support/commandLine.ts'
import { createScratchDirectory } from '../support/examples.ts'

const directory = createScratchDirectory()
const { run, json } = createCliRunner(join(directory, 'workspace'))
let trained: any

async function writeDataset(name: string, withGroups: boolean) {
  const { values, index } = generateTestDataset({ classes: ['BPSK', 'OOK'], frames: 320, seed: 2 })
  const path = join(directory, name)
  await writeNpz(
    path,
    createMemoryFrameSource(values, 128),
    range(320),
    withGroups ? { group: index.group } : {},
  )
  return path
}

beforeAll(() => {
  json('generate', '--name', 'signals', '--classes', 'BPSK,GFSK,OOK', '--frames', '2400')
  const options = ['--unknown', 'OOK', '--budget', 'smoke', '--set', 'training.steps=30', '--by-group']
  trained = json('train', '--dataset', 'signals', ...options)
})

test('train reports each unknown class on frames and on groups', () => {
  expect(trained.tnrByClass).toEqual({ OOK: trained.metrics.tnr })
  expect(trained.groupMetrics.groupCount).toBe(trained.counts.test / 8)
  expect(trained.groupMetrics.tnrByClass.OOK).toBeGreaterThan(0.9)
})

test('classify gives verdicts on frames and on groups', async () => {
  const { frames, groups } = json(
    'classify',
    await writeDataset('grouped.npz', true),
    '--run',
    '1',
    '--by-group',
  )
  expect(frames).toHaveLength(320)
  expect(groups.flatMap(({ members }) => members)).toEqual([...range(320)])
  expect(groups.slice(0, 20).map(({ label }) => label)).toEqual(Array(20).fill('BPSK'))
  expect(groups.slice(20).filter(({ verdict }) => verdict === 'unknown').length).toBeGreaterThan(17)
})

test('classify refuses to group a file without groups', async () => {
  const { status, stderr } = run(
    'classify',
    await writeDataset('plain.npz', false),
    '--run',
    '1',
    '--by-group',
  )
  expect([status, stderr]).toEqual([2, expect.stringContaining('share a group')])
})
