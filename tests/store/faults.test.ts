import { spawnSync } from 'node:child_process'
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { serializeError } from '../../src-main/common/failures.ts'
import { createFileFrameSource, range } from '../../src-main/common/frames.ts'
import { readTensorFile, writeTensorFile } from '../../src-main/engine/tensorFile.ts'
import { writeNpz } from '../../src-main/formats/writeNpz.ts'
import { getLabelState } from '../../src-main/queries/labels/labelState.ts'
import { checkWorkspace } from '../../src-main/services/backup/check.ts'
import { labelFrames } from '../../src-main/services/labels/actions.ts'
import { importModel } from '../../src-main/services/learning/models.ts'
import { importDataset } from '../../src-main/services/library/datasets.ts'
import { queueTraining, runTraining } from '../../src-main/services/training/trainings.ts'
import { getFrameFile } from '../../src-main/store/library/datasets.ts'
import { getRun, listRuns, getModelPath } from '../../src-main/store/runs/runs.ts'
import { getTraining } from '../../src-main/store/training/trainings.ts'
import { CLI, createCliRunner } from '../support/commandLine.ts'
import { createTemporaryContext } from '../support/context.ts'
import { hashDirectoryContents, copyFixture, FIXTURE, flipByte, readAllRows } from './support.ts'

let context: ReturnType<typeof createTemporaryContext>
beforeEach(() => void (context = createTemporaryContext(FIXTURE)))
afterEach(() => context.close())

const captureState = () => [
  readAllRows(context.workspace.db),
  hashDirectoryContents(join(context.workspace.directory, 'files')),
]

/** The command line, started through a program that limits it. */
const runLimited = ([program, ...limits]: string[], directory: string, ...args: string[]) =>
  spawnSync(program, [...limits, process.execPath, CLI, ...args, '--workspace', directory], {
    encoding: 'utf8',
  })

function expectMessage({ status, stderr }: { status: number | null; stderr: string }, message: RegExp) {
  expect(stderr.split('\n').filter((line) => /^error|^\s+at /.test(line))).toEqual([
    expect.stringMatching(message),
  ])
  expect(status).toBe(2)
}

describe.skipIf(process.platform !== 'linux')('on Linux', () => {
  // A limit on the size of files fails a write as a full disk does, and needs no privilege.
  const FULL = ['prlimit', '--fsize=40000']
  // Root obeys a file's mode only without this capability, which not every container lets it drop.
  const AS_USER =
    process.getuid?.() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-all'] : ['env']
  const writeToReadOnly =
    'file=$(mktemp) && chmod 400 "$file" && test ! -w "$file"; status=$?; rm -f "$file"; exit $status'
  const obeysModes = spawnSync(AS_USER[0], [...AS_USER.slice(1), 'sh', '-c', writeToReadOnly]).status === 0
  const asUser = test.skipIf(!obeysModes)

  test.each([
    ['generating', () => ['generate', '--name', 'more', '--frames', '400']],
    ['an export', (out: string) => ['export-model', '2', '--out', out]],
    ['a report', (out: string) => ['report', '1', '--out', out]],
    ['a backup', (out: string) => ['backup', '--out', out]],
  ])('a full disk stops %s with one message, and earlier work stays', (_, command) => {
    const [before, out] = [captureState(), join(context.directory, 'out.html')]
    writeFileSync(out, 'earlier')
    expectMessage(runLimited(FULL, context.workspace.directory, ...command(out)), /full/)
    expect(captureState()).toEqual(before)
    expect(readFileSync(out, 'utf8')).toBe('earlier')
    expect(readdirSync(context.directory).sort()).toEqual(['out.html', 'workspace'])
    expect(readdirSync(join(context.workspace.directory, 'scratch'))).toEqual([context.workspace.session.id])
  })

  test('a full disk stops a restore, which leaves nothing', () => {
    const [archive, target] = ['backup', 'restored'].map((name) => join(context.directory, name))
    createCliRunner(context.workspace.directory).json('backup', '--out', archive)
    expectMessage(runLimited(FULL, target, 'restore', archive), /full/)
    expect(existsSync(target)).toBe(false)
  })

  asUser.each(['.', 'workspace.db'])('a workspace whose %s is read-only is refused untouched', (name) => {
    const directory = copyFixture(join(context.directory, 'locked'))
    chmodSync(join(directory, name), 0o555)
    const result = runLimited(AS_USER, directory, 'runs')
    chmodSync(join(directory, name), 0o755)
    expectMessage(result, /cannot be opened.*read-only/)
    expect(hashDirectoryContents(directory)).toEqual(hashDirectoryContents(FIXTURE))
  })

  asUser('an export to a read-only directory names the file', () => {
    mkdirSync(join(context.directory, 'locked'), 0o555)
    const out = join(context.directory, 'locked', 'report.csv')
    const result = runLimited(AS_USER, context.workspace.directory, 'report', '1', '--out', out)
    expectMessage(result, /report.csv cannot be written.*read-only/)
  })
})

