import type { Block, Section } from '../../../src-preload/contract/documents.ts'
import type { Figure } from '../../../src-preload/contract/types/charts.ts'
import type { Learning } from '../../../src-preload/contract/types/review.ts'
import { formatCount, formatPercent } from '../../../src-preload/shared/format.ts'
import { formatLearningMetricName, formatUnmeasuredClasses } from '../../../src-preload/shared/labelText.ts'
import { formatNameList, createQuantity } from '../../formats/documents/cells.ts'
import type { Workspace } from '../../store/types.ts'
import { computeScoreHistogram } from '../compare/histogram.ts'
import { buildRunFactBlocks } from '../runs/details.ts'
import type { RunReportData } from './runReportData.ts'

export const buildRunSection = (workspace: Workspace, reportData: RunReportData): Section => ({
  title: reportData.name,
  blocks: [
    ...buildVerdictBlocks(workspace, reportData),
    buildClassTable(reportData),
    ...(reportData.learning ? [buildLearningTable(reportData.learning)] : []),
    ...(reportData.learning?.unmeasured.length
      ? [
          {
            type: 'text',
            title: 'Not measured',
            paragraphs: formatUnmeasuredClasses(reportData.learning),
          } satisfies Block,
        ]
      : []),
    ...buildRunFactBlocks(workspace, reportData.run),
  ],
})

function buildVerdictBlocks(workspace: Workspace, { run, figures }: RunReportData): Block[] {
  if (!figures) return []
  const { known, unknown, confusion } = figures
  const charts: Figure[] = [
    { title: 'Confusion matrix', chart: 'confusion', data: { known, unknown, counts: confusion } },
  ]
  const histogram = computeScoreHistogram(workspace, run.id, run.acceptance)
  if (histogram) charts.push({ title: 'Score distributions', chart: 'scores', data: histogram })
  return [
    {
      type: 'figures',
      title: `Verdicts at δ = ${formatPercent(run.acceptance)}%`,
      size: 'large',
      figures: charts,
    },
  ]
}

function buildClassTable({ figures, thresholds }: RunReportData): Block {
  const rates = figures ? [...figures.byClass.ccr, ...figures.byClass.tnr] : []
  const buildTestCells = (className: string) => {
    const { frames = 0, hits = NaN } = rates.find((rate) => rate.className === className) ?? {}
    return [createQuantity('count', frames), createQuantity('percent', hits / frames)]
  }
  return {
    type: 'table',
    title: 'Classes and thresholds',
    note: "A frame is accepted when its raw score reaches its nearest class's threshold. A verdict is correct if it accepts and names a known frame, or rejects an unknown one.",
    columns: ['Class', 'Role', 'Threshold', 'Set on (frames)', 'Test frames', 'Correct (%)'],
    rows: [
      ...thresholds.map(({ className, threshold, calibrationFrames }) => [
        ...[
          className,
          'known',
          createQuantity('number', threshold),
          createQuantity('count', calibrationFrames),
        ],
        ...buildTestCells(className),
      ]),
      ...(figures?.unknown ?? []).map((className) => [
        className,
        'unknown',
        createQuantity('number'),
        createQuantity('count'),
        ...buildTestCells(className),
      ]),
    ],
  }
}

function buildLearningTable({ mode, source, author, lessons: exampleCounts, figures }: Learning): Block {
  const taught = exampleCounts.map(({ className, frames }) => `${className} (${formatCount(frames)} frames)`)
  return {
    type: 'table',
    title: 'Before and after learning',
    note: `Taught by ${author} in ${mode} mode, from ${source}: ${formatNameList(taught)}.`,
    columns: ['Measure', 'Frames', 'Parent (%)', 'This run (%)'],
    rows: figures.map((figure) => [
      formatLearningMetricName(figure),
      createQuantity('count', figure.frames),
      ...[figure.parentHits, figure.childHits].map((hits) => createQuantity('percent', hits / figure.frames)),
    ]),
  }
}

export function serializeRunReport({ run, dataset, figures, thresholds, learning }: RunReportData) {
  const {
    name,
    origin,
    createdAt,
    modelHash,
    frameLength,
    parameters,
    recipe,
    acceptance,
    experiment,
    cost,
  } = run
  const { metrics = null, confusion, curves, bySnr, byClass } = figures ?? {}
  return {
    run: String(run.id),
    parent: run.parentId === null ? null : String(run.parentId),
    name,
    origin,
    createdAt,
    modelHash,
    frameLength,
    parameters,
    recipe,
    acceptance,
    dataset: dataset && { name: dataset.name, hash: dataset.hash },
    protocol: experiment?.protocol ?? null,
    known: run.classes,
    unknown: experiment?.unknown ?? [],
    experiment: experiment && { ...experiment, datasetId: undefined },
    metrics,
    thresholds,
    confusion,
    bySnr,
    byClass,
    curves,
    learning,
    ...cost,
  }
}
