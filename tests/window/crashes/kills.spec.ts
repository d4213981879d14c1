// WAVESIFT_KILLS=10 makes a shorter run, and WAVESIFT_KILL_SEED picks other moments.
import { once } from 'node:events'
import { readdirSync, readFileSync, watch } from 'node:fs'
import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { isProcessAlive } from '../../../src-main/common/processes.ts'
import { Random } from '../../../src-main/common/random.ts'
import { checkWorkspace } from '../../../src-main/services/backup/check.ts'
import { listReferencedFiles } from '../../../src-main/store/files/garbageCollection.ts'
import { listStoredHashes } from '../../../src-main/store/files/layout.ts'
import { listDatasets } from '../../../src-main/store/library/datasets.ts'
import { getLearning } from '../../../src-main/store/runs/learnings.ts'
import { listRuns } from '../../../src-main/store/runs/runs.ts'
import { readScores } from '../../../src-main/store/runs/scorings.ts'
import { getTraining, findRunTraining } from '../../../src-main/store/training/trainings.ts'
import { closeWorkspace, openWorkspace, runTransaction } from '../../../src-main/store/workspace.ts'
import { copyFixture } from '../../store/support.ts'
import { callFromPage } from '../support/calls.ts'
import { expect, test } from '../support/fixture.ts'
import type { AppDriver } from '../support/launch.ts'
import { createActivities, IMPORTED_FRAMES, type Activity } from './activities.ts'

const KILLS = Number(process.env.WAVESIFT_KILLS ?? 50)
const SEED = Number(process.env.WAVESIFT_KILL_SEED ?? 1)
/** A write takes a few milliseconds, so moments drawn from the whole span alone would all miss it. */
const WRITE_MS = 12
const TIMEOUT_MS = 20_000

test.skip(process.platform !== 'linux', 'It finds processes through /proc.')

function readOrEmpty(path: string) {
  try {
    return readFileSync(path, 'utf8')
  } catch {
    return ''
  }
}

/** The app leads a process group, and its children stay in it when it dies. Zombies have ended. */
const listProcesses = (group: number) =>
  readdirSync('/proc')
    .filter(Number)
    .flatMap((pid) => {
      const [state, parent, own] = readOrEmpty(`/proc/${pid}/stat`)
        .replace(/^.*\) /s, '')
        .split(' ')
      return Number(own) === group && state !== 'Z' ? [{ pid: Number(pid), parent: Number(parent) }] : []
    })

const listEngines = (app: number) =>
  listProcesses(app)
    .filter(({ pid, parent }) => parent === app && readOrEmpty(`/proc/${pid}/cmdline`).includes('engine.js'))
    .map(({ pid }) => pid)

async function waitForChange(directory: string, predicate = () => true) {
  const { promise, resolve } = Promise.withResolvers<boolean>()
  const watcher = watch(directory, () => predicate() && resolve(true))
  await Promise.race([promise, setTimeout(TIMEOUT_MS, null, { ref: false })])
  watcher.close()
}

type KillTrigger = (app: AppDriver, activity: Activity, fraction: number) => Promise<unknown>

const waitRandomDelay: KillTrigger = (_, { spanMs }, fraction) => setTimeout(fraction * spanMs)

/** A job has one scratch directory, and gets a second while its result is being written. */
const waitForWrite: KillTrigger = async (app, { writesTo }, fraction) => {
  const scratch = join(app.workspace, 'scratch')
  const session = join(scratch, readdirSync(scratch)[0])
  const isStoring = () => readdirSync(session).filter((name) => name.startsWith('job-')).length > 1
  await (writesTo ? waitForChange(writesTo) : waitForChange(session, isStoring))
  await setTimeout(fraction * WRITE_MS)
}

/** Files are moved into place inside the transaction that adds their rows. */
const waitForCommit: KillTrigger = (app, { writesTo }) =>
  waitForChange(writesTo ?? join(app.workspace, 'files'))

/** Alternates the kill target. Only the app writes, so only its kills are timed to writes. */
const ROUNDS = [waitForCommit, waitForWrite, waitRandomDelay, waitForWrite, waitRandomDelay].flatMap(
  (trigger) =>
    [
      ['app', trigger],
      ['engine', waitRandomDelay],
    ] as const,
)