test('labelling on a full disk is rolled back, and succeeds once there is space', () => {
  const { workspace } = context
  const before = captureState()
  const label = { kind: 'noise', name: '' } as const
  const applyLabel = () =>
    labelFrames(context, { datasetId: 1, frames: range(360), label, note: 'n'.repeat(50_000) })
  workspace.db.pragma('max_page_count = 1')
  expect(applyLabel).toThrow(expect.toSatisfy((error) => /disk is full/.test(serializeError(error).message)))
  expect([captureState(), getLabelState(workspace, 1).listUsedLabels()]).toEqual([before, []])
  workspace.db.pragma('max_page_count = 1000000')
  applyLabel()
  expect(getLabelState(workspace, 1).listUsedLabels()).toEqual([{ label, frames: 360 }])
})

test.each([
  ['missing', rmSync],
  ['damaged', flipByte],
  ['damaged', (path: string) => truncateSync(path, 999)],
])('weights that are %s are named by their run, and other runs still work', async (fileState, corrupt) => {
  const { workspace } = context
  corrupt(getModelPath(workspace, getRun(workspace, 2)))
  const { run, json } = createCliRunner(workspace.directory)
  const message = new RegExp(`weights file of run 2, ".*OFDM", is ${fileState}. Restore a backup`)
  expectMessage(run('export-model', '2', '--out', join(context.directory, 'model')), message)
  expect((await checkWorkspace(workspace)).problems).toEqual([expect.stringMatching(message)])
  expect(json('export-model', '1', '--out', join(context.directory, 'model')).path).toMatch(/model$/)
})

const createPlan = (changes: object = {}) => {
  const { experiment, recipe }: any = getRun(context.workspace, 1)
  return { name: 'Again', experiment, recipe: { ...recipe, training: { ...recipe.training, ...changes } } }
}

test('damaged frames are never trained on, and importing them again repairs them', async () => {
  const { workspace } = context
  const [frames, copy] = [getFrameFile(workspace, 1), join(context.directory, 'signals.npz')]
  await writeNpz(copy, createFileFrameSource(frames), range(frames.count), {})
  flipByte(frames.path)
  await expect(runTraining(context, queueTraining(context, createPlan()))).rejects.toThrow(
    /dataset "signals" is damaged/,
  )
  await importDataset(context, { name: 'again', paths: [copy] })
  expect((await checkWorkspace(workspace)).problems).toEqual([])
})

test('a loss that diverges fails its training with advice, and makes no run', async () => {
  const { workspace } = context
  const [runs, files] = [listRuns(workspace), captureState()[1]]
  const id = queueTraining(context, createPlan({ optimiser: 'sgd', learningRate: 10, weightDecay: 1 }))
  await expect(runTraining(context, id)).rejects.toBeInstanceOf(InputError)
  expect(getTraining(workspace, id)).toMatchObject({
    state: 'failed',
    failure: expect.stringMatching(/diverged at step \d+.*Lower the learning rate/),
  })
  expect([listRuns(workspace), captureState()[1]]).toEqual([runs, files])
})

test('a model is refused if it names a graph, a path, or sizes that it does not hold', async () => {
  const { workspace } = context
  const [before, path] = [captureState(), join(context.directory, 'theirs.wavesift')]
  const empty = (...shape: number[]) => ({ shape, values: new Float32Array() })
  const mutations: ((meta: any, arrays: any) => unknown)[] = [
    (meta) => (meta.recipe.backbone.id = '../../saved_model.pb'),
    (meta) => (meta.recipe.training.graph = 'saved_model.pb'),
    (meta) => (meta.recipe.backbone.settings.units = 2 ** 30),
    (meta) => (meta.frameLength = 2 ** 30),
    (meta) => (meta.networkClasses = 2 ** 30),
    (meta) => (meta.format = 2000),
    (meta) => (meta.padding = ' '.repeat(17 << 20)),
    (_, arrays) => (arrays['embedding/axes'] = empty(2 ** 40, 32)),
    (_, arrays) => (arrays['examples/train/frames'] = empty(0, 2 ** 40)),
    (meta) => (meta.recipe.backbone.settings.units = 512),
  ]
  const importMutated = (mutate: (typeof mutations)[number]) => {
    const { meta, arrays } = readTensorFile(getModelPath(workspace, getRun(workspace, 1)))
    mutate(meta, arrays)
    writeTensorFile(path, meta, arrays)
    return importModel(context, path)
  }
  for (const mutate of mutations)
    await expect(importMutated(mutate), String(mutate)).rejects.toBeInstanceOf(InputError)
  const withEndlessSymbols = importMutated((meta, arrays) => {
    meta.recipe.backbone = { id: 'receiver', settings: {} }
    arrays['tuning/period'] = { shape: [1], values: Float32Array.of(1e-7) }
  })
  await expect(withEndlessSymbols).rejects.toThrow(/symbol clock is damaged/)
  expect(captureState()).toEqual(before)
})
