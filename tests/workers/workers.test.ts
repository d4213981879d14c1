// One cluster for the whole file: each test depends on the state that the previous ones leave.
import { Queue } from 'bullmq'
import { hash } from 'node:crypto'
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { QuitError } from '../../src-main/common/failures.ts'
import { JobQueue } from '../../src-main/jobs/queue.ts'
import { SharedDirectory } from '../../src-main/jobs/remote/sharedDirectory.ts'
import { KEY_PREFIX, getHeartbeatKey, getQueueName } from '../../src-main/jobs/remote/workerRegistry.ts'
import { buildCustomRecipe } from '../../src-main/queries/experiments/recipes.ts'
import { queueTraining, runTraining } from '../../src-main/services/training/trainings.ts'
import { getRun, listRuns } from '../../src-main/store/runs/runs.ts'
import { readTrainingCurves } from '../../src-main/store/training/curves.ts'
import { setTrainingState, findRunTraining } from '../../src-main/store/training/trainings.ts'
import { createTemporaryContext } from '../support/context.ts'
import { findFreePort, TestCluster, PASSWORD, type MonitoredProcess } from './testCluster.ts'

const context = createTemporaryContext()
const { workspace } = context
const cluster = new TestCluster(context.directory)
process.env.WAVESIFT_CONFIG = join(cluster.directory, 'settings')

const SMALL = ['--dataset', 'signals', '--unknown', 'OOK', '--budget', 'smoke']
const buildTrainArguments = (steps: number) => [
  'train',
  ...SMALL,
  '--method',
  'softmax',
  '--backbone',
  'sigres10',
  '--set',
  `training.steps=${steps}`,
]
const POLL_OPTIONS = { timeout: 120_000 }

const NO_NETWORK = `
  import { registerHooks } from 'node:module'
  import { Socket } from 'node:net'
  const refuse = (what) => { throw new Error('Forbidden: ' + what) }
  registerHooks({ resolve: (name, from, next) => (/bullmq|ioredis/.test(name) ? refuse(name) : next(name, from)) })
  Socket.prototype.connect = () => refuse('a connection')`
const OFFLINE = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(NO_NETWORK)}` }

async function runCommand(args: string[], env?: NodeJS.ProcessEnv) {
  const command = cluster.spawnCommand(args, env)
  return { status: await command.exitCode, output: command.output }
}

async function runJsonCommand(args: string[], env?: NodeJS.ProcessEnv) {
  const { status, output } = await runCommand([...args, '--json'], env)
  expect(status, output).toBe(0)
  return JSON.parse(output.trim().split('\n').at(-1) as string)
}

const expectInputError = (text: string) => ({ status: 2, output: expect.stringContaining(text) })
const findJobTitles = ({ output }: MonitoredProcess, verb: string) =>
  output.match(new RegExp(`(?<=^${verb} ).*`, 'gm')) ?? []

let local: any
let survivor: MonitoredProcess

beforeAll(async () => {
  await cluster.startServer()
  await runJsonCommand(['generate', '--name', 'signals', '--classes', 'BPSK,GFSK,OOK', '--frames', '600'])
})
afterAll(async () => {
  await cluster.close()
  context.close()
})

test('by default a training opens no connection, and loads neither BullMQ nor its client', async () => {
  const { run: id, metrics } = await runJsonCommand(buildTrainArguments(20), OFFLINE)
  local = { run: Number(id), metrics }
  expect(await runJsonCommand(['workers'], OFFLINE)).toEqual({
    enabled: false,
    server: null,
    folder: null,
    workers: [],
  })
  const turningOn = await runCommand(
    ['workers', 'on', '--server', cluster.url, '--folder', cluster.sharedDirectory],
    OFFLINE,
  )
  expect(turningOn.output).toContain('Forbidden: ioredis')
})

test('workers are turned on only with a server and a directory that work', async () => {
  const enableWorkers = (server: string, directory = cluster.sharedDirectory) =>
    runCommand(['workers', 'on', '--server', server, '--folder', directory])
  const buildAuthenticatedUrl = (password: string) =>
    cluster.url.replace('//', `//:${encodeURIComponent(password)}@`)
  expect(await enableWorkers(`127.0.0.1:${await findFreePort()}`)).toEqual(
    expectInputError('nothing listens there'),
  )
  expect(await enableWorkers(cluster.url)).toEqual(expectInputError('it asks for a password'))
  expect(await enableWorkers(buildAuthenticatedUrl('guess'))).toEqual(
    expectInputError(`${cluster.url} cannot be used: it refused the user name or password`),
  )
  expect(await enableWorkers(buildAuthenticatedUrl(PASSWORD), join(cluster.directory, 'unmounted'))).toEqual(
    expectInputError('unmounted cannot be used'),
  )
  expect(await runCommand(['workers', 'on', buildAuthenticatedUrl(PASSWORD)])).toEqual(
    expectInputError('too many arguments'),
  )
  expect(existsSync(join(cluster.directory, 'settings', 'settings.json'))).toBe(false)

  expect(await enableWorkers(buildAuthenticatedUrl(PASSWORD))).toEqual({
    status: 0,
    output: expect.stringContaining('No worker is connected'),
  })
  expect(statSync(join(cluster.directory, 'settings', 'settings.json')).mode & 0o077).toBe(0)
})

