import type { HitRate } from '../../../src-preload/contract/types/charts.ts'
import type { RunStatistics } from '../../../src-preload/contract/types/comparison.ts'
import { sum } from '../../common/statistics.ts'
import { computeThresholds } from '../../evaluation/calibration.ts'
import { computeConfusionMetrics } from '../../evaluation/metrics.ts'
import type { Workspace } from '../../store/types.ts'
import { getTestSet, type TestSet } from './testSet.ts'

/** A confusion matrix for each SNR band, from counts laid out as TestSet's cells are. */
function splitConfusionMatrices({ bands, known, unknown }: TestSet, counts: Int32Array): number[][][] {
  const rowCount = known.length + unknown.length
  const width = known.length + 1
  return [...bands.centres, NaN].map((_, band) =>
    Array.from({ length: rowCount }, (_, row) => {
      const start = (band * rowCount + row) * width
      return [...counts.subarray(start, start + width)]
    }),
  )
}

/** The correct and total counts in `rows` of a confusion matrix. */
const computeRate = (test: TestSet, matrix: number[][], rows: number[]): HitRate => ({
  hits: sum(rows.map((row) => matrix[row][test.getCorrectColumn(row)])),
  frames: sum(rows.map((row) => sum(matrix[row]))),
})

const computeRatesBySnr = (test: TestSet, matrices: number[][][], rows: number[]) =>
  test.bands.centres
    .map((snr, band) => ({ snr, ...computeRate(test, matrices[band], rows) }))
    .filter((rate) => rate.frames > 0)

export function computeRunStatistics(workspace: Workspace, runId: number, acceptance: number): RunStatistics {
  const test = getTestSet(workspace, runId)
  const { known, unknown, truth, swept } = test
  const { calibration, scoring } = test.results
  const thresholds = computeThresholds(calibration, acceptance)
  const matrices = splitConfusionMatrices(test, test.computeCounts(thresholds))
  const confusion = matrices[0].map((line, row) =>
    line.map((_, column) => sum(matrices.map((matrix) => matrix[row][column]))),
  )
  const knownRows = [...known.keys()]
  const unknownRows = unknown.map((_, index) => known.length + index)
  const computeRatesByClass = (names: string[], rows: number[]) =>
    names.map((className, index) => ({ className, ...computeRate(test, confusion, [rows[index]]) }))
  return {
    runId,
    scoringId: scoring.id,
    testSetKey: test.key,
    frameCount: truth.length,
    known,
    unknown,
    metrics: computeConfusionMetrics(confusion, swept),
    curves: swept.curves,
    thresholds: [...thresholds],
    confusion,
    bySnr: {
      accuracy: computeRatesBySnr(test, splitConfusionMatrices(test, test.nearestCounts), knownRows),
      ccr: computeRatesBySnr(test, matrices, knownRows),
      tnr: computeRatesBySnr(test, matrices, unknownRows),
    },
    byClass: { ccr: computeRatesByClass(known, knownRows), tnr: computeRatesByClass(unknown, unknownRows) },
  }
}
