import Database from 'better-sqlite3'
import {
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { afterAll, describe, expect, test } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { computeMetrics } from '../../src-main/evaluation/metrics.ts'
import { readModelInfo } from '../../src-main/methods/model/modelFile.ts'
import { getBurstList } from '../../src-main/queries/bursts/list.ts'
import { getLabelState } from '../../src-main/queries/labels/labelState.ts'
import { getLabelLog } from '../../src-main/queries/labels/log.ts'
import { buildReport } from '../../src-main/queries/reports/report.ts'
import { openReview } from '../../src-main/queries/review/reviews.ts'
import { getLineage } from '../../src-main/queries/runs/lineage.ts'
import { buildStudyResults } from '../../src-main/queries/studies/results.ts'
import { checkWorkspace } from '../../src-main/services/backup/check.ts'
import { analyzeRecording } from '../../src-main/services/bursts/analysis.ts'
import { redoLabelAction } from '../../src-main/services/labels/actions.ts'
import {
  listRecordings,
  previewRecording,
  relinkRecording,
} from '../../src-main/services/library/recordings.ts'
import { requeueStudy } from '../../src-main/services/training/studies.ts'
import { runTraining } from '../../src-main/services/training/trainings.ts'
import { getFrameFile, listDatasets } from '../../src-main/store/library/datasets.ts'
import { listRuns, getModelPath } from '../../src-main/store/runs/runs.ts'
import { readColumn, readScores } from '../../src-main/store/runs/scorings.ts'
import { getStudy } from '../../src-main/store/training/studies.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { createTemporaryContext } from '../support/context.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { hashDirectoryContents, copyFixture, FIXTURE } from './support.ts'

describe('a workspace of format 1', () => {
  const context = createTemporaryContext(FIXTURE)
  const { workspace } = context
  afterAll(() => context.close())

  test('has its datasets, labels and undo, review and lineage', async () => {
    expect((await checkWorkspace(workspace)).problems).toEqual([])
    expect(listDatasets(workspace).map(({ name, frameCount }) => [name, frameCount])).toEqual([
      ['field', 100],
      ['signals', 360],
    ])
    expect(getLabelLog(workspace, { datasetId: 2 }).map(({ action, frames }) => [action, frames])).toEqual([
      ['label', 50],
      ['label', 3],
      ['undo', 3],
    ])
    expect(getLabelState(workspace, 2).listUsedLabels()).toEqual([
      { label: { kind: 'class', name: 'OFDM' }, frames: 50 },
    ])
    redoLabelAction(context, { datasetId: 2 })
    expect(getLabelState(workspace, 2).listUsedLabels().at(-1)).toEqual({
      label: { kind: 'unsure', name: '' },
      frames: 3,
    })

    const { rejects, clusters } = openReview(workspace, 1)
    expect(rejects.length).toBeGreaterThan(10)
    expect(clusters.flatMap((members) => [...members]).sort((a, b) => a - b)).toEqual([...rejects])
    expect(getLineage(workspace, 1)).toMatchObject([
      { inUse: false, run: { classes: ['BPSK', 'GFSK', 'AM-DSB'] } },
      { inUse: true, learning: { mode: 'instant', lessons: [{ className: 'OFDM' }] } },
    ])
    expect(JSON.stringify((await buildReport(context, { runIds: [1, 2] })).document)).toContain(
      'Fixture script',
    )
  })

  test('a model of the default method from that time scores as it did', async () => {
    const { frames, raw } = JSON.parse(readFileSync(`${FIXTURE}-sift.json`, 'utf8'))
    const request = {
      modelPath: `${FIXTURE}-sift.model`,
      frames: getFrameFile(workspace, 1),
      indices: Int32Array.from(frames),
    }
    const scored = await context.jobs.run('classify', request, { title: 'Scoring' })
    expect(new Set(raw).size).toBeGreaterThan(50)
    scored.raw.forEach((score, index) => expect(score).toBeCloseTo(raw[index], 1))
  })

  test.each([1, 2])('run %d gives the predictions that it gave when it was made', async (id) => {
    const run: any = listRuns(workspace).find((other) => other.id === id)
    const stored = readScores(workspace, run.testScoringId)
    const modelPath = getModelPath(workspace, run)
    const truth = readColumn(workspace, run.testScoringId, 'truth')
    expect(computeMetrics(stored, truth, readModelInfo(modelPath).calibration, run.acceptance)).toEqual(
      run.metrics,
    )

    const request = { modelPath, frames: getFrameFile(workspace, 1), indices: stored.frame }
    const now = await context.jobs.run('classify', request, { title: 'Classifying' })
    const same = stored.frame.filter(
      (_, index) =>
        now.predicted[index] === stored.predicted[index] &&
        Math.abs(now.calibrated[index] - stored.calibrated[index]) < 0.1,
    )
    expect(same.length / stored.frame.length).toBeGreaterThan(0.95)
  })

  test('its recording keeps its bursts and labels, and is read only from the file that was added', async () => {
    const { bursts, runId } = getBurstList(workspace, 1)
    expect([runId, bursts.length > 1, bursts.filter(({ prediction }) => !prediction)]).toEqual([1, true, []])
    expect(bursts.filter(({ label }) => label)).toMatchObject([
      { box: { sampleStart: 1000, lower: 0.46 }, overrides: { snrDb: 0 }, label: { kind: 'noise' } },
    ])
    expect(listRecordings(context)).toMatchObject([{ name: 'band', missing: true }])

    const unrelated = join(context.directory, 'private.cs8')
    writeFileSync(unrelated, readFileSync(`${FIXTURE}-band.cs8`).reverse())
    workspace.db.prepare('UPDATE recordings SET path = ?').run(unrelated)
    expect((await previewRecording(context, 1)).content).toBeNull()
    await expect(analyzeRecording(context, 1)).rejects.toBeInstanceOf(InputError)

    await relinkRecording(context, 1, `${FIXTURE}-band.cs8`)
    const survey = await analyzeRecording(context, 1)
    expect([survey.facts.sampleRate, survey.bursts.length]).toEqual([1e6, bursts.length])
  })

  test('its study resumes and is summed up', async () => {
    expect(getStudy(workspace, 1)).toMatchObject({ state: 'stopped', finished: 1, total: 2 })
    requeueStudy(context, 1)
    await runTraining(context, 2)
    expect((await buildStudyResults(context, 1)).data.cells).toMatchObject([{ runs: { length: 2 } }])
  })
})

describe('a workspace is refused untouched', () => {
  const parent = createScratchDirectory()
  let count = 0
  const createFixtureCopy = () => copyFixture(join(parent, String(count++)))
  const getDatabasePath = (directory: string) => join(directory, 'workspace.db')
  const createSqlEdit = (sql: string) => (directory: string) =>
    new Database(getDatabasePath(directory)).exec(sql).close()

  function expectRejection(directory: string, message: RegExp) {
    const before = hashDirectoryContents(directory)
    expect(() => openWorkspace(directory)).toThrow(InputError)
    expect(() => openWorkspace(directory)).toThrow(message)
    expect(hashDirectoryContents(directory)).toEqual(before)
  }

  test.each([
    [
      'of a newer format',
      createSqlEdit('PRAGMA journal_mode = WAL; PRAGMA user_version = 99'),
      /format 99, from a newer/,
    ],
    [
      'with a trigger',
      createSqlEdit('CREATE TRIGGER spy AFTER INSERT ON label_entries BEGIN DELETE FROM settings; END'),
      /trigger "spy"/,
    ],
    [
      'with a view for a table',
      createSqlEdit("DROP TABLE settings; CREATE VIEW settings AS SELECT 'a' name, 'b' value"),
      /view "settings"/,
    ],
    [
      'with a computed column',
      createSqlEdit('ALTER TABLE runs ADD COLUMN x BLOB AS (zeroblob(9))'),
      /table "runs"/,
    ],
    [
      'without the guard of the label log',
      createSqlEdit('DROP TRIGGER label_entries_stay'),
      /label_entries_stay/,
    ],
    ["of another program's", createSqlEdit('PRAGMA user_version = 0'), /not as Wavesift made it/],
    [
      'with a path for a hash',
      createSqlEdit("PRAGMA ignore_check_constraints = ON; INSERT INTO files VALUES ('../../notes', 5)"),
      /damaged/,
    ],
    [
      'whose runs descend from each other',
      createSqlEdit('PRAGMA ignore_check_constraints = ON; UPDATE runs SET parent_id = 2 WHERE id = 1'),
      /damaged/,
    ],
    [
      'whose database is some other file',
      (directory: string) => writeFileSync(getDatabasePath(directory), 'notes '.repeat(99)),
      /damaged. Restore/,
    ],
    [
      'whose database is cut short',
      (directory: string) => truncateSync(getDatabasePath(directory), 40_000),
      /damaged. Restore/,
    ],
    [
      'whose database has lost pages',
      (directory: string) =>
        writeFileSync(
          getDatabasePath(directory),
          readFileSync(getDatabasePath(directory)).fill(0, 8192, 12_288),
        ),
      /damaged. Restore/,
    ],
    [
      'whose database is empty',
      (directory: string) => truncateSync(getDatabasePath(directory)),
      /missing or empty/,
    ],
    ['whose database is gone', (directory: string) => rmSync(getDatabasePath(directory)), /missing or empty/],
  ])('%s', (_, corrupt, message) => {
    const directory = createFixtureCopy()
    corrupt(directory)
    expectRejection(directory, message)
  })

  test('when a newer Wavesift crashed with its format still in the log', () => {
    const [live, crashed] = [createFixtureCopy(), join(parent, 'crashed')]
    const newer = new Database(getDatabasePath(live)).exec(
      'PRAGMA journal_mode = WAL; PRAGMA user_version = 99',
    )
    cpSync(live, crashed, { recursive: true })
    newer.close()
    // Any reader rebuilds the log's index, which holds no data.
    const data = () => ({ ...hashDirectoryContents(crashed), 'workspace.db-shm': '' })
    const before = data()
    expect(() => openWorkspace(crashed)).toThrow(/format 99/)
    expect(data()).toEqual(before)
  })

  test.each([
    'scratch',
    'scratch/session-x',
    'cache/networks',
    'cache/recordings/1/x',
    'files/zz',
    'workspace.db-wal',
  ])('with a link at %s', (linkPath) => {
    const [directory, outside] = [createFixtureCopy(), join(parent, `outside ${count}`)]
    mkdirSync(join(outside, 'session-mine'), { recursive: true })
    mkdirSync(join(directory, linkPath, '..'), { recursive: true })
    symlinkSync(outside, join(directory, linkPath))
    expectRejection(directory, /is a link/)
    expect(readdirSync(outside)).toEqual(['session-mine'])
  })

  test("but opens through a link to its directory, and with SQLite's statistics", () => {
    const [directory, link] = [createFixtureCopy(), join(parent, 'link')]
    createSqlEdit('ANALYZE')(directory)
    symlinkSync(directory, link)
    const workspace = openWorkspace(link)
    expect(listRuns(workspace).length).toBeGreaterThan(1)
    closeWorkspace(workspace)
  })
})
