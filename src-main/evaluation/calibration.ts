import { VERDICTS, type Calibration, type Scores } from '../../src-preload/contract/types/evaluation.ts'
import { concatFloat32 } from '../common/rows.ts'
import { CONDITIONS } from './types.ts'

/** Fewer than this cannot give a threshold at δ = 0.95. */
export const MIN_CALIBRATION_SCORES = 19
/** Keeps products such as 0.05 × 20 on the integer that they stand for. */
const ROUNDING = 1e-9
const MIN_REJECTION_RATE = 0.001

/** Groups the raw scores of calibration frames by class. A class with too few uses the pooled scores. */
export function buildCalibration(
  raw: Float32Array,
  classes: Int32Array,
  classCount: number,
  rule: Calibration['rule'],
): Calibration {
  const scores = Array.from({ length: classCount }, (_, classIndex) => {
    const classScores = raw.filter((_, frame) => classes[frame] === classIndex)
    return (
      classScores.length >= (rule === 'conformal' ? MIN_CALIBRATION_SCORES : 1) ? classScores : raw
    ).toSorted()
  })
  return { rule, scores }
}

/**
 * `scores` are those of the frames that passed screening. Counting the screened share as the lowest scores of every
 * class keeps the acceptance of all known frames at δ.
 */
export function adjustForScreenedFrames(screenedShare: number, { rule, scores }: Calibration): Calibration {
  const paddingRatio = screenedShare / (1 - screenedShare)
  const padScores = (classScores: Float32Array) =>
    concatFloat32([
      new Float32Array(Math.round(paddingRatio * classScores.length)).fill(classScores[0]),
      classScores,
    ])
  return { rule, scores: scores.map(padScores) }
}

/**
 * With too few scores for δ, the conformal threshold accepts everything. For a class taught from a few frames,
 * replicating each score makes the lowest one the threshold instead.
 */
export function replicateSparseScores(acceptance: number, { rule, scores }: Calibration): Calibration {
  const replicateScores = (classScores: Float32Array) => {
    const repeatCount = Math.ceil(1 / (Math.max(1 - acceptance, MIN_REJECTION_RATE) * classScores.length))
    return getThresholdRank(rule, classScores.length, acceptance) >= 1
      ? classScores
      : concatFloat32(Array<Float32Array>(repeatCount).fill(classScores)).sort()
  }
  return { rule, scores: scores.map(replicateScores) }
}

/** How many of a class's `count` calibration scores a frame must reach to be accepted. */
export function getThresholdRank(rule: Calibration['rule'], count: number, acceptance: number): number {
  return rule === 'conformal'
    ? Math.floor((1 - acceptance) * (count + 1) + ROUNDING)
    : count + 1 - Math.ceil(acceptance * count - ROUNDING)
}

/** How many of the ascending scores are at most `score`. */
export function findScoreRank(ascending: Float32Array, score: number): number {
  let low = 0
  let high = ascending.length
  while (low < high) {
    const middle = (low + high) >>> 1
    if (ascending[middle] <= score) low = middle + 1
    else high = middle
  }
  return low
}

/** A frame is accepted when its raw score is at least its predicted class's threshold. */
export function computeThresholds({ rule, scores }: Calibration, acceptance: number): Float32Array {
  return Float32Array.from(scores, (ascending) => {
    const rank = getThresholdRank(rule, ascending.length, acceptance)
    return rank < 1 ? -Infinity : (ascending[rank - 1] ?? Infinity)
  })
}

/** The empirical CDF of the `ascending` scores at `score`, interpolated so that it is strictly monotonic. */
export function computeSmoothedCdf(ascending: Float32Array, score: number): number {
  const count = ascending.length
  const rank = findScoreRank(ascending, score)
  const spread = ascending[count - 1] - ascending[0] || 1
  let position: number
  if (rank === 0) position = 1 / (1 + (ascending[0] - score) / spread)
  else if (rank === count) position = count + 1 - 1 / (1 + (score - ascending[count - 1]) / spread)
  else position = rank + (score - ascending[rank - 1]) / (ascending[rank] - ascending[rank - 1])
  return position / (count + 1)
}

export function calibrateScore(calibration: Calibration, classIndex: number, raw: number): number {
  return computeSmoothedCdf(calibration.scores[classIndex], raw)
}

const [KNOWN, UNKNOWN] = [VERDICTS.indexOf('known'), VERDICTS.indexOf('unknown')]
const VERDICT_OF_CONDITION = CONDITIONS.map((name) => (name === 'signal' ? UNKNOWN : VERDICTS.indexOf(name)))
export const SIGNAL = CONDITIONS.indexOf('signal')

/** Indices into VERDICTS. */
export function computeVerdicts(
  { predicted, raw, condition }: Pick<Scores, 'predicted' | 'raw' | 'condition'>,
  thresholds: Float32Array,
): Uint8Array {
  const verdicts = new Uint8Array(raw.length)
  for (let frame = 0; frame < raw.length; frame++) {
    const accepted = condition[frame] === SIGNAL && raw[frame] >= thresholds[predicted[frame]]
    verdicts[frame] = accepted ? KNOWN : VERDICT_OF_CONDITION[condition[frame]]
  }
  return verdicts
}