async function killDuringActivity(
  app: AppDriver,
  activity: Activity,
  [target, trigger]: (typeof ROUNDS)[number],
  fraction: number,
) {
  const main = app.electron.process()
  const group = main.pid as number
  let isOver = false
  const work = (async () => {
    while (!isOver) await activity.attempt(() => isOver)
  })()
  const failure = work.catch((error: Error) => ({ error, cameOfTheKill: isOver }))

  await trigger(app, activity, fraction)
  if (target === 'engine') {
    let engines: number[] = []
    await expect.poll(() => (engines = listEngines(group)).length, { intervals: [20] }).toBeGreaterThan(0)
    isOver = true
    for (const pid of engines) process.kill(pid, 'SIGKILL')
    await expect.poll(() => engines.filter(isProcessAlive), { intervals: [20] }).toEqual([])
    expect((await failure)?.error.message ?? 'unharmed').toMatch(/unharmed|The engine stopped unexpectedly/)
  } else {
    const exited = once(main, 'exit')
    isOver = true
    main.kill('SIGKILL')
    await exited
    await expect
      .poll(() => listProcesses(group), { message: 'Nothing outlives the app.', intervals: [20] })
      .toEqual([])
  }
  const failed = await failure
  if (failed && !failed.cameOfTheKill) throw failed.error
  if (target === 'app') await app.start()
}

async function expectIntegrity(app: AppDriver, confirmed: ReturnType<typeof createActivities>['confirmed']) {
  expect(readdirSync(join(app.workspace, 'scratch'))).toHaveLength(1)
  const notes = new Set((await callFromPage(app, 'labels.log', { datasetId: 1 })).map(({ note }) => note))
  expect(confirmed.labels.filter((note) => !notes.has(note))).toEqual([])

  const workspace = openWorkspace(app.workspace)
  expect((await checkWorkspace(workspace)).problems).toEqual([])
  // A training may be finishing just now, and the lock blocks it.
  runTransaction(workspace, () => {
    const { db, directory } = workspace
    expect(listStoredHashes(directory).sort()).toEqual(
      listReferencedFiles(db)
        .map(({ hash }) => hash)
        .sort(),
    )
    const imports = listDatasets(workspace).filter(({ name }) => name.startsWith('import'))
    expect(imports.map(({ name }) => name)).toEqual(expect.arrayContaining(confirmed.datasets))
    expect(
      imports.filter(({ frameCount, classes }) => frameCount !== IMPORTED_FRAMES || classes.length !== 2),
    ).toEqual([])
    const runs = listRuns(workspace).filter(({ origin }) => origin !== 'imported')
    expect(runs.map(({ id }) => id)).toEqual(expect.arrayContaining(confirmed.runs))
    for (const { id, origin, metrics, testScoringId } of runs) {
      const provenance = origin === 'learned' ? getLearning(workspace, id) : findRunTraining(workspace, id)
      expect(
        provenance && metrics && readScores(workspace, testScoringId as number).frame.length,
      ).toBeGreaterThan(0)
    }
    expect(confirmed.trainings.map((id) => getTraining(workspace, id).state)).not.toContain('interrupted')
  })
  closeWorkspace(workspace)
}

test(`${KILLS} hard kills of the app or its engine lose nothing that was confirmed`, async ({ app }) => {
  test.setTimeout(KILLS * 20_000)
  copyFixture(app.workspace)
  await app.start()
  const { activities, confirmed, label, expectWholeExports } = createActivities(app)
  for (const [name, activity] of Object.entries(activities)) {
    for (let round = 0; round < KILLS / 5; round++) {
      const kill = ROUNDS[round % ROUNDS.length]
      await test.step(`the ${kill[0]} during ${name}, round ${round}`, async () => {
        await label()
        await killDuringActivity(app, activity, kill, new Random(SEED, name, round).uniform())
        await expectIntegrity(app, confirmed)
      })
    }
    // The same work then completes: the interrupted training, or one more of its kind.
    await (name === 'export' ? expectWholeExports() : activity.attempt(() => false))
  }
  expect(await callFromPage(app, 'trainings.list', {})).toEqual([])
  await expectIntegrity(app, confirmed)
})
