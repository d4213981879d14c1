import { parse } from 'csv-parse/sync'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { startBurstReview } from '../../src-main/app/handlers/review.ts'
import { CancelledError } from '../../src-main/common/failures.ts'
import { createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { getBurstDetail, getBurstList } from '../../src-main/queries/bursts/list.ts'
import { getExperimentOptions } from '../../src-main/queries/experiments/options.ts'
import { buildReport } from '../../src-main/queries/reports/report.ts'
import { countBurstClasses } from '../../src-main/queries/bursts/labelled.ts'
import { getFrameRows } from '../../src-main/queries/frames/rows.ts'
import { getGroupFrames } from '../../src-main/queries/review/groups.ts'
import { getReviewOverview } from '../../src-main/queries/review/overview.ts'
import { getReviewProgress } from '../../src-main/queries/review/progress.ts'
import { exportLabelledFrames } from '../../src-main/services/labels/export.ts'
import { getLearning } from '../../src-main/store/runs/learnings.ts'
import { listCurrentReviews, openReview } from '../../src-main/queries/review/reviews.ts'
import { analyzeRecording } from '../../src-main/services/bursts/analysis.ts'
import { createBurstDataset } from '../../src-main/services/bursts/datasets.ts'
import { editBursts } from '../../src-main/services/bursts/edits.ts'
import { exportBursts } from '../../src-main/services/bursts/export.ts'
import {
  completeScan,
  classifyPendingBursts,
  resolveRecordingRun,
  scanRecording,
} from '../../src-main/services/bursts/scanning.ts'
import { deleteItem } from '../../src-main/services/deletion/deleteItem.ts'
import { labelBursts, undoLabelAction } from '../../src-main/services/labels/actions.ts'
import { adoptRun } from '../../src-main/services/learning/adopt.ts'
import { teachFromReview } from '../../src-main/services/learning/fromReview.ts'
import { addRecording, setRecordingOptions } from '../../src-main/services/library/recordings.ts'
import { readFrameIndex } from '../../src-main/store/library/datasets.ts'
import { createTemporaryContext } from '../support/context.ts'
import { containsBoxCentre, saveSigmf, generateBurstScene } from './support.ts'

const context = createTemporaryContext()
const { workspace, directory } = context
afterAll(context.close)

const mixed = generateBurstScene(1, ['OOK', '2FSK', '8FSK'], 6)
const createClassLabel = (name: string) => ({ kind: 'class' as const, name })
const listRecordingBursts = (id: number) => getBurstList(workspace, id).bursts

async function addTestRecording(name: string, samples = mixed.samples) {
  return (await addRecording(context, { name, paths: [saveSigmf(directory, name, samples)] })).id
}

async function addScannedRecording(name: string, samples?: Float32Array) {
  const id = await addTestRecording(name, samples)
  await completeScan(context, id)
  return id
}

const findBurstsByClass = (id: number, { bursts }: typeof mixed, className: string) =>
  bursts
    .filter((truth) => truth.className === className)
    .flatMap((truth) => listRecordingBursts(id).find(({ box }) => containsBoxCentre(box, truth)) ?? [])

test('edits can be undone, and a rescan keeps boxes, values and labels', async () => {
  const id = await addScannedRecording('edited')
  const first = listRecordingBursts(id)
  expect(findBurstsByClass(id, mixed, 'OOK').map(({ prediction }) => prediction?.label)).toEqual([
    'OOK',
    'OOK',
  ])
  const [moved, removed, stated, labelled] = first.map(({ number, box }) => ({
    number,
    box,
    overrides: {},
    deleted: false,
  }))
  const edits = [
    { ...moved, box: { ...moved.box, sampleCount: 5000 } },
    { ...removed, deleted: true },
    { ...stated, overrides: { symbolRate: 0.03125 } },
    { box: { sampleStart: 10, sampleCount: 9000, lower: 0.46, upper: 0.49 }, overrides: {}, deleted: false },
  ]
  const inverse = editBursts(context, id, edits)
  expect(listRecordingBursts(id).filter(({ prediction }) => !prediction)).toHaveLength(3)
  const redoEdits = editBursts(context, id, inverse)
  await classifyPendingBursts(context, id)
  expect(listRecordingBursts(id)).toEqual(first)

  editBursts(context, id, redoEdits)
  labelBursts(context, { recordingId: id, numbers: [labelled.number], label: createClassLabel('Mine') })
  await classifyPendingBursts(context, id)
  const edited = listRecordingBursts(id)
  expect(getBurstDetail(workspace, id, stated.number)?.decision?.measurements.symbolRate).toBe(0.03125)
  await scanRecording(context, id, 'normal')
  expect(listRecordingBursts(id)).toEqual(edited)

  await setRecordingOptions(context, id, { swapIq: true })
  await completeScan(context, id)
  const mirrored = listRecordingBursts(id).find(({ label }) => label)
  expect([mirrored?.number, mirrored?.box.lower]).toEqual([labelled.number, -labelled.box.upper])
  expect(listRecordingBursts(id)).toHaveLength(edited.length)

  expect(() => editBursts(context, id, [{ ...moved, box: { ...moved.box, sampleCount: 1e9 } }])).toThrow(
    /past the end/,
  )
  expect(() => labelBursts(context, { recordingId: id, numbers: [999], label: null })).toThrow(/no burst 999/)
})

test('a cancelled scan leaves nothing, and a box that changes during classification is classified again', async () => {
  const id = await addTestRecording('cancelled')
  const scanning = scanRecording(context, id, 'normal')
  context.jobs.cancel(context.jobs.list()[0].id)
  await expect(scanning).rejects.toThrow(CancelledError)
  expect(getBurstList(workspace, id)).toMatchObject({ sensitivity: null, bursts: [] })

  const [one, other] = mixed.bursts.map(({ sampleStart, sampleCount, lower, upper }) => ({
    sampleStart,
    sampleCount,
    lower,
    upper,
  }))
  const [{ number }] = editBursts(context, id, [{ box: one, overrides: {}, deleted: false }])
  const run = context.jobs.run.bind(context.jobs)
  context.jobs.run = ((name: any, input: any, options: any) => {
    if (name === 'decideBursts' && input.bursts[0].box.lower === one.lower) {
      editBursts(context, id, [{ number, box: other, overrides: {}, deleted: false }])
    }
    return run(name, input, options)
  }) as any
  await classifyPendingBursts(context, id).finally(() => (context.jobs.run = run))
  const centre = getBurstDetail(workspace, id, number)?.decision?.measurements.centre
  expect(centre).toBeGreaterThan(other.lower)
  expect(centre).toBeLessThan(other.upper)
})

test('an overwritten file is rejected', async () => {
  const id = await addScannedRecording('replaced')
  writeFileSync(join(directory, 'replaced.sigmf-data'), mixed.samples.toReversed())
  await expect(scanRecording(context, id, 'low')).rejects.toThrow(/no longer holds the samples/)
  await expect(setRecordingOptions(context, id, { rate: 5 })).rejects.toThrow(/no longer holds the samples/)
})

test('rejected bursts are reviewed and taught, and the class is then known in another recording', async () => {
  const trainingScene = generateBurstScene(2, ['OOK', '8FSK'], 12, 6000)
  const id = await addScannedRecording('lessons', trainingScene.samples)
  const starter = await resolveRecordingRun(context, id)
  const review = await startBurstReview(context, starter.id, id)
  const clusters = openReview(workspace, review.id).clusters.map((members) => [...members])
  const rejected = listRecordingBursts(id).filter(({ prediction }) => prediction?.verdict === 'unknown')
  expect(clusters.flat().sort()).toEqual(rejected.map(({ number }) => number).sort())
  expect(rejected.length).toBeGreaterThan(2)
  expect(workspace.db.prepare('SELECT id FROM datasets').all()).toEqual([])
  expect(getReviewOverview(workspace, review.id, true).verdicts.unknown).toBe(rejected.length)

  const unknowns = findBurstsByClass(id, trainingScene, '8FSK').map(({ number }) => number)
  labelBursts(context, { recordingId: id, numbers: unknowns, label: createClassLabel('LoRa') })
  const listLabelledNumbers = () =>
    listRecordingBursts(id)
      .flatMap(({ number, label }) => (label?.name === 'LoRa' ? number : []))
      .sort()
  expect(listLabelledNumbers()).toEqual(unknowns.toSorted())
  labelBursts(context, { recordingId: id, numbers: unknowns, label: null })
  expect(getReviewProgress(workspace, review.id).labels).toEqual([])
  undoLabelAction(context, { recordingId: id })
  const labelled = await getGroupFrames(context, review.id, { of: 'label', label: createClassLabel('LoRa') })
  expect([...labelled].sort()).toEqual(unknowns.toSorted())
  const query = {
    recordingId: id,
    frames: unknowns,
    scoringIds: [review.scoringId],
    acceptance: 0.95,
    reveal: true,
  }
  expect(getFrameRows(workspace, query)).toMatchObject(
    unknowns.map((number) => ({ burst: { number }, label: { name: 'LoRa' } })),
  )
  const csvPath = join(context.directory, 'bursts.csv')
  expect(await exportLabelledFrames(context, { recordingId: id }, csvPath, 'csv')).toBeGreaterThan(
    unknowns.length,
  )

  const child = await teachFromReview(context, { reviewId: review.id, mode: 'instant', classes: ['LoRa'] })
  adoptRun(context, child.id)
  const fresh = generateBurstScene(3, ['OOK', '8FSK'], 10, 3000)
  const other = await addScannedRecording('fresh', fresh.samples)
  const findAcceptedBursts = (className: string) =>
    findBurstsByClass(other, fresh, className).filter(
      ({ prediction }) => prediction?.verdict === 'known' && prediction.label === 'LoRa',
    )
  expect(getBurstList(workspace, other).runId).toBe(child.id)
  expect(findAcceptedBursts('8FSK').length).toBeGreaterThan(0)
  expect(findAcceptedBursts('OOK')).toEqual([])
  adoptRun(context, starter.id)
  expect(getBurstList(workspace, other).runId).toBe(starter.id)

  // A label in another recording is taught too.
  const otherUnknowns = findBurstsByClass(other, fresh, '8FSK').map(({ number }) => number)
  labelBursts(context, { recordingId: other, numbers: otherUnknowns, label: createClassLabel('LoRa') })
  expect(countBurstClasses(workspace)).toContainEqual({
    label: createClassLabel('LoRa'),
    frames: unknowns.length + otherUnknowns.length,
    recordingCount: 2,
  })
  const second = await teachFromReview(context, { reviewId: review.id, mode: 'instant', classes: ['LoRa'] })
  const [before, after] = [child, second].map((run) => getLearning(workspace, run.id))
  expect(after.source).toBe('the bursts of 2 recordings')
  expect(after.lessons[0].frames).toBeGreaterThan(before.lessons[0].frames)

  const { document } = await buildReport(context, { runIds: [child.id] })
  expect(JSON.stringify(document)).toMatch(/Discovered in the bursts of lessons[^"]*LoRa/)

  const keyed = findBurstsByClass(id, trainingScene, 'OOK').map(({ number }) => number)
  labelBursts(context, { recordingId: id, numbers: keyed.slice(1), label: createClassLabel('OOK') })
  labelBursts(context, { recordingId: id, numbers: keyed.slice(0, 1), label: { kind: 'unsure', name: '' } })
  const dataset = await createBurstDataset(context, 'Training', [id])
  const index = readFrameIndex(workspace, dataset.id)
  expect(dataset.classes.toSorted()).toEqual(['LoRa', 'OOK'])
  expect(createRecipe(getExperimentOptions(workspace, dataset.id).method, 'smoke').method).toBe('burst')
  expect(new Set(index.group).size).toBe(unknowns.length + keyed.length - 1)
  expect(index.group.length).toBeGreaterThan(new Set(index.group).size)

  const [{ number, box }] = listRecordingBursts(id)
  expect(listCurrentReviews(workspace)).toMatchObject([{ id: review.id, recordingId: id }])
  editBursts(context, id, [{ number, box, overrides: { snrDb: 20 }, deleted: false }])
  expect(listCurrentReviews(workspace)).toEqual([])
  expect(listLabelledNumbers()).toEqual(unknowns.toSorted())

  await deleteItem(context, { kind: 'recording', id, labelActions: 100 })
  expect(workspace.db.prepare('SELECT name FROM datasets').pluck().all()).toEqual(['Training'])
})

test("exports put a person's label before the model's, as text", async () => {
  const id = await addScannedRecording('exported')
  const [{ number }] = listRecordingBursts(id)
  labelBursts(context, {
    recordingId: id,
    numbers: [number],
    label: createClassLabel('=1+1'),
    note: 'Seen daily',
  })
  const analysis = await analyzeRecording(context, id)
  const exportAndRead = async (name: string) =>
    readFileSync((await exportBursts(context, analysis, join(directory, name))).paths[0])

  const rows = parse<any>(await exportAndRead('table.csv'), { bom: true, columns: true })
  expect(rows).toHaveLength(analysis.bursts.length)
  expect(rows[0]).toMatchObject({
    burst: String(number),
    label: "'=1+1",
    note: 'Seen daily',
    frequency_unit: 'Hz',
  })

  const { annotations } = JSON.parse(String(await exportAndRead('notes.sigmf-meta')))
  expect(annotations[0]).toMatchObject({
    'core:label': '=1+1',
    'core:comment': 'Seen daily',
    'wavesift:burst': number,
  })
  expect(annotations.slice(1).map((note: any) => note['core:label'])).toEqual(
    analysis.bursts
      .slice(1)
      .map(({ decision: { verdict, label } }) => (verdict === 'known' ? label : verdict)),
  )
})

test('ten thousand boxes are stored, listed and labelled', async () => {
  const id = await addTestRecording('crowded')
  const edits = Array.from({ length: 10_000 }, (_, index) => ({
    box: { sampleStart: 30 * index, sampleCount: 20, lower: 0, upper: 0.1 },
    overrides: {},
    deleted: false,
  }))
  const numbers = editBursts(context, id, edits).map(({ number }) => number)
  labelBursts(context, { recordingId: id, numbers: numbers.slice(1), label: createClassLabel('Many') })
  expect(
    listRecordingBursts(id)
      .filter(({ label }) => label)
      .map(({ number }) => number),
  ).toEqual(numbers.slice(1))
})
