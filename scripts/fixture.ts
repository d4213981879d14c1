// Makes the small workspace that every later release must open: `node scripts/fixture.ts`. Run it only for a format
// that has not been released; the fixtures of released formats stay as they are.
import { cpSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { range } from '../src-main/common/frames.ts'
import { generateScene } from '../src-main/dsp/simulation/scene.ts'
import { createDefaultExperiment } from '../src-main/evaluation/protocols.ts'
import type { Context } from '../src-main/queries/context.ts'
import { buildCustomRecipe } from '../src-main/queries/experiments/recipes.ts'
import { planStudy, proposeStudy } from '../src-main/queries/studies/planning.ts'
import { editBursts } from '../src-main/services/bursts/edits.ts'
import {
  setRecordingRun,
  classifyPendingBursts,
  scanRecording,
} from '../src-main/services/bursts/scanning.ts'
import { labelBursts, labelFrames, undoLabelAction } from '../src-main/services/labels/actions.ts'
import { adoptRun } from '../src-main/services/learning/adopt.ts'
import { teachFromReview } from '../src-main/services/learning/fromReview.ts'
import { generateDataset } from '../src-main/services/library/datasets.ts'
import { addRecording } from '../src-main/services/library/recordings.ts'
import { startReview } from '../src-main/services/review/clustering.ts'
import { runTraining, stopTraining } from '../src-main/services/training/trainings.ts'
import { MIGRATIONS } from '../src-main/store/database/migrations.ts'
import { collectGarbageFiles } from '../src-main/store/files/garbageCollection.ts'
import { DATABASE_FILE, FILES_DIRECTORY } from '../src-main/store/files/layout.ts'
import { getFrameFile, readFrameIndex } from '../src-main/store/library/datasets.ts'
import { setAnalystName } from '../src-main/store/settings.ts'
import { addStudy } from '../src-main/store/training/studies.ts'
import { listStudyTrainings } from '../src-main/store/training/trainings.ts'
import type { Run } from '../src-preload/contract/types/runs.ts'
import { createTemporaryContext } from '../tests/support/context.ts'

const SIGNALS = { frameLength: 64, snrs: [18] }
const RECORDING = 'band.cs8'

/** A study of two seeds: one is finished and one was cancelled. */
async function addStudyWithRun(context: Context): Promise<Run> {
  const { workspace } = context
  const classes = ['BPSK', 'GFSK', 'AM-DSB', 'OOK']
  const dataset = await generateDataset(context, { name: 'signals', classes, frames: 360, ...SIGNALS })
  const request = {
    ...proposeStudy(workspace, 'grid', dataset.id),
    ...{ name: 'Two seeds', methods: ['softmax'], unknownSets: [['OOK']], snrBands: [null], seeds: [1, 2] },
    budget: 'smoke' as const,
    // So few frames can set no threshold at the usual δ, and nothing would be rejected.
    acceptance: 0.7,
  }
  // The smallest network there is. A model of the default method would fill a megabyte.
  const recipe = buildCustomRecipe('softmax', 'smoke', {
    backbone: 'lstm',
    scorer: 'mahalanobis',
    settings: [
      ['backbone.units', 16],
      ['backbone.samplesPerStep', 16],
      ['training.steps', 200],
      ['training.batchSize', 32],
      ['training.keptExamples', 20],
    ],
  })
  const plans = planStudy(workspace, request).map((plan) => ({ ...plan, recipe }))
  const [first, second] = listStudyTrainings(workspace, addStudy(workspace, request, plans))
  stopTraining(context, second)
  return runTraining(context, first.id)
}

/** Labels from the generator's truth, one of them undone, and a child that was taught from them. */
async function addLabelsAndChild(context: Context, parent: Run): Promise<void> {
  const request = { name: 'field', classes: ['BPSK', 'OFDM'], frames: 100, seed: 2, ...SIGNALS }
  const { id: datasetId, frameCount } = await generateDataset(context, request)
  const review = await startReview(context, parent.id, datasetId)
  const { classes, label } = readFrameIndex(context.workspace, datasetId)
  const getClassFrames = (name: string) => range(frameCount).filter((frame) => classes[label[frame]] === name)
  const note = "Model-labelled, from the generator's truth"
  labelFrames(context, {
    datasetId,
    frames: getClassFrames('OFDM'),
    label: { kind: 'class', name: 'OFDM' },
    note,
  })
  labelFrames(context, {
    datasetId,
    frames: getClassFrames('BPSK').slice(0, 3),
    label: { kind: 'unsure', name: '' },
  })
  undoLabelAction(context, { datasetId })
  const child = await teachFromReview(context, { reviewId: review.id, mode: 'instant', classes: ['OFDM'] })
  adoptRun(context, child.id)
}

/** Found bursts with verdicts, and one that is drawn and labelled. The file stays outside, as recordings do. */
async function addBursts(context: Context, run: Run, path: string): Promise<void> {
  const scene = generateScene({
    seed: 1,
    samples: 2 ** 15,
    bursts: 3,
    symbols: [300, 400],
    samplesPerSymbol: [16, 24],
  })
  const peak = scene.samples.reduce((maximum, value) => Math.max(maximum, Math.abs(value)))
  writeFileSync(
    path,
    Int8Array.from(scene.samples, (value) => Math.round((120 * value) / peak)),
  )
  const { id } = await addRecording(context, { name: 'band', paths: [path], options: { rate: 1e6 } })
  setRecordingRun(context, id, run)
  await scanRecording(context, id, 'normal')
  const box = { sampleStart: 1000, sampleCount: 8000, lower: 0.46, upper: 0.49 }
  const [{ number }] = editBursts(context, id, [{ box, overrides: { snrDb: 0 }, deleted: false }])
  const note = 'Model-labelled: the generator put nothing here'
  labelBursts(context, { recordingId: id, numbers: [number], label: { kind: 'noise', name: '' }, note })
  await classifyPendingBursts(context, id)
  // As on another machine, the file must be relinked.
  context.workspace.db.prepare('UPDATE recordings SET path = ?').run(RECORDING)
}

/** A tiny model of the default method and its scores, since its front end is code that a later change could alter. */
async function pinSift(context: Context, parent: Run, path: string): Promise<void> {
  const frames = getFrameFile(context.workspace, 1)
  const index = readFrameIndex(context.workspace, 1)
  const settings: [string, number][] = [
    ['backbone.width', 8],
    ['training.keptExamples', 20],
  ]
  const request = {
    frames,
    index,
    experiment: createDefaultExperiment(index.classes, {
      known: parent.classes.slice(0, 2),
      unknown: ['OOK'],
    }),
    recipe: buildCustomRecipe('sift', 'smoke', { settings }),
    modelPath: `${path}.model`,
    cacheDirectory: join(context.workspace.directory, 'cache', 'sift'),
  }
  const { test } = await context.jobs.run('train', request, { title: 'Training' })
  writeFileSync(
    `${path}.json`,
    JSON.stringify({ frames: [...test.frame], raw: Array.from(test.raw, (raw) => +raw.toFixed(3)) }),
  )
}

const context = createTemporaryContext()
try {
  const { workspace } = context
  setAnalystName(workspace, 'Fixture script')
  const run = await addStudyWithRun(context)
  await addLabelsAndChild(context, run)
  await addBursts(context, run, join(context.directory, RECORDING))
  collectGarbageFiles(workspace)

  const target = resolve(import.meta.dirname, `../tests/store/fixtures/format-${MIGRATIONS.length}`)
  rmSync(target, { recursive: true, force: true })
  mkdirSync(target)
  cpSync(join(workspace.directory, FILES_DIRECTORY), join(target, FILES_DIRECTORY), { recursive: true })
  cpSync(join(context.directory, RECORDING), `${target}-${RECORDING}`)
  // Small pages suit so many short tables.
  workspace.db.pragma('page_size = 1024')
  workspace.db.prepare('VACUUM INTO ?').run(join(target, DATABASE_FILE))
  await pinSift(context, run, `${target}-sift`)
  console.log(target)
} finally {
  context.close()
}
