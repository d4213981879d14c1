import { VERDICTS, type Truth } from '../../../src-preload/contract/types/evaluation.ts'
import { InputError } from '../../common/errors.ts'
import { runStagesSync, runStagesAsync, type Stages } from '../../common/stages.ts'
import { sum } from '../../common/statistics.ts'
import { SIGNAL } from '../../evaluation/calibration.ts'
import { sweepThresholdsInStages, type ThresholdSweep } from '../../evaluation/metrics.ts'
import { getVerifiedFilePath } from '../../store/files/storage.ts'
import { getDataset } from '../../store/library/datasets.ts'
import { getRun } from '../../store/runs/runs.ts'
import { getColumnHash, readColumn } from '../../store/runs/scorings.ts'
import type { Workspace } from '../../store/types.ts'
import { getCachedFrameIndex, getScoringResults, type ScoringResults } from '../frames/results.ts'
import { memoizeById } from '../memoize.ts'
import { computeSnrBands, type SnrBands } from './snrBands.ts'

const KNOWN = VERDICTS.indexOf('known')

type Parts = Pick<TestSet, 'results' | 'unknown' | 'key' | 'truth' | 'bands' | 'swept'>

/** A run's predictions on its test frames, with the ground truth. Rows and columns are those of its confusion matrix. */
export class TestSet {
  readonly results: ScoringResults
  readonly known: string[]
  readonly unknown: string[]
  /** Runs with one key were tested on the same frames, with the same classes unknown. */
  readonly key: string
  readonly truth: Truth
  readonly rows: Int32Array
  readonly bands: SnrBands
  readonly swept: ThresholdSweep
  /** Frames by SNR band, then row, then nearest class, with a last column that stays empty. */
  readonly nearestCounts: Int32Array
  /** Each frame's index into `nearestCounts`. */
  private readonly cells: Int32Array
  private readonly columns: Int32Array
  private cachedAcceptance = NaN

  constructor({ results, unknown, key, truth, bands, swept }: Parts) {
    const { classes, scores } = results
    this.results = results
    this.known = classes
    this.unknown = unknown
    this.key = key
    this.truth = truth
    this.bands = bands
    this.swept = swept

    const rowCount = classes.length + this.unknown.length
    const width = classes.length + 1
    this.rows = new Int32Array(truth.length)
    this.cells = new Int32Array(truth.length)
    this.columns = new Int32Array(truth.length)
    this.nearestCounts = new Int32Array((bands.centres.length + 1) * rowCount * width)
    for (let position = 0; position < truth.length; position++) {
      this.rows[position] = truth[position] < 0 ? classes.length - 1 - truth[position] : truth[position]
      this.cells[position] =
        (bands.bandIndices[position] * rowCount + this.rows[position]) * width + scores.predicted[position]
      this.nearestCounts[this.cells[position]]++
    }
  }

  /** `nearestCounts` with the rejects moved to the last column. One pass, since it runs on every slider change. */
  computeCounts(thresholds: Float32Array): Int32Array {
    const { cells, known } = this
    const { predicted, raw, condition } = this.results.scores
    const rejects = new Int32Array(this.nearestCounts.length)
    for (let position = 0; position < cells.length; position++) {
      if (condition[position] !== SIGNAL || !(raw[position] >= thresholds[predicted[position]]))
        rejects[cells[position]]++
    }
    return this.nearestCounts.map((count, cell) =>
      cell % (known.length + 1) < known.length
        ? count - rejects[cell]
        : sum(rejects.subarray(cell - known.length, cell)),
    )
  }

  /** Each frame's accepted class, or one past the classes if it was not accepted. Valid until the next call. */
  getPredictedColumns(acceptance: number): Int32Array {
    const { columns, results } = this
    if (this.cachedAcceptance === acceptance) return columns
    const verdicts = results.getVerdicts(acceptance)
    const { predicted } = results.scores
    const rejected = this.known.length
    for (let position = 0; position < columns.length; position++)
      columns[position] = verdicts[position] === KNOWN ? predicted[position] : rejected
    this.cachedAcceptance = acceptance
    return columns
  }

  /** A confusion matrix of zeros. */
  createEmptyMatrix(): number[][] {
    return [...this.known, ...this.unknown].map(() => new Array<number>(this.known.length + 1).fill(0))
  }

  getCorrectColumn(row: number): number {
    return Math.min(row, this.known.length)
  }
}

function* loadTestSet(workspace: Workspace, runId: number): Stages<TestSet> {
  const { name, experiment, testScoringId } = getRun(workspace, runId)
  if (!experiment || !testScoringId) throw new InputError(`${name} has no test frames in this workspace.`)
  const { unknown, datasetId } = experiment
  // A file's first use checks it against its hash, which is most of the time that it takes to read.
  for (const column of ['frame', 'predicted', 'raw', 'calibrated', 'condition'] as const) {
    yield
    getVerifiedFilePath(workspace, getColumnHash(workspace, testScoringId, column))
  }
  yield
  const results = getScoringResults(workspace, testScoringId)
  const key = JSON.stringify([
    getDataset(workspace, datasetId).hash,
    getColumnHash(workspace, testScoringId, 'frame'),
    results.classes.toSorted(),
    unknown.toSorted(),
  ])
  yield
  const { snr } = getCachedFrameIndex(workspace, datasetId)
  yield
  const bands = computeSnrBands(snr, results.scores.frame)
  const truth = readColumn(workspace, testScoringId, 'truth')
  yield
  const swept = yield* sweepThresholdsInStages(results.scores, truth, results.calibration)
  yield
  return new TestSet({ results, unknown, key, truth, bands, swept })
}

const getCacheEntry = memoizeById(8, (): { test?: TestSet; opening?: Promise<TestSet> } => ({}))

export function getTestSet(workspace: Workspace, runId: number): TestSet {
  return (getCacheEntry(workspace, runId).test ??= runStagesSync(loadTestSet(workspace, runId)))
}

/** Loads test sets into the cache, yielding to the event loop, since a million frames take about 200 ms. */
export async function preloadTestSets(workspace: Workspace, runIds: number[]): Promise<void> {
  for (const runId of runIds) {
    const cacheEntry = getCacheEntry(workspace, runId)
    cacheEntry.test ??= await (cacheEntry.opening ??= runStagesAsync(loadTestSet(workspace, runId)).finally(
      () => delete cacheEntry.opening,
    ))
  }
}
