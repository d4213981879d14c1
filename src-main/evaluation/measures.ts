// What a study shows of one run.
import type {
  Calibration,
  Curves,
  ExperimentSpec,
  Metrics,
  Scores,
  Truth,
} from '../../src-preload/contract/types/evaluation.ts'
import { sum } from '../common/statistics.ts'
import { SIGNAL, computeThresholds } from './calibration.ts'
import {
  computeClasswiseAuroc,
  computeConfusionMatrix,
  computeMetrics,
  selectScores,
  sweepThresholds,
} from './metrics.ts'

/** Results on some of a run's test frames. */
export interface Outcome extends Pick<Metrics, 'precision' | 'recall' | 'f1'> {
  confusion: number[][]
  /** Known frames accepted and correctly classified, and unknown ones rejected, as a share of all. */
  accuracy: number
}

/** `closed` takes the known frames alone, and rejects none. */
export type Outcomes = Record<'open' | 'closed', Outcome>

export interface Measures {
  curves: Curves
  classAuroc: number[]
  overall: Outcomes
  bySnr: Map<number, Outcomes>
  /** For each known class and then each unknown one, evenly spaced quantiles of its frames' raw scores. */
  quantiles: number[][]
}

const QUANTILES = 100

/** `snr` has a value for each scored frame. */
export function computeRunMeasures(
  scores: Scores,
  truth: Truth,
  calibration: Calibration,
  { known, unknown, acceptance }: Pick<ExperimentSpec, 'known' | 'unknown' | 'acceptance'>,
  snr: Float32Array,
): Measures {
  const swept = sweepThresholds(scores, truth, calibration)
  const narrow = { ...scores, classScores: undefined }
  // At δ = 1 the conformal rule has no threshold at all.
  const acceptingAll = { ...calibration, rule: 'conformal' as const }

  function computeOutcome(indices: number[], setting: keyof Outcomes): Outcome {
    const isOpen = setting === 'open'
    const kept = isOpen ? indices : indices.filter((index) => truth[index] >= 0)
    const [picked, truths] = [selectScores(narrow, kept), Int32Array.from(kept, (index) => truth[index])]
    if (!isOpen) picked.condition.fill(SIGNAL)
    const [rule, rate] = isOpen ? [calibration, acceptance] : [acceptingAll, 1]
    const { precision, recall, f1 } = computeMetrics(picked, truths, rule, rate, swept)
    const rows = computeConfusionMatrix(
      picked,
      truths,
      computeThresholds(rule, rate),
      isOpen ? unknown.length : 0,
    )
    const correctCount = sum(rows.map((row, index) => row[Math.min(index, known.length)]))
    return { precision, recall, f1, confusion: rows, accuracy: correctCount / kept.length }
  }
  const computeOutcomes = (indices: number[]) => ({
    open: computeOutcome(indices, 'open'),
    closed: computeOutcome(indices, 'closed'),
  })

  const allFrames = [...truth.keys()]
  const bySnr = [...Map.groupBy(allFrames, (index) => Math.round(snr[index]))].filter(([label]) =>
    Number.isFinite(label),
  )
  const codes = [...known.keys(), ...unknown.map((_, index) => -1 - index)]
  return {
    curves: swept.curves,
    classAuroc: computeClasswiseAuroc(scores, truth),
    overall: computeOutcomes(allFrames),
    bySnr: new Map(bySnr.map(([label, indices]) => [label, computeOutcomes(indices)])),
    quantiles: codes.map((code) =>
      computeQuantiles(scores.raw.filter((raw, index) => truth[index] === code && Number.isFinite(raw))),
    ),
  }
}

/** The extremes are left out, so that one outlier cannot stretch a chart's axis. */
function computeQuantiles(values: Float32Array): number[] {
  values.sort()
  const length = values.length > 0 ? QUANTILES : 0
  return Array.from({ length }, (_, index) => values[Math.floor(((index + 0.5) / QUANTILES) * values.length)])
}
