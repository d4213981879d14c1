import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { Random } from '../../src-main/common/random.ts'
import {
  adjustForScreenedFrames,
  buildCalibration,
  calibrateScore,
  computeThresholds,
  computeVerdicts,
} from '../../src-main/evaluation/calibration.ts'
import {
  computeClasswiseAuroc,
  computeConfusionMatrix,
  computeMetrics,
  computeAuroc,
  sweepThresholds,
} from '../../src-main/evaluation/metrics.ts'
import { computeOpenness } from '../../src-main/evaluation/protocols.ts'
import { VERDICTS } from '../../src-preload/contract/types/evaluation.ts'

const createScores = (predicted, raw, condition = raw.map(() => 0)) => ({
  predicted: Int32Array.from(predicted),
  raw: Float32Array.from(raw),
  calibrated: new Float32Array(raw.length),
  condition: Uint8Array.from(condition),
})
const toFloat32 = (...values) => Float32Array.from(values)

describe('a worked example, with ties', () => {
  const calibration = {
    rule: 'quantile' as const,
    scores: [toFloat32(1, 2, 3, 4), toFloat32(10, 20, 20, 40)],
  }
  const scores = createScores([0, 0, 1, 1, 0, 1, 1], [4, 2, 20, 5, 2, 40, 5])
  const truth = Int32Array.of(0, 0, 0, 1, -1, -1, -2)

  it('takes the ⌈δn⌉-th largest training score as the threshold', () => {
    expect([0, 0.25, 0.5, 0.75, 1].map((delta) => [...computeThresholds(calibration, delta)])).toEqual([
      [Infinity, Infinity],
      [4, 40],
      [3, 20],
      [2, 20],
      [1, 10],
    ])
  })

  it('integrates the class-wise sweep and closes it', () => {
    // (FPR, TPR, CCR): (0,0,0) (⅓,¼,¼) (⅓,½,¼) (⅔,¾,½), closed by (1,1,¾).
    const { auroc, oscr, accuracy } = sweepThresholds(scores, truth, calibration)
    expect(accuracy).toBe(0.75)
    expect(auroc).toBeCloseTo((0.125 + 0.625 + 0.875) / 3, 12)
    expect(oscr).toBeCloseTo((0.125 + 0.375 + 0.625) / 3, 12)
  })

  it('accepts a score equal to its threshold', () => {
    expect(computeConfusionMatrix(scores, truth, computeThresholds(calibration, 0.75), 2)).toEqual([
      [2, 1, 0],
      [0, 0, 1],
      [1, 1, 0],
      [0, 0, 1],
    ])
    const metrics = computeMetrics(scores, truth, calibration, 0.75)
    expect(metrics).toMatchObject({ tpr: 0.75, ccr: 0.5, tnr: 1 / 3 })
    expect(metrics.precision).toBeCloseTo((2 / 3 + 0 + 1 / 2) / 3)
    expect(metrics.recall).toBeCloseTo((2 / 3 + 0 + 1 / 3) / 3)
    expect(metrics.f1).toBeCloseTo((2 / 3 + 0 + 0.4) / 3)
  })

  it('gives no open-set figure without unknown frames', () => {
    const closed = computeMetrics(createScores([0, 1], [4, 40]), Int32Array.of(0, 1), calibration, 0.95)
    expect(closed).toMatchObject({ accuracy: 1, auroc: null, oscr: null, tnr: null, f1: 1 })
  })

  it('never accepts noise or an undecidable frame', () => {
    const verdicts = computeVerdicts(createScores([0, 0, 0, 0], [9, 0, 9, 9], [0, 0, 1, 2]), toFloat32(1, 1))
    expect([...verdicts].map((code) => VERDICTS[code])).toEqual(['known', 'unknown', 'noise', 'undecidable'])
  })
})

it('counts pairs for a single threshold, a tie as a half', () => {
  const smallIntegers = fc.array(fc.integer({ min: 0, max: 5 }), { minLength: 1, maxLength: 30 })
  const property = fc.property(smallIntegers, smallIntegers, (known, unknown) => {
    const wins = known.flatMap((a) => unknown.map((b) => (a > b ? 1 : a === b ? 0.5 : 0)))
    expect(computeAuroc(toFloat32(...known), toFloat32(...unknown))).toBeCloseTo(
      wins.reduce((a, b) => a + b) / wins.length,
      12,
    )
  })
  return fc.assert(property, { seed: 1 })
})

it('scores each class against the unknown frames as that class', () => {
  const scores = {
    ...createScores([0, 1, 0, 0], [0, 0, 0, 0]),
    classScores: toFloat32(3, NaN, NaN, 1, 2, 1, 4, NaN),
  }
  expect(computeClasswiseAuroc(scores, Int32Array.of(0, 1, -1, -1))).toEqual([0.5, 0.5])
})

describe('held-out thresholds', () => {
  it('accept δ of fresh frames on average, even from 19 frames', () => {
    const random = new Random(1)
    let accepted = 0
    for (let trial = 0; trial < 20_000; trial++) {
      const [threshold] = computeThresholds(
        buildCalibration(random.normals(19), new Int32Array(19), 1, 'conformal'),
        0.95,
      )
      accepted += +(random.normal() >= threshold)
    }
    expect(accepted / 20_000).toBeCloseTo(0.95, 2)
  })

  it('compensate for known frames that are screened out', () => {
    const plain = {
      rule: 'conformal' as const,
      scores: [Float32Array.from({ length: 999 }, (_, index) => index + 1)],
    }
    const thresholds = [0, 0.01, 0.025, 0.5].map(
      (share) => computeThresholds(adjustForScreenedFrames(share, plain), 0.95)[0],
    )
    expect(thresholds).toEqual([50, 40, 25, 1])
  })

  it('use the pooled scores for a class with too few', () => {
    const classes = new Int32Array(40).fill(1, 37)
    const { scores } = buildCalibration(new Random(2).normals(40), classes, 2, 'conformal')
    expect(scores.map(({ length }) => length)).toEqual([37, 40])
  })

  it('keep the order of raw scores on a scale from 0 to 1', () => {
    const calibration = { rule: 'conformal' as const, scores: [toFloat32(-3, 0, 0, 1, 8)] }
    const raw = fc.integer({ min: -400, max: 400 }).map((value) => value / 8)
    const property = fc.property(raw, raw, (a, b) => {
      const [first, second] = [a, b].map((value) => calibrateScore(calibration, 0, value))
      expect(Math.sign(first - second)).toBe(Math.sign(a - b))
      expect(first > 0 && first < 1).toBe(true)
    })
    return fc.assert(property, { seed: 2 })
  })
})

it('measures openness both ways', () => {
  expect(computeOpenness(9, 2).ratio).toBeCloseTo(0.222, 3)
  expect(computeOpenness(9, 2).scheirer).toBeCloseTo(0.051, 3)
  expect(computeOpenness(8, 3).scheirer).toBeCloseTo(0.082, 3)
})