test('with no worker that fits, a training or a study stops at once and says why', async () => {
  expect(await runCommand(buildTrainArguments(21))).toEqual(
    expectInputError(`No worker is connected to ${cluster.url}`),
  )

  const redis = cluster.connect()
  const { id } = await SharedDirectory.open(cluster.sharedDirectory)
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'))
  const incompatibleWorkers = [
    { name: 'old', version: '0.0.1', folderId: id },
    { name: 'astray', version, folderId: 'another' },
  ]
  for (const worker of incompatibleWorkers)
    await redis.set(
      getHeartbeatKey(worker.name),
      JSON.stringify({ ...worker, device: 'CPU', training: null }),
    )
  expect(await runCommand(['study', ...SMALL, '--methods', 'softmax', '--seeds', '1,2,3'])).toEqual(
    expectInputError(`astray uses another shared directory; old runs Wavesift 0.0.1, and this is ${version}`),
  )
  expect((await runJsonCommand(['studies'])).studies).toMatchObject([
    { state: 'stopped', finished: 0, total: 3 },
  ])
  await redis.del(incompatibleWorkers.map(({ name }) => getHeartbeatKey(name)))
  redis.disconnect()
})

test('a study runs side by side on two workers, and when one is killed every training is recorded once', async () => {
  const [killedWorker, other] = await Promise.all([
    cluster.startWorker('doomed'),
    cluster.startWorker('survivor'),
  ])
  survivor = other
  const study = cluster.spawnCommand(['study', '--resume', '1'])
  await killedWorker.waitForOutput('Training the encoder')
  await killedWorker.stop('SIGKILL')
  expect(await study.exitCode, study.output).toBe(0)

  const orphan = findJobTitles(killedWorker, 'Took').at(-1)
  expect(findJobTitles(survivor, 'Took')[0]).not.toBe(orphan)
  expect(findJobTitles(survivor, 'Finished')).toContain(orphan)
  const runs = listRuns(workspace).filter(({ id }) => id !== local.run)
  expect(runs.map(({ id }) => findRunTraining(workspace, id)?.experiment.seed).sort()).toEqual([1, 2, 3])
  for (const { id } of runs)
    expect(readTrainingCurves(workspace, findRunTraining(workspace, id)?.id as number)).not.toEqual([])
})

test('a training goes on while the window is closed, and is collected with the results of a local one', async () => {
  const { experiment } = findRunTraining(workspace, local.run) as any
  const recipe = buildCustomRecipe('softmax', 'smoke', {
    backbone: 'sigres10',
    settings: [['training.steps', 20]],
  })
  const id = queueTraining(context, { name: 'Overnight', experiment, recipe })
  const window = { ...context, jobs: new JobQueue({ path: 'unused' }) }
  const quitting = runTraining(window, id).catch((error) => error)
  await survivor.waitForOutput('Took Training Overnight')
  window.jobs.close(new QuitError())
  await survivor.waitForOutput('Finished Training Overnight')

  // On a fast machine it may just have been collected.
  await quitting
  setTrainingState(workspace, id, 'queued')
  const { id: runId } = await runTraining(context, id)
  expect(findJobTitles(survivor, 'Took').filter((title) => title.includes('Overnight'))).toHaveLength(1)
  expect(getRun(workspace, runId).metrics?.auroc).toBeCloseTo(local.metrics.auroc, 2)
  expect(JSON.stringify(getRun(workspace, runId))).toContain('on survivor')
})

