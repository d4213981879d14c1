import { beforeAll, describe, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import { concatFloat32, selectMatrixRows, getRow } from '../../src-main/common/rows.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { classifyFrames } from '../../src-main/methods/inference/classify.ts'
import { explainFrame } from '../../src-main/methods/inference/explain.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import { createScratchDirectory } from '../support/examples.ts'
import {
  writeFrameFile,
  generateTestDataset,
  createPartChoice,
  ignoreProgress,
  createTrainRequest,
  SMALL_DATASET,
} from './requests.ts'

beforeAll(startBackend)
const directory = createScratchDirectory()
const small = generateTestDataset(SMALL_DATASET)

describe.each([
  ['sift', {}],
  ['cpldiff', { backbone: createPartChoice('sigres10') }],
])('a trained %s model', (method, overrides) => {
  const request = createTrainRequest(directory, small, method, { unknown: ['OOK'] }, overrides)
  const { modelPath } = request
  const classify = (values: Float32Array) =>
    classifyFrames({ modelPath, frames: writeFrameFile(directory, values) }, ignoreProgress)
  const explain = (frame: Float32Array) => explainFrame({ modelPath, frame, acceptance: 0.95 })
  let run
  beforeAll(() => (run = trainRun(request, ignoreProgress)))

  it('scores a frame the same whatever its batch, order and gain', () => {
    const rows = [70, 3, 41]
    const frames = selectMatrixRows(
      small.values,
      256,
      rows.map((row) => run.test.frame[row]),
    )
    const { raw, predicted } = classify(frames.map((value) => value * 0.008))
    rows.forEach((row, index) => {
      expect(predicted[index]).toBe(run.test.predicted[row])
      expect(raw[index]).toBeCloseTo(run.test.raw[row], 2)
    })
  })

  it('assigns no class to noise or a defective frame', () => {
    const signal = getRow(small.values, 256, 0)
    const rail = 0.3 * Math.max(...signal)
    const faulty = {
      'white Gaussian noise': new Random(1).normals(256),
      'all zeros': new Float32Array(256),
      'a constant': new Float32Array(256).fill(2, 0, 128),
      'not finite': signal.with(9, NaN),
      'heavily clipped': signal.map((value) => Math.max(-rail, Math.min(rail, value))),
    }
    const scored = classify(concatFloat32([...Object.values(faulty), signal]))
    expect([...scored.condition]).toEqual([1, 2, 2, 2, 2, 0])
    expect([...scored.raw, ...scored.embedding].every(Number.isFinite)).toBe(true)
    // The reasons come from screening, which is the same for every method, and each explanation compiles anew.
    for (const [cause, frame] of Object.entries(faulty).slice(method === 'sift' ? 0 : -1))
      expect(explain(frame).reason).toContain(cause)
  })

  it('explains a verdict', () => {
    const row = run.test.calibrated.indexOf(
      Math.max(...run.test.calibrated.filter((_, index) => run.truth[index] === 0)),
    )
    const explanation = explain(getRow(small.values, 256, run.test.frame[row]))
    expect(explanation).toMatchObject({ verdict: 'known', label: 'BPSK' })
    expect(explanation.raw).toBeGreaterThan(explanation.threshold)
    expect(explanation.evidence).toHaveLength(method === 'sift' ? 6 : 2)
    expect(explanation.reason).toContain(explanation.evidence[0].name.toLowerCase())
    expect(explanation.neighbours.map(({ className }) => className)).toEqual(new Array(5).fill('BPSK'))
    expect(explanation.denoised?.restored.length).toBe(method === 'sift' ? undefined : 256)
  })

  it('refuses frames of another length', () => {
    const frames = writeFrameFile(directory, new Float32Array(512), 256)
    expect(() => classifyFrames({ modelPath, frames }, ignoreProgress)).toThrow(
      'takes frames of 128 samples, and these have 256',
    )
  })
})

it('scores noise like any class when it was trained on noise', () => {
  const data = generateTestDataset({ classes: ['BPSK', 'noise'], frames: 400 })
  const { test, metrics } = trainRun(createTrainRequest(directory, data, 'sift'), ignoreProgress)
  expect(new Set(test.condition)).toEqual(new Set([0]))
  expect(metrics.accuracy).toBe(1)
})
