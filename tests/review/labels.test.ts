import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { InputError } from '../../src-main/common/errors.ts'
import { createFileFrameSource } from '../../src-main/common/frames.ts'
import { importFiles } from '../../src-main/formats/importFiles.ts'
import { getLabelState } from '../../src-main/queries/labels/labelState.ts'
import { getFrameHistory, getLabelLog } from '../../src-main/queries/labels/log.ts'
import {
  labelFrames,
  redoLabelAction,
  renameClass,
  undoLabelAction,
} from '../../src-main/services/labels/actions.ts'
import { exportLabelledFrames } from '../../src-main/services/labels/export.ts'
import { generateDataset } from '../../src-main/services/library/datasets.ts'
import { getFrameFile } from '../../src-main/store/library/datasets.ts'
import { setAnalystName } from '../../src-main/store/settings.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { formatLabel } from '../../src-preload/shared/labelText.ts'
import { createTemporaryContext } from '../support/context.ts'

const context = createTemporaryContext()
const { workspace } = context
afterAll(() => context.close())

const FRAME_COUNT = 12
let datasetCount = 0
const createDataset = async () =>
  (
    await generateDataset(context, {
      name: `set ${datasetCount++}`,
      classes: ['BPSK'],
      frames: FRAME_COUNT,
      snrs: [10],
    })
  ).id

const createClassLabel = (name: string) => ({ kind: 'class', name }) as const
const applyLabel = (datasetId: number, frames: number[], newLabel: any, options = {}) =>
  labelFrames(context, { datasetId, frames: Int32Array.from(frames), label: newLabel, ...options })

function readLabels(datasetId: number, from = workspace) {
  const { codes, labels } = getLabelState(from, datasetId)
  return Array.from(codes, (code) => labels[code] && formatLabel(labels[code]))
}

test('any run of labelling, renaming, undo and redo ends as a stack of snapshots would, also after a restart', async () => {
  const name = fc.constantFrom('A', 'B', '__proto__')
  const action = fc.oneof(
    fc.record({
      frames: fc.array(fc.nat(FRAME_COUNT - 1)),
      name: fc.option(name),
      keepExisting: fc.boolean(),
    }),
    fc.record({ from: name, to: name }),
    fc.constantFrom('undo', 'undo', 'redo'),
  )
  const checkActions = async (actions: any[]) => {
    const datasetId = await createDataset()
    const past: (string | null)[][] = [Array(FRAME_COUNT).fill(null)]
    let future: typeof past = []
    const pushSnapshot = (next: (string | null)[]) => {
      if (next.every((name, frame) => name === past.at(-1)?.[frame])) return
      past.push(next)
      future = []
    }
    for (const action of actions) {
      const current = past[past.length - 1]
      if (action === 'undo') {
        undoLabelAction(context, { datasetId })
        if (past.length > 1) future.push(...past.splice(-1))
      } else if (action === 'redo') {
        redoLabelAction(context, { datasetId })
        past.push(...future.splice(-1))
      } else if (action.frames) {
        const { frames, name, keepExisting } = action
        applyLabel(datasetId, frames, name && createClassLabel(name), { keepExisting })
        pushSnapshot(
          current.map((old, frame) => (frames.includes(frame) && !(keepExisting && old) ? name : old)),
        )
      } else if (current.includes(action.from)) {
        renameClass(context, { datasetId, ...action })
        pushSnapshot(current.map((old) => (old === action.from ? action.to : old)))
      }
      expect(readLabels(datasetId)).toEqual(past.at(-1))
    }
    const restarted = openWorkspace(workspace.directory)
    undoLabelAction({ ...context, workspace: restarted }, { datasetId })
    expect(readLabels(datasetId, restarted)).toEqual(past.at(-2) ?? past[0])
    expect(readLabels(datasetId)).toEqual(past.at(-2) ?? past[0])
    closeWorkspace(restarted)
  }
  await fc.assert(fc.asyncProperty(fc.array(action, { maxLength: 25, size: 'max' }), checkActions), {
    seed: 1,
    numRuns: 20,
  })
})

