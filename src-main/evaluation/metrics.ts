import type {
  Calibration,
  Curves,
  Metrics,
  Scores,
  Truth,
} from '../../src-preload/contract/types/evaluation.ts'
import { runStagesSync, type Stages } from '../common/stages.ts'
import { mean, sum } from '../common/statistics.ts'
import { getThresholdRank, findScoreRank, SIGNAL, computeThresholds } from './calibration.ts'

const SWEEP_STEPS = 10_000
const STAGE_FRAMES = 2 ** 17
/** Curve points nearer than this to the last one kept add nothing to a chart. */
const CURVE_RESOLUTION = 0.002

export interface ThresholdSweep {
  accuracy: number
  auroc: number | null
  oscr: number | null
  curves: Curves
}

/** Moves every class's threshold together, from δ = 0 to 1. As in the papers, only the score counts. */
export function sweepThresholds(scores: Scores, truth: Truth, calibration: Calibration): ThresholdSweep {
  return runStagesSync(sweepThresholdsInStages(scores, truth, calibration))
}

export function* sweepThresholdsInStages(
  scores: Scores,
  truth: Truth,
  { rule, scores: reference }: Calibration,
): Stages<ThresholdSweep> {
  // For each class and rank, the frames that reach at least that rank.
  const createHistograms = () => reference.map((ascending) => new Int32Array(ascending.length + 2))
  const reaching = { known: createHistograms(), correct: createHistograms(), unknown: createHistograms() }
  const count = (from: number, to: number) => {
    for (let frame = from; frame < to; frame++) {
      const predicted = scores.predicted[frame]
      const rank = findScoreRank(reference[predicted], scores.raw[frame])
      ;(truth[frame] < 0 ? reaching.unknown : reaching.known)[predicted][rank]++
      if (truth[frame] === predicted) reaching.correct[predicted][rank]++
    }
  }
  for (let from = 0; from < truth.length; from += STAGE_FRAMES) {
    count(from, Math.min(from + STAGE_FRAMES, truth.length))
    yield
  }
  for (const counts of Object.values(reaching).flat()) {
    for (let rank = counts.length - 2; rank >= 0; rank--) counts[rank] += counts[rank + 1]
  }

  const all = (histograms: Int32Array[]) => sum(histograms.map((counts) => counts[0]))
  const total = { known: all(reaching.known), correct: all(reaching.correct), unknown: all(reaching.unknown) }
  const shareAccepted = (histograms: Int32Array[], denominator: number) => {
    const accepted = new Array<number>(SWEEP_STEPS + 1).fill(0)
    reference.forEach(({ length }, index) => {
      for (let step = 0; step <= SWEEP_STEPS; step++)
        accepted[step] += histograms[index][getThresholdRank(rule, length, step / SWEEP_STEPS)]
    })
    return accepted.map((frames) => divideOrZero(frames, denominator))
  }

  const accuracy = divideOrZero(total.correct, total.known)
  const curves: Curves = {
    fpr: shareAccepted(reaching.unknown, total.unknown),
    tpr: shareAccepted(reaching.known, total.known),
    ccr: shareAccepted(reaching.correct, total.known),
  }
  curves.fpr.push(1)
  curves.tpr.push(1)
  curves.ccr.push(accuracy)
  const area = (heights: number[]) =>
    total.unknown && total.known ? integrateTrapezoid(curves.fpr, heights) : null
  return { accuracy, auroc: area(curves.tpr), oscr: area(curves.ccr), curves: downsampleCurves(curves) }
}

/** Rows are the known classes, then the unknown ones. Columns are the known classes, then "rejected". */
export function computeConfusionMatrix(
  scores: Scores,
  truth: Truth,
  thresholds: Float32Array,
  unknownCount: number,
): number[][] {
  const classCount = thresholds.length
  const rows = Array.from({ length: classCount + unknownCount }, () =>
    new Array<number>(classCount + 1).fill(0),
  )
  for (let frame = 0; frame < truth.length; frame++) {
    const predicted = scores.predicted[frame]
    const accepted = scores.condition[frame] === SIGNAL && scores.raw[frame] >= thresholds[predicted]
    rows[truth[frame] < 0 ? classCount - 1 - truth[frame] : truth[frame]][accepted ? predicted : classCount]++
  }
  return rows
}

export function computeMetrics(
  scores: Scores,
  truth: Truth,
  calibration: Calibration,
  acceptance: number,
  swept: ThresholdSweep = sweepThresholds(scores, truth, calibration),
): Metrics {
  let lowestCode = -1
  for (let frame = 0; frame < truth.length; frame++) if (truth[frame] < lowestCode) lowestCode = truth[frame]
  return computeConfusionMetrics(
    computeConfusionMatrix(scores, truth, computeThresholds(calibration, acceptance), -lowestCode),
    swept,
  )
}

