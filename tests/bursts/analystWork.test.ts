import { renameSync, statSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { getBurstDetail, getBurstList } from '../../src-main/queries/bursts/list.ts'
import { analyzeRecording } from '../../src-main/services/bursts/analysis.ts'
import { listLabelledRecordings } from '../../src-main/queries/bursts/labelled.ts'
import { editBursts } from '../../src-main/services/bursts/edits.ts'
import { exportBursts } from '../../src-main/services/bursts/export.ts'
import { completeScan, resolveRecordingRun, scanRecording } from '../../src-main/services/bursts/scanning.ts'
import { labelBursts } from '../../src-main/services/labels/actions.ts'
import { teachFromFile } from '../../src-main/services/learning/fromFile.ts'
import { addRecording, relinkRecording } from '../../src-main/services/library/recordings.ts'
import { getRecording } from '../../src-main/store/library/recordings.ts'
import { getAnnotationBox } from '../../src-preload/shared/tuning.ts'
import { adoptAnnotations } from '../../src-renderer/components/recordings/annotations.ts'
import { createMergeEdits, findMergeConflict } from '../../src-renderer/components/recordings/merge.ts'
import { createTemporaryContext } from '../support/context.ts'
import { generateBurstScene } from './support.ts'

const context = createTemporaryContext()
const { workspace, directory } = context
afterAll(context.close)

const { samples } = generateBurstScene(1, ['OOK', '2FSK'], 5, 600)
const WHOLE_RECORDING = { sampleStart: 0, sampleCount: samples.length / 2, lower: -0.5, upper: 0.5 }
const [PAGER, NOISE, UNSURE] = [
  { kind: 'class', name: 'Pager' },
  { kind: 'noise', name: '' },
  { kind: 'unsure', name: '' },
] as const
const listBursts = (id: number) => getBurstList(workspace, id).bursts
const setLabel = (recordingId: number, numbers: number[], label: any, note?: string) =>
  labelBursts(context, { recordingId, numbers, label, note })

async function addScannedRecording(name: string, path = join(directory, `${name}.cf32`)) {
  if (path.endsWith('.cf32')) writeFileSync(path, samples)
  const { id } = await addRecording(context, { name, paths: [path] })
  await completeScan(context, id)
  return { id, path }
}

test.each([
  ['outside the fingerprint', 0.1, 0.4],
  ['within the fingerprint', 0.3, 0.6],
])('changed samples %s give new verdicts, and mark the labels on them', async (name, from, to) => {
  const { id, path } = await addScannedRecording(name)
  const [start, end] = [from, to].map((fraction) => Math.round(fraction * WHOLE_RECORDING.sampleCount))
  const createEdit = (sampleStart: number, sampleCount: number) => ({
    box: { ...WHOLE_RECORDING, sampleStart, sampleCount },
    overrides: {},
    deleted: false,
  })
  const [inside, outside] = editBursts(context, id, [
    createEdit(start + 5000, 5000),
    createEdit(end + 5000, 5000),
  ]).map(({ number }) => number)
  setLabel(id, [inside, outside], PAGER)
  await completeScan(context, id)
  const before = listBursts(id)
  writeFileSync(path, samples)
  await completeScan(context, id)
  expect(listBursts(id)).toEqual(before)
  expect(getBurstDetail(workspace, id, inside)?.decision?.reason).not.toMatch(/only zeros/)

  const { atime, mtime } = statSync(path)
  writeFileSync(path, samples.slice().fill(0, 2 * start, 2 * end))
  utimesSync(path, atime, mtime)
  const { bursts } = await analyzeRecording(context, id)
  const [changed, unchanged] = [inside, outside].map((number) =>
    bursts.find((burst) => burst.number === number),
  )
  expect(changed).toMatchObject({ labelled: { label: PAGER, isStale: true } })
  expect(changed?.decision.verdict).toBe('undecidable')
  expect(changed?.decision.warnings[0]).toMatch(/samples have changed/)
  expect(unchanged).toMatchObject({ labelled: { label: PAGER, isStale: false } })
  const countTrainingBursts = () => listLabelledRecordings(workspace).find((item) => item.id === id)?.bursts
  expect(countTrainingBursts()).toBe(1)
  setLabel(id, [inside], PAGER)
  expect(countTrainingBursts()).toBe(2)
})

test('a rescan keeps the bursts within an enlarged box', async () => {
  const { id } = await addScannedRecording('enlarged')
  const [{ number }, ...others] = listBursts(id)
  expect(others.length).toBeGreaterThan(2)
  editBursts(context, id, [{ number, box: WHOLE_RECORDING, overrides: {}, deleted: false }])
  await scanRecording(context, id, 'normal')
  expect(listBursts(id).filter((burst) => burst.number !== number)).toEqual(others)
})

test('a merge keeps the label and the stated measurements, or is refused', () => {
  const createBurst = (number: number, label: any, overrides = {}) => ({
    number,
    box: WHOLE_RECORDING,
    overrides,
    label,
    prediction: null,
  })
  const bursts = [createBurst(1, null, { symbolRate: 0.1 }), createBurst(2, PAGER, { snrDb: 9 })]
  expect(findMergeConflict(bursts)).toBeUndefined()
  expect(createMergeEdits(bursts, WHOLE_RECORDING)).toMatchObject([
    { number: 2, overrides: { symbolRate: 0.1, snrDb: 9 }, deleted: false },
    { number: 1, deleted: true },
  ])
  expect(findMergeConflict([...bursts, createBurst(3, UNSURE)])).toMatch(/Pager, Unsure/)
  expect(findMergeConflict([...bursts, createBurst(3, PAGER, { snrDb: 3 })])).toMatch(/stated measurements/)
})

test('relinking keeps the rate, centre and sample type that the old name stated', async () => {
  const { id, path } = await addScannedRecording('g001_433.92M_250k')
  const tuning = { sampleRate: 250_000, centerFrequency: 433.92e6 }
  expect(getRecording(workspace, id)).toMatchObject(tuning)
  const [before, movedPath] = [listBursts(id), join(directory, 'moved.bin')]
  renameSync(path, movedPath)
  await relinkRecording(context, id, movedPath)
  expect(getRecording(workspace, id)).toMatchObject(tuning)
  expect((await analyzeRecording(context, id)).facts.sampleRate).toBe(250_000)
  expect(listBursts(id)).toEqual(before)
})

test("exported annotations give back all of a person's labels, and none of the model's", async () => {
  const { id } = await addScannedRecording('exported')
  const exportAnnotations = async (name: string) =>
    (await exportBursts(context, await analyzeRecording(context, id), join(directory, name), true)).paths[0]
  expect(
    listBursts(id)
      .slice(2)
      .some(({ prediction }) => prediction?.verdict === 'known'),
  ).toBe(true)
  const paths = [await exportAnnotations('predictions.sigmf-meta')]
  await expect(
    teachFromFile(context, await resolveRecordingRun(context, id), { paths }, 'instant'),
  ).rejects.toThrow(/no labels that a person gave/)

  const [first, second] = listBursts(id)
  const [drawn] = editBursts(context, id, [{ box: WHOLE_RECORDING, overrides: {}, deleted: false }])
  setLabel(id, [first.number], PAGER, 'Seen daily')
  setLabel(id, [second.number], NOISE)
  setLabel(id, [drawn.number], UNSURE)
  const copy = await addScannedRecording('copy', await exportAnnotations('labels.sigmf-meta'))
  const { facts } = await analyzeRecording(context, copy.id)
  await adoptAnnotations(
    facts.annotations.map((annotation) => ({ ...annotation, box: getAnnotationBox(facts, annotation) })),
    {
      bursts: { value: listBursts(copy.id) },
      edit: async (edits) => editBursts(context, copy.id, edits).map(({ number }) => number),
      label: async (numbers, label, note) => setLabel(copy.id, numbers, label, note),
    } as any,
  )
  const listLabels = (recordingId: number) =>
    listBursts(recordingId).map(({ box, label }) => ({ box, label }))
  expect(listLabels(copy.id)).toEqual(listLabels(id))
  expect(getBurstDetail(workspace, copy.id, first.number)?.history[0].note).toMatch(/: Seen daily$/)
})