test('the log says who changed what to what, and can be neither edited nor cut', async () => {
  const datasetId = await createDataset()
  setAnalystName(workspace, 'First shift')
  applyLabel(datasetId, [0, 1, 2], createClassLabel('A'), { note: 'narrow' })
  applyLabel(datasetId, [5], createClassLabel('B'))
  setAnalystName(workspace, 'Second shift')
  renameClass(context, { datasetId, from: 'A', to: 'B' })
  undoLabelAction(context, { datasetId })

  const lines = getLabelLog(workspace, { datasetId })
  expect(
    lines.map((line) => [
      line.author,
      line.action,
      formatLabel(line.from),
      formatLabel(line.to),
      line.frames,
      line.note,
    ]),
  ).toEqual([
    ['First shift', 'label', 'No label', 'A', 3, 'narrow'],
    ['First shift', 'label', 'No label', 'B', 1, ''],
    ['Second shift', 'merge', 'A', 'B', 3, ''],
    ['Second shift', 'undo', 'B', 'A', 3, ''],
  ])
  expect(lines[3].targetId).toBe(lines[2].entryId)
  expect(getFrameHistory(workspace, { datasetId }, 5)).toEqual([lines[1]])

  for (const sql of [
    "UPDATE label_entries SET author = ''",
    'DELETE FROM label_entries',
    'DELETE FROM label_changes',
  ]) {
    expect(() => workspace.db.exec(sql)).toThrow('only grows')
  }
  workspace.db.prepare('DELETE FROM datasets WHERE id = ?').run(datasetId)
  expect(
    workspace.db.prepare('SELECT count(*) FROM label_entries WHERE dataset_id = ?').pluck().get(datasetId),
  ).toBe(0)
})

test('a frame that the dataset lacks is refused, and nothing is logged', async () => {
  const datasetId = await createDataset()
  expect(() => applyLabel(datasetId, [0, FRAME_COUNT], createClassLabel('A'))).toThrow(InputError)
  expect(getLabelLog(workspace, { datasetId })).toEqual([])
})

test('labelled frames export with their samples, and names stay text in a spreadsheet', async () => {
  const datasetId = await createDataset()
  const resolvePath = (name: string) => join(context.directory, name)
  await expect(exportLabelledFrames(context, { datasetId }, resolvePath('none.csv'), 'csv')).rejects.toThrow(
    InputError,
  )
  applyLabel(datasetId, [7, 3], createClassLabel('=1+1'), { note: 'a "quoted", two-line\nnote' })
  applyLabel(datasetId, [3], createClassLabel('undone'), { note: 'undone' })
  undoLabelAction(context, { datasetId })
  applyLabel(datasetId, [9], { kind: 'unsure', name: '' })
  const readSamples = (frames: number[]) =>
    createFileFrameSource(getFrameFile(workspace, datasetId)).read(frames)

  await exportLabelledFrames(context, { datasetId }, resolvePath('labels.csv'), 'csv')
  const rows: any[] = parse(readFileSync(resolvePath('labels.csv')), { bom: true, columns: true })
  expect(rows.map(({ frame, label, note }) => [frame, label, note])).toEqual([
    ['3', "'=1+1", 'a "quoted", two-line\nnote'],
    ['7', "'=1+1", 'a "quoted", two-line\nnote'],
    ['9', 'Unsure', ''],
  ])
  expect(Float32Array.from(Object.values(rows[1]).slice(7), Number)).toEqual(readSamples([7]))

  await exportLabelledFrames(context, { datasetId }, resolvePath('labels.npz'), 'npz')
  const { frames, index } = await importFiles([resolvePath('labels.npz')], resolvePath('frames'))
  expect(index.classes).toEqual(['=1+1'])
  expect([...index.snr]).toEqual([10, 10])
  expect(createFileFrameSource(frames).read([0, 1])).toEqual(readSamples([3, 7]))

  for (const format of ['csv', 'npz'] as const) {
    await expect(
      exportLabelledFrames(context, { datasetId }, resolvePath(`no/labels.${format}`), format),
    ).rejects.toThrow(InputError)
  }
  expect(existsSync(resolvePath('no'))).toBe(false)
})
