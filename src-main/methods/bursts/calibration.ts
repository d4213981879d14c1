// A burst's score is the median of its frames' scores, and is calibrated against whole known transmissions.
import type { Calibration } from '../../../src-preload/contract/types/evaluation.ts'
import { range } from '../../common/frames.ts'
import { median } from '../../common/statistics.ts'
import { createHostVector, type HostArrays } from '../../engine/tf.ts'
import { MIN_CALIBRATION_SCORES, replicateSparseScores } from '../../evaluation/calibration.ts'
import type { Examples } from '../data/examples.ts'
import type { ModelData } from '../model/modelFile.ts'

export const computeBurstScore = median

/** `raw` scores each of the examples as its own class. */
export function calibrateBursts(
  raw: Float32Array,
  { labels, groups }: Examples,
  classCount: number,
): HostArrays {
  const bursts = [...Map.groupBy(range(raw.length), (row) => groups[row] * classCount + labels[row]).values()]
  const getClassScores = (label: number) => {
    const classBursts = bursts.filter(([first]) => labels[first] === label)
    return Float32Array.from(classBursts.length < MIN_CALIBRATION_SCORES ? [] : classBursts, (rows) =>
      computeBurstScore(rows.map((row) => raw[row])),
    ).sort()
  }
  return Object.fromEntries(
    Array.from(range(classCount), (label) => [label, createHostVector(getClassScores(label))]),
  )
}

/** A class with too few transmissions falls back to frame scores, which errs towards accepting a burst. */
export function getBurstCalibration({ bursts, info }: ModelData): Calibration {
  const scores = info.calibration.scores.map((frameScores, label) =>
    bursts[label]?.values.length ? bursts[label].values : frameScores,
  )
  return replicateSparseScores(info.acceptance, { rule: 'conformal', scores })
}
