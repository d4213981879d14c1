import type { Quantity } from '../../../src-preload/contract/documents.ts'
import type { Metrics } from '../../../src-preload/contract/types/evaluation.ts'
import type { Exhibit } from '../../../src-preload/contract/types/methods.ts'
import type { Experiment, Run, Training } from '../../../src-preload/contract/types/runs.ts'
import { formatPercent, formatSnrRange } from '../../../src-preload/shared/format.ts'
import type { Measures } from '../../evaluation/measures.ts'
import { formatNameList, createQuantity } from '../../formats/documents/cells.ts'
import { readExhibits } from '../../store/runs/exhibits.ts'
import { getRun } from '../../store/runs/runs.ts'
import type { Context } from '../context.ts'
import { measureRun } from './measures.ts'

/** One finished training of a study. */
export interface Trial extends Measures {
  arm: string
  run: Run
  experiment: Experiment
  metrics: Metrics
  exhibits(): Exhibit[]
}

export async function loadTrials(context: Context, trainings: Training[]): Promise<Trial[]> {
  const { workspace } = context
  const trials: Trial[] = []
  for (const { runId, arm, experiment } of trainings) {
    if (runId === null || arm === null) continue
    const run = getRun(workspace, runId)
    const { metrics } = run
    if (!metrics) continue
    const measures = await measureRun(context, run)
    trials.push({
      ...measures,
      arm,
      run,
      experiment,
      metrics,
      exhibits: () => readExhibits(workspace, runId),
    })
  }
  return trials
}

/** The lists of a grid, other than methods and seeds. */
export const FACTORS = {
  unknown: { name: 'Unknown classes', of: ({ unknown }: Experiment) => formatNameList(unknown) },
  snr: { name: 'SNR band', of: ({ snr }: Experiment) => formatSnrRange(snr) },
  fraction: {
    name: 'Training fraction',
    of: ({ trainingFraction }: Experiment) =>
      trainingFraction === null ? 'All' : `${formatPercent(trainingFraction)}%`,
  },
}
export type Factor = keyof typeof FACTORS

/** In the order of first appearance. */
export const groupTrials = <Key>(trials: Trial[], getKey: (trial: Trial) => Key) => [
  ...Map.groupBy(trials, getKey),
]

export const groupTrialsByArm = (trials: Trial[]) => groupTrials(trials, ({ arm }) => arm)

export const getConditionKey = ({ experiment }: Trial, factors: Factor[]) =>
  JSON.stringify(factors.map((factor) => FACTORS[factor].of(experiment)))

/** The trials that differ only in their seed. */
export const groupTrialsByCell = (trials: Trial[]) =>
  groupTrials(trials, (trial) => getConditionKey(trial, Object.keys(FACTORS) as Factor[]) + trial.arm).map(
    ([, cell]) => cell,
  )

export const aggregateMetric = (
  trials: Trial[],
  getValue: (trial: Trial) => number | null | undefined,
): Quantity => createQuantity('percent', ...trials.map(getValue))
