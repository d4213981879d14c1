import type { Block, Cell } from '../../../src-preload/contract/documents.ts'
import { METRIC_KEYS, METRICS } from '../../../src-preload/shared/format.ts'
import { computeOpenness } from '../../evaluation/protocols.ts'
import {
  formatNameList,
  markBestCells,
  markBestInColumns,
  createQuantity,
} from '../../formats/documents/cells.ts'
import {
  groupTrialsByArm,
  groupTrialsByCell,
  getConditionKey,
  FACTORS,
  groupTrials,
  aggregateMetric,
  type Factor,
  type Trial,
} from './trials.ts'

type Measure = [name: string, of: (trial: Trial) => number | null | undefined]

export const createMetricColumn = (key: keyof typeof METRICS): Measure => [
  METRICS[key].name,
  ({ metrics }) => metrics[key],
]
export const OPEN_SET_METRICS = (['auroc', 'oscr', 'tnr'] as const).map(createMetricColumn)
export const OPENNESS_METRICS: Measure[] = [
  createMetricColumn('f1'),
  ['Open-set accuracy', ({ overall }) => overall.open.accuracy],
]

const formatHeadings = (measures: Measure[]) => measures.map(([name]) => `${name} (%)`)
const aggregateMeasures = (trials: Trial[], measures: Measure[]) =>
  measures.map(([, getValue]) => aggregateMetric(trials, getValue))

/** A row for each method and a column for each measure. */
function buildArmRowTable(trials: Trial[], title: string, note: string, measures: Measure[]): Block {
  const rows = groupTrialsByArm(trials).map(([arm, armTrials]) => [
    arm,
    ...aggregateMeasures(armTrials, measures),
  ])
  return {
    type: 'table',
    title,
    note,
    columns: ['Method', ...formatHeadings(measures)],
    rows: markBestInColumns(rows),
  }
}

/** A row for each measure and a column for each method. */
function buildMeasureRowTable(trials: Trial[], title: string, note: string, measures: Measure[]): Block {
  const arms = groupTrialsByArm(trials)
  const rows = measures.map(([name, getValue]): Cell[] => [
    name,
    ...arms.map(([, armTrials]) => aggregateMetric(armTrials, getValue)),
  ])
  rows.forEach(markBestCells)
  return { type: 'table', title, note, columns: ['Percent', ...arms.map(([arm]) => arm)], rows }
}

export const buildMethodTable = (trials: Trial[]) =>
  buildMeasureRowTable(
    trials,
    'Method table',
    "A class's AUROC sets its test frames against all unknown frames, each scored as that class. The overall AUROC is not their mean: it moves every class's threshold together.",
    [
      ...trials[0].experiment.known.map((name, index): Measure => [
        `AUROC of ${name}`,
        ({ classAuroc }) => classAuroc[index],
      ]),
      ...OPEN_SET_METRICS,
      createMetricColumn('tpr'),
    ],
  )

export const buildClosedSetTable = (trials: Trial[]) =>
  buildArmRowTable(
    trials,
    'Closed-set results',
    'Macro averages over the known classes, with nothing rejected.',
    [
      ['Precision', ({ overall }) => overall.closed.precision],
      ['Recall', ({ overall }) => overall.closed.recall],
      ['F1', ({ overall }) => overall.closed.f1],
    ],
  )

export const buildOpenSetTable = (trials: Trial[]) =>
  buildArmRowTable(
    trials,
    'Open-set results',
    'Read TNR beside TPR: a method that accepts fewer known frames also rejects more unknown ones.',
    [...OPEN_SET_METRICS, createMetricColumn('tpr'), ...OPENNESS_METRICS],
  )

export const listSnrLabels = (trials: Trial[]) =>
  [...new Set(trials.flatMap(({ bySnr }) => [...bySnr.keys()]))].sort((a, b) => a - b)

export const buildSnrAccuracyTable = (trials: Trial[]) =>
  buildMeasureRowTable(trials, 'Closed-set accuracy', 'One model for all SNRs, with nothing rejected.', [
    ...listSnrLabels(trials).map((snr): Measure => [
      `At ${snr} dB`,
      ({ bySnr }) => bySnr.get(snr)?.closed.accuracy,
    ]),
    ['Overall', ({ overall }) => overall.closed.accuracy],
  ])

export const getTrialOpenness = ({ experiment }: Trial) =>
  computeOpenness(experiment.known.length, experiment.unknown.length)

export function buildOpennessTable(trials: Trial[]): Block {
  const rows = groupTrials(trials, (trial) => getConditionKey(trial, ['unknown'])).flatMap(([, level]) => {
    const { ratio, scheirer } = getTrialOpenness(level[0])
    const key = [formatNameList(level[0].experiment.unknown), ratio.toFixed(3), scheirer.toFixed(3)]
    return markBestInColumns(
      groupTrialsByArm(level).map(([arm, armTrials]) => [
        ...key,
        arm,
        ...aggregateMeasures(armTrials, OPENNESS_METRICS),
      ]),
    )
  })
  const columns = ['Unknown classes', 'U/C', 'Scheirer', 'Method', ...formatHeadings(OPENNESS_METRICS)]
  return { type: 'table', title: 'F1 and accuracy by openness', columns, rows, keyColumns: 4 }
}

/** A row for each cell of the grid, with a column for each list that varies. */
function buildCellTable(
  trials: Trial[],
  varied: Factor[],
  columns: string[],
  values: (cell: Trial[]) => Cell[],
) {
  const rows = groupTrialsByCell(trials).map((cell) => [
    ...varied.map((factor) => FACTORS[factor].of(cell[0].experiment)),
    cell[0].arm,
    ...values(cell),
  ])
  const keys = [...varied.map((factor) => FACTORS[factor].name), 'Method']
  return { type: 'table' as const, columns: [...keys, ...columns], rows, keyColumns: keys.length }
}

export function buildGridTable(trials: Trial[], varied: Factor[]): Block {
  const measures = METRIC_KEYS.map(createMetricColumn)
  const table = buildCellTable(trials, varied, ['Seeds', ...formatHeadings(measures)], (cell) => [
    createQuantity('count', cell.length),
    ...aggregateMeasures(cell, measures),
  ])
  for (const conditionRows of Map.groupBy(table.rows, (row) =>
    JSON.stringify(row.slice(0, varied.length)),
  ).values()) {
    markBestInColumns(conditionRows.map((row) => row.slice(table.keyColumns + 1)))
  }
  return {
    ...table,
    title: 'Results',
    note: 'Mean ± sample standard deviation over seeds. The best under each condition is bold.',
  }
}

export function buildCostTable(trials: Trial[], varied: Factor[]): Block {
  const table = buildCellTable(
    trials,
    varied,
    ['Parameters', 'Training', 'Scoring', 'Test frames'],
    (cell) => {
      const costs = cell.flatMap(({ run }) => run.cost ?? [])
      return [
        createQuantity('count', cell[0].run.parameters),
        createQuantity('seconds', ...costs.map(({ seconds }) => seconds.train)),
        createQuantity('seconds', ...costs.map(({ seconds }) => seconds.score)),
        createQuantity('count', ...costs.map(({ counts }) => counts.test)),
      ]
    },
  )
  const devices = new Set(trials.flatMap(({ run }) => run.cost?.device.device ?? []))
  const note = `Wall-clock time on ${[...devices].join(' and ')}. A network that methods share counts for each of them.`
  return { ...table, title: 'Cost', note }
}
