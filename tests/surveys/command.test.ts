// One workspace for the whole file: each test depends on the state that the previous ones leave.
import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { afterAll, expect, test } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { findSharedPath, resolveSharedPath } from '../../src-main/jobs/remote/sharedPaths.ts'
import { checkWorkspace } from '../../src-main/services/backup/check.ts'
import { countCaptures } from '../../src-main/store/surveys/captures.ts'
import { countLabels, listNamedTypes } from '../../src-main/store/surveys/signalTypes.ts'
import { listInterruptedSurveyIds } from '../../src-main/store/surveys/surveys.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { CLI, createCliRunner } from '../support/commandLine.ts'
import { MonitoredProcess, PASSWORD, TestCluster } from '../workers/testCluster.ts'
import { writeExampleDays } from './support.ts'

const KILL_COUNT = 6

const directory = mkdtempSync(join(tmpdir(), 'wavesift-'))
const cluster = new TestCluster(directory)
const captures = writeExampleDays(cluster.sharedDirectory)
const day = join(cluster.sharedDirectory, 'day 2')
const workspace = openWorkspace(join(directory, 'local'))
const cli = createCliRunner(workspace.directory)
let localResult: any

afterAll(async () => {
  await cluster.close()
  closeWorkspace(workspace)
  rmSync(directory, { recursive: true, force: true })
})

test('survey resumes after a hard kill, numbers its groups from 1, and reports a failure with status 2', async () => {
  writeFileSync(join(day, 'truncated.wav'), 'RIFF\0\0\0\0WAVE')
  const killed = new MonitoredProcess(
    spawn(process.execPath, [CLI, 'survey', day, '--workspace', workspace.directory]),
  )
  await expect
    .poll(() => countCaptures(workspace, 1).scanned, { interval: 5, timeout: 60_000 })
    .toBeGreaterThan(0)
  await killed.stop()
  expect(listInterruptedSurveyIds(workspace)).toEqual([1])

  const { status, stdout } = cli.run('survey', day, '--json')
  localResult = JSON.parse(stdout)
  const { recordings, groups, failures } = localResult
  expect(status).toBe(2)
  expect(failures).toEqual([
    { path: join(day, 'truncated.wav'), message: expect.stringContaining('truncated.wav') },
  ])
  expect(groups.map(({ id }: any) => id).sort()).toEqual([1, 2, 3, 4])
  const memberships = recordings.flatMap(({ path, bursts }: any) =>
    bursts
      .filter(({ group }: any) => group !== null)
      .map(({ group }: any) => `${group} ${captures.find((capture) => capture.path === path)?.typeName}`),
  )
  expect(new Set(memberships).size).toBe(4)
  expect(groups.reduce((total: number, { burstCount }: any) => total + burstCount, 0)).toBe(
    memberships.length,
  )
  expect(listInterruptedSurveyIds(workspace)).toEqual([])
})

test('bad arguments name their cause', () => {
  expect(cli.run('survey', join(directory, 'absent'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('absent does not exist'),
  })
  expect(cli.run('survey', day, '--baseline', 'May')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('("day 2"); got "May"'),
  })
})

test('a hard kill at any moment loses no confirmed label, and leaves no half of one', async () => {
  const { burstCount } = localResult.groups.find(({ id }: any) => id === 1)
  for (let round = 0; round < KILL_COUNT; round++) {
    const prefix = `Round ${round} label`
    const writer = new MonitoredProcess(
      spawn(process.execPath, [join(import.meta.dirname, 'labelWriter.ts'), workspace.directory, prefix]),
    )
    await writer.waitForOutput(prefix)
    await setTimeout(new Random(15, 'kill', round).uniformRange(0, 60))
    await writer.stop()

    const confirmed = writer.output.split('\n').filter((line) => line.startsWith(prefix))
    const stored = listNamedTypes(workspace)
      .filter(({ name }) => name.startsWith(prefix))
      .sort((a, b) => a.id - b.id)
    // The kill may fall between a commit and its confirmation.
    expect(stored.slice(0, confirmed.length).map(({ name }) => name)).toEqual(confirmed)
    expect(stored.length - confirmed.length).toBeLessThanOrEqual(1)
    expect(countLabels(workspace, stored.at(-1).id)).toBe(burstCount)
  }
  expect((await checkWorkspace(workspace)).problems).toEqual([])
})

test('a worker scans the captures in the shared directory, with the same result', async () => {
  await cluster.startServer()
  const worker = await cluster.startWorker('bench')
  const settings = ['--server', cluster.url, '--folder', cluster.sharedDirectory]
  expect(
    await cluster.spawnCommand(['workers', 'on', ...settings], { WAVESIFT_QUEUE_PASSWORD: PASSWORD })
      .exitCode,
  ).toBe(0)
  const { child, exitCode } = cluster.spawnCommand(['survey', day, '--json'])
  let stdout = ''
  child.stdout.on('data', (text) => (stdout += text))
  expect(await exitCode).toBe(2)
  expect(worker.output.match(/Finished Scanning \d+ captures/g)?.sort()).toEqual([
    'Finished Scanning 6 captures',
    'Finished Scanning 7 captures',
  ])
  const listBursts = ({ recordings }: any) =>
    recordings.map(({ sha256, bursts }: any) => [
      sha256,
      bursts.map(({ sampleStart, time, label, group }: any) => [sampleStart, time, label, group]),
    ])
  expect(listBursts(JSON.parse(stdout))).toEqual(listBursts(localResult))
  expect(JSON.parse(stdout).failures).toEqual(localResult.failures)
})

test('a worker reads no path outside the shared directory', async () => {
  const { sharedDirectory } = cluster
  expect(await findSharedPath(sharedDirectory, join(day, 'truncated.wav'))).toBe('day 2/truncated.wav')
  expect(await findSharedPath(sharedDirectory, workspace.directory)).toBeUndefined()
  expect(await resolveSharedPath(sharedDirectory, '../local/workspace.db')).toBeUndefined()
})
