import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { sum } from '../../src-main/common/statistics.ts'
import { computeConfusionMatrix } from '../../src-main/evaluation/metrics.ts'
import { RunComparison } from '../../src-main/queries/compare/disagreements.ts'
import { computeScoreHistogram } from '../../src-main/queries/compare/histogram.ts'
import { selectFrames } from '../../src-main/queries/compare/selection.ts'
import { computeSnrBands } from '../../src-main/queries/compare/snrBands.ts'
import { computeRunStatistics } from '../../src-main/queries/compare/statistics.ts'
import { getTestSet } from '../../src-main/queries/compare/testSet.ts'
import { getFrameRows } from '../../src-main/queries/frames/rows.ts'
import { buildMapView } from '../../src-main/services/frames/map.ts'
import { createTemporaryContext } from '../support/context.ts'
import { generateSignals, KNOWN_CLASSES, trainSmokeRun, UNKNOWN_CLASSES } from './trainedWorkspace.ts'

const context = createTemporaryContext()
const { workspace } = context
let first: any, reordered: any, otherSplit: any

beforeAll(async () => {
  const dataset = await generateSignals(context, 'signals')
  first = await trainSmokeRun(context, dataset, 'First', { steps: 30 })
  reordered = await trainSmokeRun(context, dataset, 'Reordered', {
    steps: 10,
    known: KNOWN_CLASSES.toReversed(),
  })
  otherSplit = await trainSmokeRun(context, dataset, 'Other split', { steps: 1, seed: 99 })
})
afterAll(() => context.close())

describe.each([0.95, 0.7])('at δ = %s', (acceptance) => {
  const selectByFilter = (filter: object) =>
    selectFrames(workspace, {
      runIds: [first.id, reordered.id],
      acceptance,
      filter: { runId: first.id, ...filter },
    })
  const getRows = (frames: Int32Array) =>
    getFrameRows(workspace, {
      datasetId: first.experiment.datasetId,
      frames: [...frames],
      scoringIds: [first.testScoringId, reordered.testScoringId],
      acceptance,
      reveal: true,
    })
  const getAcceptedClass = ({ verdict, nearest }: any) => (verdict === 'known' ? nearest : null)

  test('each cell of the confusion matrix leads to just its frames', () => {
    const figures = computeRunStatistics(workspace, first.id, acceptance)
    const { results, truth } = getTestSet(workspace, first.id)
    expect(figures.confusion).toEqual(
      computeConfusionMatrix(results.scores, truth, Float32Array.from(figures.thresholds), 2),
    )
    figures.confusion.forEach((line, row) =>
      line.forEach((count, column) => {
        const { frames, confusions } = selectByFilter({ row, column })
        expect(
          getRows(frames).map((frameRow) => [frameRow.trueClass, getAcceptedClass(frameRow.answers[0])]),
        ).toEqual(
          Array(count).fill([[...KNOWN_CLASSES, ...UNKNOWN_CLASSES][row], KNOWN_CLASSES[column] ?? null]),
        )
        expect(sum(confusions[1].map(sum))).toBe(count)
      }),
    )
  })

  test('the rates by SNR add up to the metrics, and each point leads to its frames, mistakes first', () => {
    const { bySnr, metrics } = computeRunStatistics(workspace, first.id, acceptance)
    for (const key of ['accuracy', 'ccr', 'tnr'] as const) {
      expect(sum(bySnr[key].map((rate) => rate.hits)) / sum(bySnr[key].map((rate) => rate.frames))).toBe(
        metrics[key],
      )
    }
    for (const { snr, hits, frames } of bySnr.ccr) {
      const rows = getRows(selectByFilter({ side: 'known', snr }).frames)
      expect(rows.map((row) => [row.snr, getAcceptedClass(row.answers[0]) === row.trueClass])).toEqual(
        Array.from({ length: frames }, (_, position) => [snr, position >= frames - hits]),
      )
    }
  })

  test.each([null, 'QAM16'])('each bar of the scores of class %s leads to its frames', (className) => {
    const { known, unknown } = computeScoreHistogram(workspace, first.id, acceptance, className) as any
    const countBinFrames = (side: string) =>
      known.map((_, bin: number) => selectByFilter({ side, bar: { className, bin } }).frames.length)
    expect([countBinFrames('known'), countBinFrames('unknown')]).toEqual([known, unknown])
    expect(known.filter(Boolean).length).toBeGreaterThan(5)
  })

  test('disagreements go by class name, whatever order each run keeps its classes in', () => {
    const differing = getRows(selectByFilter({}).frames).filter(
      ({ answers }) => getAcceptedClass(answers[0]) !== getAcceptedClass(answers[1]),
    )
    const tests = [first, reordered, otherSplit].map((run) => getTestSet(workspace, run.id))
    const { frames, patterns } = new RunComparison(tests[0], tests, acceptance).listPatterns()
    expect(frames).toBe(differing.length)
    expect(sum(patterns.map((pattern) => pattern.frames))).toBe(frames)
    const [{ row, outcomes, frames: count }] = patterns
    expect(
      getRows(selectByFilter({ row, disagree: outcomes }).frames).map(({ answers }) =>
        answers.map(getAcceptedClass),
      ),
    ).toEqual(Array(count).fill(outcomes))
  })
})

test('runs are comparable only on the same test frames', () => {
  const [a, b, c] = [first, reordered, otherSplit].map(
    (run) => computeRunStatistics(workspace, run.id, 0.95).testSetKey,
  )
  expect([a === b, a === c]).toEqual([true, false])
})

test('a lasso takes the frames inside it, and a map hides the true classes unless reveal is set', async () => {
  const query = { scoringId: first.testScoringId, acceptance: 0.95 }
  const [hidden, shown] = await Promise.all(
    [false, true].map((reveal) => buildMapView(context, { ...query, reveal })),
  )
  expect(hidden.classes).not.toContain('OFDM')
  expect(shown.classes).toContain('OFDM')

  const outline: any = [
    [-1, -1],
    [0.5, -1],
    [0.5, 2],
    [-1, 2],
  ]
  const { frames } = selectFrames(workspace, {
    runIds: [first.id],
    acceptance: 0.95,
    filter: { runId: first.id, outline },
  })
  const misplaced = hidden.frames.filter((frame, position) => {
    const x = hidden.coordinates[2 * position]
    return Math.abs(x - 0.5) > 0.002 && frames.includes(frame) !== x < 0.5
  })
  expect(misplaced).toHaveLength(0)
})

test('measured SNRs fall into bands, and frames without one into none', () => {
  const { centres, bandIndices: bandOf } = computeSnrBands(
    Float32Array.of(-100, 0.4, 99.7, NaN),
    Int32Array.of(0, 1, 2, 3),
  )
  expect(Array.from(bandOf, (band) => centres[band])).toEqual([-100, 0, 100, undefined])
})
