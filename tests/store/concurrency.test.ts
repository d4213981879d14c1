import { execFile } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { watchWorkspace } from '../../src-main/app/watch.ts'
import { CancelledError } from '../../src-main/common/failures.ts'
import { getLabelLog } from '../../src-main/queries/labels/log.ts'
import { checkWorkspace } from '../../src-main/services/backup/check.ts'
import { deleteItem, previewDeletion } from '../../src-main/services/deletion/deleteItem.ts'
import { labelFrames } from '../../src-main/services/labels/actions.ts'
import { requeueStudy } from '../../src-main/services/training/studies.ts'
import { queueTraining, runTraining, stopTraining } from '../../src-main/services/training/trainings.ts'
import { getFrameFile, listDatasets } from '../../src-main/store/library/datasets.ts'
import { getRun, listRuns } from '../../src-main/store/runs/runs.ts'
import { getStudy } from '../../src-main/store/training/studies.ts'
import { getTraining, setTrainingState } from '../../src-main/store/training/trainings.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { CLI, createCliRunner } from '../support/commandLine.ts'
import { createTemporaryContext } from '../support/context.ts'
import { FIXTURE } from './support.ts'

const POLL_OPTIONS = { timeout: 60_000 }
const NOISE = { kind: 'noise', name: '' } as const

let context: ReturnType<typeof createTemporaryContext>
beforeEach(() => void (context = createTemporaryContext(FIXTURE)))
afterEach(() => context.close())

describe('two sessions on one workspace', () => {
  let other: typeof context
  beforeEach(() => void (other = { ...context, workspace: openWorkspace(context.workspace.directory) }))
  afterEach(() => closeWorkspace(other.workspace))

  function createPlan(steps: number) {
    const { experiment, recipe }: any = getRun(context.workspace, 1)
    return { name: 'Shared', experiment, recipe: { ...recipe, training: { ...recipe.training, steps } } }
  }

  test('commands that start together on a new directory all succeed', async () => {
    const directory = join(context.directory, 'new')
    const generate = (name: string) =>
      promisify(execFile)(process.execPath, [
        CLI,
        'generate',
        '--name',
        name,
        '--frames',
        '200',
        '--workspace',
        directory,
      ])
    await Promise.all(['a', 'b', 'c'].map(generate))
    const workspace = openWorkspace(directory)
    expect([listDatasets(workspace).length, (await checkWorkspace(workspace)).problems]).toEqual([3, []])
    closeWorkspace(workspace)
  })

  test('the same training asked of both is run once, and both get its run', async () => {
    const runs = listRuns(context.workspace).length
    const id = queueTraining(context, createPlan(20))
    expect(queueTraining(other, createPlan(20))).toBe(id)
    setTrainingState(other.workspace, id, 'failed', 'Not theirs to say.')
    expect(getTraining(other.workspace, id)).toMatchObject({ state: 'queued', elsewhere: true })
    const [theirs, ours] = await Promise.all([runTraining(other, id), runTraining(context, id)])
    expect([theirs, listRuns(context.workspace).length]).toEqual([ours, runs + 1])
  })

  test('one takes over a training whose owner dies, and ends it when another cancels', async () => {
    const id = queueTraining(other, createPlan(1e7))
    const outcome = runTraining(context, id).catch((error) => error)
    expect(context.jobs.list()).toMatchObject([{ title: 'Waiting for Shared' }])
    closeWorkspace(other.workspace)
    await expect.poll(() => context.jobs.list(), POLL_OPTIONS).toMatchObject([{ title: 'Training Shared' }])

    const third = {
      ...context,
      workspace: openWorkspace(context.workspace.directory),
      jobs: { list: () => [] } as any,
    }
    stopTraining(third, getTraining(third.workspace, id))
    closeWorkspace(third.workspace)
    expect(await outcome).toBeInstanceOf(CancelledError)
    expect(getTraining(context.workspace, id).state).toBe('stopped')
  })

  test('a study runs in one of them only', () => {
    requeueStudy(other, 1)
    expect(() => requeueStudy(context, 1)).toThrow(/already running/)
    closeWorkspace(other.workspace)
    expect(getStudy(context.workspace, 1).state).toBe('interrupted')
  })

  test("each is notified of the other's changes, and a file stays until the other has closed", async () => {
    const topics: string[] = []
    watchWorkspace({ workspace: context.workspace, changed: (topic) => topics.push(topic) })
    labelFrames(other, { datasetId: 1, frames: Int32Array.of(3), label: NOISE })
    await expect.poll(() => topics, POLL_OPTIONS).toEqual(['labels'])

    const { path } = getFrameFile(context.workspace, 2)
    await deleteItem(other, { kind: 'dataset', id: 2, labelActions: 3 })
    await expect.poll(() => topics, POLL_OPTIONS).toContain('datasets')
    expect(existsSync(path)).toBe(true)
    closeWorkspace(other.workspace)
    await expect.poll(() => existsSync(path), POLL_OPTIONS).toBe(false)
  })

  test('labels given after the user was asked stop a deletion', async () => {
    const item = { kind: 'dataset', id: 2 } as const
    const labelActions = previewDeletion(context.workspace, item).labels?.actions ?? 0
    labelFrames(other, { datasetId: 2, frames: Int32Array.of(0), label: NOISE })
    await expect(deleteItem(context, { ...item, labelActions })).rejects.toThrow(
      /now has the labels of 5\d frames/,
    )
  })
})

test('the command line names what depends on an item, and deletes labels only when told to', async () => {
  const { workspace } = context
  const { run, json } = createCliRunner(workspace.directory)
  const getRejectionMessage = (...args: string[]) => {
    const { status, stderr } = run('delete', ...args)
    expect(status).toBe(2)
    return stderr
  }
  expect(getRejectionMessage('dataset', 'signals', '--with-labels')).toMatch(
    /Delete these first: Run 1, .*; Run 2, /,
  )
  expect(getRejectionMessage('run', '1', '--yes')).toMatch(/Run 2, .*taught from it/)
  json('delete', 'run', '2', '--yes')
  expect(getRejectionMessage('run', '1')).toMatch(
    /study "Two seeds" loses this result.*review of "field".*recording "band" loses.*add --yes/,
  )
  json('delete', 'run', '1', '--yes')
  expect([getStudy(workspace, 1).finished, getLabelLog(workspace, { datasetId: 2 }).length]).toEqual([0, 3])

  expect(getRejectionMessage('dataset', 'field', '--yes')).toMatch(/labels of 50 frames.*add --with-labels/)
  expect(getRejectionMessage('dataset', 'signals')).toMatch(/study "Two seeds" goes with it/)
  expect(getRejectionMessage('recording', 'band', '--yes')).toMatch(
    /labels of 1 burst,.*1 burst that you drew.*--with-labels/,
  )
  json('delete', 'recording', 'band', '--with-labels')
  json('delete', 'study', 'Two seeds', '--yes')
  json('delete', 'dataset', 'signals')
  json('delete', 'dataset', 'field', '--with-labels')
  expect([listDatasets(workspace), (await checkWorkspace(workspace)).problems]).toEqual([[], []])
})