/** From a confusion matrix. */
export function computeConfusionMetrics(rows: number[][], swept: ThresholdSweep): Metrics {
  const rejected = rows[0].length - 1
  const knownRows = rows.slice(0, rejected)
  const unknownRow = rows[0].map((_, column) => sum(rows.slice(rejected).map((row) => row[column])))
  const [known, unknown] = [sum(knownRows.map(sum)), sum(unknownRow)]
  return {
    accuracy: swept.accuracy,
    auroc: swept.auroc,
    oscr: swept.oscr,
    tnr: unknown ? unknownRow[rejected] / unknown : null,
    tpr: divideOrZero(known - sum(knownRows.map((row) => row[rejected])), known),
    ccr: divideOrZero(sum(knownRows.map((row, index) => row[index])), known),
    ...computeMacroAverages([...knownRows, unknownRow]),
  }
}

/** Pr(known > unknown) + ½ Pr(tie), or NaN if either is empty. */
export function computeAuroc(known: Float32Array, unknown: Float32Array): number {
  const [ascending, others] = [known.toSorted(), unknown.toSorted()]
  let [below, atMost, wins] = [0, 0, 0]
  for (const score of ascending) {
    while (below < others.length && others[below] < score) below++
    while (atMost < others.length && others[atMost] <= score) atMost++
    wins += (below + atMost) / 2
  }
  return wins / (known.length * unknown.length)
}

/** Each class's test frames against the unknown frames, all scored as that class. NaN scores are left out. */
export function computeClasswiseAuroc({ classScores }: Scores, truth: Truth): number[] {
  if (!classScores) return []
  const classCount = classScores.length / truth.length
  return Array.from({ length: classCount }, (_, classIndex) => {
    const column = Float32Array.from(truth, (_, frame) => classScores[frame * classCount + classIndex])
    const scored = (matchesCode: (code: number) => boolean) =>
      column.filter((score, frame) => matchesCode(truth[frame]) && !Number.isNaN(score))
    return computeAuroc(
      scored((code) => code === classIndex),
      scored((code) => code < 0),
    )
  })
}

export function selectScores(scores: Scores, indices: ArrayLike<number>): Scores {
  const pick = <T extends Int32Array | Float32Array | Uint8Array>(column: T, picked: T): T => {
    const width = column.length / scores.raw.length
    for (let index = 0; index < indices.length; index++) {
      for (let part = 0; part < width; part++)
        picked[index * width + part] = column[indices[index] * width + part]
    }
    return picked
  }
  const { length } = indices
  const { classScores } = scores
  return {
    predicted: pick(scores.predicted, new Int32Array(length)),
    raw: pick(scores.raw, new Float32Array(length)),
    calibrated: pick(scores.calibrated, new Float32Array(length)),
    condition: pick(scores.condition, new Uint8Array(length)),
    classScores:
      classScores && pick(classScores, new Float32Array((length * classScores.length) / scores.raw.length)),
  }
}

/** Over the classes that have frames. */
function computeMacroAverages(square: number[][]) {
  const classes = square.flatMap((row, index) => {
    if (sum(row) === 0) return []
    const precision = divideOrZero(row[index], sum(square.map((other) => other[index])))
    const recall = row[index] / sum(row)
    return [{ precision, recall, f1: divideOrZero(2 * precision * recall, precision + recall) }]
  })
  const average = (key: 'precision' | 'recall' | 'f1') =>
    mean(classes.map((classMetrics) => classMetrics[key])) || 0
  return { precision: average('precision'), recall: average('recall'), f1: average('f1') }
}

function downsampleCurves({ fpr, tpr, ccr }: Curves): Curves {
  const kept = [0]
  for (let index = 1; index < fpr.length; index++) {
    const last = kept[kept.length - 1]
    if (index >= fpr.length - 2 || fpr[index] - fpr[last] + tpr[index] - tpr[last] >= CURVE_RESOLUTION)
      kept.push(index)
  }
  return {
    fpr: kept.map((index) => fpr[index]),
    tpr: kept.map((index) => tpr[index]),
    ccr: kept.map((index) => ccr[index]),
  }
}

function integrateTrapezoid(x: number[], y: number[]): number {
  return sum(x.slice(1).map((right, index) => ((right - x[index]) * (y[index] + y[index + 1])) / 2))
}

function divideOrZero(part: number, denominator: number): number {
  return denominator ? part / denominator : 0
}
