import { parse } from 'csv-parse/sync'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { CancelledError } from '../../src-main/common/failures.ts'
import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import { createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import {
  changeRecipeBudget,
  buildCustomRecipe,
  formatRecipeName,
} from '../../src-main/queries/experiments/recipes.ts'
import { deleteItem } from '../../src-main/services/deletion/deleteItem.ts'
import { generateDataset } from '../../src-main/services/library/datasets.ts'
import { exportVerdicts } from '../../src-main/services/runs/verdicts.ts'
import { queueTraining, runTraining, stopTraining } from '../../src-main/services/training/trainings.ts'
import { listRuns } from '../../src-main/store/runs/runs.ts'
import { readTrainingCurves } from '../../src-main/store/training/curves.ts'
import { getTraining, listUnfinishedTrainings } from '../../src-main/store/training/trainings.ts'
import { createTemporaryContext } from '../support/context.ts'

const context = createTemporaryContext()
const { workspace } = context
let plan: any

beforeAll(async () => {
  const { id, classes } = await generateDataset(context, {
    name: 'signals',
    classes: ['BPSK', 'GFSK', 'OOK'],
    frames: 900,
  })
  plan = {
    name: 'Probe',
    experiment: { ...createDefaultExperiment(classes, { unknown: ['OOK'] }), datasetId: id },
    recipe: buildCustomRecipe('softmax', 'smoke', {
      backbone: 'sigres10',
      settings: [['training.steps', 60]],
    }),
  }
})
afterAll(() => context.close())

/** Does `act` once, as soon as the training's first curve point arrives. */
function onFirstCurvePoint(action: () => void) {
  const { jobs } = context as any
  const run = jobs.run
  jobs.run = (name: string, input: unknown, options: any) => {
    jobs.run = run
    let acted = false
    const onProgress = (progress: any) => {
      options.onProgress(progress)
      if (progress.point && !acted) action()
      acted ||= Boolean(progress.point)
    }
    return jobs.run(name, input, { ...options, onProgress })
  }
}

test('a training survives a cancel and a crash of its engine, and is recorded once', async () => {
  const countFiles = () => workspace.db.prepare('SELECT count(*) FROM files').pluck().get()
  const filesBefore = countFiles()
  const id = queueTraining(context, plan)
  onFirstCurvePoint(() => stopTraining(context, getTraining(workspace, id)))
  await expect(runTraining(context, id)).rejects.toBeInstanceOf(CancelledError)
  expect([getTraining(workspace, id).state, listRuns(workspace), countFiles()]).toEqual([
    'stopped',
    [],
    filesBefore,
  ])

  expect(queueTraining(context, plan)).toBe(id)
  const notYetInTheEngine = runTraining(context, id)
  stopTraining(context, getTraining(workspace, id))
  await expect(notYetInTheEngine).rejects.toBeInstanceOf(CancelledError)

  expect(queueTraining(context, plan)).toBe(id)
  let crashes = 0
  onFirstCurvePoint(
    () => (crashes += Number((context.jobs as any).lanes.training.engine.child.kill('SIGKILL'))),
  )
  const run = await runTraining(context, id)
  expect([crashes, listRuns(workspace), listUnfinishedTrainings(workspace)]).toEqual([1, [run], []])
  expect(readTrainingCurves(workspace, id)[0].points.at(-1)?.step).toBe(60)

  const path = join(context.directory, 'verdicts.csv')
  await exportVerdicts(workspace, run, path)
  const lines: Record<string, string>[] = parse(readFileSync(path), { bom: true, columns: true })
  const known = lines.filter((line) => line.true_role === 'known')
  const correct = known.filter((line) => line.verdict === 'known' && line.label === line.true_class)
  expect(lines.length - known.length).toBe(300)
  expect(correct.length / known.length).toBe(run.metrics?.ccr)

  await deleteItem(context, { kind: 'run', id: run.id, labelActions: 0 })
  expect([listRuns(workspace), countFiles()]).toEqual([[], filesBefore])
})

test("another budget keeps the analyst's changes and takes the rest from the method", () => {
  const edited = buildCustomRecipe('cpl', 'standard', {
    backbone: 'lstm',
    settings: [['training.weightDecay', 0.5]],
  })
  const paper = changeRecipeBudget(edited, 'paper')
  expect(paper.backbone.id).toBe('lstm')
  expect(paper.training).toMatchObject({ weightDecay: 0.5, epochs: 300, batchSize: 640 })
  expect([formatRecipeName(paper), formatRecipeName(createRecipe('cpl', 'paper'))]).toEqual([
    'CPL (LSTM, edited)',
    'CPL',
  ])
})
