import { beforeAll, expect, it } from 'vitest'
import { startBackend } from '../../src-main/engine/backend.ts'
import { computeGroupMetrics, listGroups } from '../../src-main/evaluation/groups.ts'
import { classifyGroups } from '../../src-main/methods/inference/classifyGroups.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createScratchDirectory } from '../support/examples.ts'
import {
  createTrainRequest,
  generateTestDataset,
  ignoreProgress,
  SHORT_TRAINING,
  SMALL_DATASET,
  writeFrameFile,
} from './requests.ts'

const directory = createScratchDirectory()
const classes = ['BPSK', 'QPSK', '8PSK']
const FRAME_VALUES = 256
let request, fresh

function classify(groups: number[][], values = fresh.values, modelPath = request.modelPath) {
  const frames = writeFrameFile(directory, values)
  return classifyGroups({ modelPath, frames, groups, acceptance: 0.9 }, ignoreProgress)
}

beforeAll(async () => {
  await startBackend()
  const dataset = generateTestDataset({ classes, frames: 4800 })
  const experiment = { unknown: ['8PSK'], calibrationShare: 0.45, testShare: 0.05 }
  request = createTrainRequest(directory, dataset, 'sift', experiment, { training: { steps: 40 } })
  trainRun(request, ignoreProgress)
  fresh = generateTestDataset({ classes, frames: 2400, seed: 2 })
})

it.each([8, 2])('accepts δ of the known groups of %i frames, and rejects an unknown class', (size) => {
  const groups = listGroups(fresh.index).map((frames) => frames.slice(0, size))
  const metrics = computeGroupMetrics(classify(groups), fresh.index, request.experiment)
  expect(metrics.groupCount).toBe(300)
  // Three standard errors of a rate of 0.9, from 180 calibration groups and 200 fresh ones.
  expect(Math.abs(metrics.tpr - 0.9)).toBeLessThan(0.093)
  expect(metrics.accuracy).toBeGreaterThan(0.95)
  expect(metrics.tnrByClass['8PSK']).toBeGreaterThan(0.9)
})

it('gives a group the same verdict whatever else is in the file', () => {
  const groups = listGroups(fresh.index).slice(0, 40)
  const [alone] = classify([groups[17]])
  expect(classify(groups)[17]).toEqual({ ...alone, score: expect.closeTo(alone.score, 3) })
})

it('leaves defective frames out, and does not classify a group that is mostly defective', () => {
  const [first, second] = listGroups(fresh.index)
  const values = fresh.values.slice()
  for (const frame of [...first.slice(0, 2), ...second.slice(0, 5)])
    values.fill(NaN, frame * FRAME_VALUES, (frame + 1) * FRAME_VALUES)
  const [partly, mostly] = classify([first, second], values)
  expect(partly.score).toBeCloseTo(classify([first.slice(2)])[0].score, 3)
  expect(mostly).toMatchObject({ verdict: 'undecidable', score: 0 })
})

it('refuses a model whose protocol splits groups', () => {
  const dataset = generateTestDataset(SMALL_DATASET)
  const leaky = createTrainRequest(directory, dataset, 'softmax', { protocol: 'paper-a' }, SHORT_TRAINING)
  trainRun(leaky, ignoreProgress)
  expect(() => classify([[0, 1]], fresh.values, leaky.modelPath)).toThrow(/no group calibration/)
})

it('lists a frame without a group by itself, and never joins two labels', () => {
  const index = { group: Int32Array.of(7, -1, 7, -1, 7), label: Int32Array.of(0, 0, 0, 0, 1) }
  expect(listGroups(index as any)).toEqual([[0, 2], [1], [3], [4]])
})
