import { expect, test } from 'vitest'
import { computeRunMeasures } from '../../src-main/evaluation/measures.ts'
import { createQuantity } from '../../src-main/formats/documents/cells.ts'

test('a spread is the sample standard deviation of the values that are defined', () => {
  // numpy.std([0.9, 0.8, 0.4], ddof=1)
  expect(createQuantity('percent', 0.9, null, 0.8, NaN, 0.4)).toMatchObject({
    value: expect.closeTo(0.7, 12),
    spread: expect.closeTo(0.2645751311, 9),
  })
  expect(createQuantity('percent', 0.9)).toEqual({ unit: 'percent', value: 0.9 })
  expect(createQuantity('percent', null)).toEqual({ unit: 'percent', value: null })
})

test('open and closed outcomes by SNR agree with explicit counts', () => {
  // Columns: truth, predicted, raw, condition, SNR. Both thresholds are 1.
  const frames = [
    [0, 0, 5, 0, -4],
    [0, 1, 5, 0, -4],
    [1, 1, 0, 0, -4],
    [-1, 0, 5, 0, -4],
    [0, 0, 5, 0, 10],
    [1, 1, 5, 1, 10],
    [-1, 1, 0, 0, 10],
  ]
  const column = (index: number) => frames.map((frame) => frame[index])
  const scores = {
    predicted: Int32Array.from(column(1)),
    raw: Float32Array.from(column(2)),
    calibrated: new Float32Array(frames.length),
    condition: Uint8Array.from(column(3)),
  }
  const { overall, bySnr } = computeRunMeasures(
    scores,
    Int32Array.from(column(0)),
    { rule: 'quantile', scores: [Float32Array.of(1, 2), Float32Array.of(1, 2)] },
    { known: ['A', 'B'], unknown: ['C'], acceptance: 0.95 },
    Float32Array.from(column(4)),
  )
  expect(overall.open.confusion).toEqual([
    [2, 1, 0],
    [0, 0, 2],
    [1, 0, 1],
  ])
  expect(overall.closed.confusion).toEqual([
    [2, 1, 0],
    [0, 2, 0],
  ])
  expect(overall.closed).toMatchObject({
    precision: expect.closeTo(5 / 6),
    recall: expect.closeTo(5 / 6),
    f1: expect.closeTo(0.8),
  })
  expect([...bySnr].map(([snr, { open, closed }]) => [snr, open.accuracy, closed.accuracy])).toEqual([
    [-4, 1 / 4, 2 / 3],
    [10, 2 / 3, 1],
  ])
})
