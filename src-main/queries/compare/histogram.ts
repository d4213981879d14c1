import type { ScoreHistogram } from '../../../src-preload/contract/types/comparison.ts'
import { SIGNAL, computeThresholds } from '../../evaluation/calibration.ts'
import type { Workspace } from '../../store/types.ts'
import { memoizeById } from '../memoize.ts'
import { getTestSet, type TestSet } from './testSet.ts'

const BIN_COUNT = 50
const NO_BIN = 255
/** The fraction of raw scores in each tail that is clamped to the end bin, so that outliers do not stretch the range. */
const TAIL_FRACTION = 0.01
const RANGE_SAMPLE_SIZE = 5000
/** Calibrated scores are binned by their logarithm, since the threshold and all rejects lie near 0. */
const CALIBRATED_DECADES = { low: -4, high: 0 }

function computeRawScoreRange(
  { results }: TestSet,
  isIncluded: (position: number) => boolean,
  classIndex: number,
) {
  const scores = results.scores.raw.filter(
    (score, position) => isIncluded(position) && Number.isFinite(score),
  )
  const stride = Math.ceil(scores.length / RANGE_SAMPLE_SIZE)
  const sample = scores.filter((_, position) => position % stride === 0).sort()
  const trimmed = Math.floor(TAIL_FRACTION * sample.length)
  const calibrationScores = results.calibration.scores[classIndex]
  const low = Math.min(
    sample[trimmed] ?? Infinity,
    calibrationScores[Math.floor(TAIL_FRACTION * calibrationScores.length)],
  )
  const high = Math.max(
    sample[sample.length - 1 - trimmed] ?? -Infinity,
    calibrationScores[calibrationScores.length - 1],
  )
  return { low, high: high > low ? high : low + 1 }
}

/** Bins the calibrated scores of all frames, or the raw scores of the frames nearest to one class. */
function binScores(test: TestSet, classIndex: number | null) {
  const { condition, predicted, raw, calibrated } = test.results.scores
  const isIncluded = (position: number) =>
    condition[position] === SIGNAL && (classIndex === null || predicted[position] === classIndex)
  const { low, high } =
    classIndex === null ? CALIBRATED_DECADES : computeRawScoreRange(test, isIncluded, classIndex)
  const scores = classIndex === null ? calibrated.map(Math.log10) : raw
  const binOf = new Uint8Array(scores.length).fill(NO_BIN)
  const [known, unknown] = [new Array<number>(BIN_COUNT).fill(0), new Array<number>(BIN_COUNT).fill(0)]
  for (let position = 0; position < scores.length; position++) {
    if (!isIncluded(position)) continue
    binOf[position] = Math.min(
      Math.max((BIN_COUNT * (scores[position] - low)) / (high - low), 0),
      BIN_COUNT - 1,
    )
    ;(test.truth[position] < 0 ? unknown : known)[binOf[position]]++
  }
  return { low, high, known, unknown, binOf }
}

const getBinCache = memoizeById(
  8,
  (): { className?: string | null; bins?: ReturnType<typeof binScores> } => ({}),
)

/** Undefined if the run does not know the class. */
export function getScoreBins(workspace: Workspace, runId: number, className: string | null) {
  const test = getTestSet(workspace, runId)
  if (className !== null && !test.known.includes(className)) return undefined
  const last = getBinCache(workspace, runId)
  if (last.className !== className)
    last.bins = binScores(test, className === null ? null : test.known.indexOf(className))
  last.className = className
  return last.bins
}

/** With a class: the raw scores of the frames nearest to it, and its own threshold. */
export function computeScoreHistogram(
  workspace: Workspace,
  runId: number,
  acceptance: number,
  className: string | null = null,
): ScoreHistogram | null {
  const bins = getScoreBins(workspace, runId, className)
  if (!bins) return null
  const { low, high, known, unknown } = bins
  if (className === null)
    return {
      scoreName: 'Calibrated score',
      logarithmic: true,
      low,
      high,
      known,
      unknown,
      threshold: 1 - acceptance,
    }
  const { classes, calibration } = getTestSet(workspace, runId).results
  const threshold = computeThresholds(calibration, acceptance)[classes.indexOf(className)]
  return { scoreName: 'Raw score', low, high, known, unknown, threshold }
}