test('a job that names a path, a link or a damaged file is refused', async () => {
  const directory = await SharedDirectory.open(cluster.sharedDirectory)
  const redis = cluster.connect()
  const queue = new Queue(getQueueName(directory), { connection: redis, prefix: KEY_PREFIX })
  const outside = join(cluster.directory, 'outside')
  writeFileSync(outside, 'private')
  const [linked, damaged] = [hash('sha256', 'private'), hash('sha256', 'whole')]
  symlinkSync(outside, join(cluster.sharedDirectory, 'wavesift-files', linked))
  writeFileSync(join(cluster.sharedDirectory, 'wavesift-files', damaged), 'half')
  const jobData = { title: 'Odd', cancelled: false }
  for (const [data, message] of [
    [{ ...jobData, request: '../../outside' }, /refused \(request/],
    [{ ...jobData, request: damaged, modelPath: outside }, /refused .*modelPath/],
    [{ ...jobData, request: await directory.put(Uint8Array.of(1)) }, /refused/],
    [{ ...jobData, request: linked }, /missing or damaged/],
    [{ ...jobData, request: damaged }, /missing or damaged/],
  ] as const) {
    const { id } = await queue.add('train', data)
    const failure = async () => (await queue.getJob(id as string))?.returnvalue?.failure
    await expect
      .poll(failure, POLL_OPTIONS)
      .toEqual({ kind: 'input', message: expect.stringMatching(message) })
  }
  expect(readFileSync(outside, 'utf8')).toBe('private')
  redis.disconnect()
})

test('a training outlasts a restart of the server and a worker that leaves, and a cancel frees its worker', async () => {
  const training = cluster.spawnCommand([...buildTrainArguments(1_000_000), '--name', 'Endless'])
  await survivor.waitForOutput('Took Training Endless')
  await cluster.server.stop()
  await training.waitForOutput("Waiting for the queue's server")
  await cluster.startServer()
  await survivor.waitForOutput('Took Training Endless', 2)

  expect(await survivor.stop('SIGTERM'), survivor.output).toBe(0)
  const replacement = (survivor = await cluster.startWorker('relief'))
  await training.waitForOutput('on relief')
  await training.stop('SIGINT')
  await replacement.waitForOutput('Cancelled.')
  const idle = { name: 'relief', training: null }
  await expect
    .poll(async () => (await runJsonCommand(['workers'])).workers, { ...POLL_OPTIONS, interval: 1000 })
    .toMatchObject([idle])
})

test('a worker stops when told to, though its server is unreachable', async () => {
  await cluster.server.stop()
  await survivor.waitForOutput('nothing listens there')
  expect(await survivor.stop('SIGTERM'), survivor.output).toBe(0)
})

test('the password is in no output, log, workspace or shared file', async () => {
  mkdirSync(join(cluster.directory, 'settings', 'logs'), { recursive: true })
  const files = ['workspace', 'shared', 'settings/logs']
    .flatMap((directory) =>
      readdirSync(join(cluster.directory, directory), { recursive: true, withFileTypes: true }),
    )
    .filter((entry) => entry.isFile())
  const texts = [
    ...cluster.processes.map(({ output }) => output),
    ...files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')),
  ]
  expect(files.length).toBeGreaterThan(10)
  expect(
    texts.filter((text) => text.includes(PASSWORD) || text.includes(encodeURIComponent(PASSWORD))),
  ).toEqual([])
  expect(await runJsonCommand(['workers', 'off'], OFFLINE)).toMatchObject({
    enabled: false,
    server: cluster.url,
  })
})
