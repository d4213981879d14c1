import type { Block, Section } from '../../../src-preload/contract/documents.ts'
import type { Figure } from '../../../src-preload/contract/types/charts.ts'
import type { RunStatistics } from '../../../src-preload/contract/types/comparison.ts'
import { formatCount, formatPercent, METRIC_KEYS, METRICS } from '../../../src-preload/shared/format.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'
import { PROTOCOL_INFO } from '../../evaluation/protocols.ts'
import {
  formatNameList,
  markBestInColumns,
  getOperatingPoint,
  createQuantity,
} from '../../formats/documents/cells.ts'
import type { LabelSummary } from '../labels/summary.ts'
import type { RunReportData } from './runReportData.ts'

type TestedRun = RunReportData & { figures: RunStatistics }

const getProtocolName = ({ run }: RunReportData) =>
  run.experiment ? PROTOCOL_INFO[run.experiment.protocol].name : 'Not tested'

/** Runs that were tested on the same frames. */
const groupComparableRuns = (runReports: RunReportData[]) => [
  ...Map.groupBy(
    runReports.filter((subject): subject is TestedRun => subject.figures !== null),
    ({ figures }) => figures.testSetKey,
  ).values(),
]

function summarizeRun({ name, run, figures, dataset }: RunReportData): string {
  if (!figures)
    return `${name} knows ${run.classes.length} classes and has no test results in this workspace.`
  const { tpr, ccr, tnr } = figures.metrics
  const unknown =
    tnr === null
      ? 'No class was held out as unknown.'
      : `It rejects ${formatPercent(tnr)}% of the frames of ${formatNameList(figures.unknown)}, which it never saw.`
  return (
    `On ${formatCount(figures.frameCount)} test frames of ${dataset?.name}, ${name} accepts ${formatPercent(tpr)}% of known frames, ` +
    `and accepts and correctly classifies ${formatPercent(ccr)}%. ${unknown}`
  )
}

export function buildSummaryBlocks(runReports: RunReportData[], findings: LabelSummary[]): Block[] {
  const groups = groupComparableRuns(runReports)
  const buildRow = (subject: RunReportData) => {
    const metrics = METRIC_KEYS.map((key) => createQuantity('percent', subject.figures?.metrics[key]))
    return { subject, metrics }
  }
  const rows = runReports.map(buildRow)
  for (const group of groups) {
    markBestInColumns(
      rows
        .filter(({ subject }) => group.some(({ run }) => run === subject.run))
        .map(({ metrics }) => metrics),
    )
  }
  const smoke = runReports.filter(({ run }) => run.recipe.budget === 'smoke').map(({ name }) => name)
  const discovered = findings.flatMap(({ name, classes, dataset }) => {
    const names = classes
      .filter((labelledClass) => labelledClass.discovered)
      .map(
        ({ label, frames }) =>
          `${formatLabel(label)} (${formatCount(frames)} ${dataset ? 'frames' : 'bursts'})`,
      )
    return names.length > 0 ? [`Discovered in ${name}: ${formatNameList(names)}.`] : []
  })
  const warnings = [
    groups.length > 1 &&
      `Not comparable: these runs were tested on ${groups.length} different sets of frames (${groups.map((group) => `run ${group.map(({ run }) => run.id).join(', ')}`).join('; ')}).`,
    smoke.length > 0 &&
      `Trained at the smoke budget, which proves only that a method runs: ${formatNameList(smoke)}.`,
  ].filter((warning) => warning !== false)
  return [
    {
      type: 'table',
      title: 'Results',
      note: METRIC_KEYS.map(
        (key) =>
          `${METRICS[key].name}: ${METRICS[key].meaning.replace(/^./, (first) => first.toLowerCase())}.`,
      ).join(' '),
      columns: ['Run', 'Protocol', 'δ (%)', ...METRIC_KEYS.map((key) => `${METRICS[key].name} (%)`)],
      rows: rows.map(({ subject, metrics }) => [
        subject.name,
        getProtocolName(subject),
        createQuantity('percent', subject.run.acceptance),
        ...metrics,
      ]),
    },
    {
      type: 'text',
      title: 'In short',
      paragraphs: [...warnings, ...runReports.map(summarizeRun), ...discovered],
    },
  ]
}

/** Only runs with the same test frames share a chart. */
export const buildComparisonSections = (runReports: RunReportData[]): Section[] =>
  groupComparableRuns(runReports).map((group) => ({
    title: `Test results on ${group[0].dataset?.name} · ${getProtocolName(group[0])} protocol · run ${group.map(({ run }) => run.id).join(', ')}`,
    blocks: [
      { type: 'figures', title: 'Curves and rates', size: 'medium', figures: buildComparisonFigures(group) },
    ],
  }))

function buildComparisonFigures(group: TestedRun[]): Figure[] {
  const curves = group.map(({ name, figures: { curves, metrics } }) => ({
    name,
    curves,
    point: getOperatingPoint(metrics),
  }))
  const hasUnknown = group.some(({ figures }) => figures.metrics.tnr !== null)
  const sweeps: Figure[] = [
    { title: 'ROC, with a dot at the operating point', chart: 'roc', data: curves },
    { title: 'OSCR', chart: 'oscr', data: curves },
  ]
  const measures = { ccr: 'Known accepted and correct', tnr: 'Unknown rejected' }
  const keys = hasUnknown ? (['ccr', 'tnr'] as const) : (['ccr'] as const)
  const bySnr = keys.map((key) => {
    const runs = group.map(({ name, figures }) => ({ name, rates: figures.bySnr[key] }))
    return {
      title: `${measures[key]}, by SNR`,
      chart: 'snr' as const,
      data: { measure: measures[key], runs },
    }
  })
  const byClass = keys.map((key) => {
    const runs = group.map(({ name, figures }) => ({ name, rates: figures.byClass[key] }))
    return {
      title: `${measures[key]}, by class`,
      chart: 'classes' as const,
      data: { measure: measures[key], runs },
    }
  })
  return [
    ...(hasUnknown ? sweeps : []),
    ...byClass,
    ...bySnr.filter(({ data }) => data.runs[0].rates.length > 1),
  ]
}
