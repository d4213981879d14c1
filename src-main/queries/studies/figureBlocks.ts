import type { Block, Quantity } from '../../../src-preload/contract/documents.ts'
import type { Figure, LineChartData } from '../../../src-preload/contract/types/charts.ts'
import type { Outcomes } from '../../evaluation/measures.ts'
import { getOperatingPoint } from '../../formats/documents/cells.ts'
import { buildDiagnosticBlocks } from '../runs/diagnostics.ts'
import { OPEN_SET_METRICS, OPENNESS_METRICS, getTrialOpenness, listSnrLabels } from './tableBlocks.ts'
import { groupTrialsByArm, FACTORS, groupTrials, aggregateMetric, type Trial } from './trials.ts'

const FIRST_SEED = 'From the first seed.'
const WHISKERS = 'Whiskers span one standard deviation over seeds, where there are several.'

/** A line for each method. `getValues` gives its mean at each x. */
function plotArmLines(
  trials: Trial[],
  measure: string,
  x: LineChartData['x'],
  getValues: (armTrials: Trial[]) => [number, Quantity][],
): Figure {
  const lines = groupTrialsByArm(trials).map(([name, armTrials]) => ({
    name,
    points: getValues(armTrials)
      .sort(([a], [b]) => a - b)
      .map(([x, { value, spread }]) => ({ x, y: value, spread })),
  }))
  return {
    title: measure,
    chart: 'lines',
    data: { x, y: { name: measure, share: true }, lines, marked: true },
  }
}

const buildFigureBlock = (
  title: string,
  note: string,
  figures: Figure[],
  size: 'medium' | 'large' = 'medium',
): Block[] => (figures.length > 0 ? [{ type: 'figures', title, note, size, figures }] : [])

export function plotRocAndOscr(trials: Trial[]): Block[] {
  const data = groupTrialsByArm(trials).map(([name, [{ curves, metrics }]]) => ({
    name,
    curves,
    point: getOperatingPoint(metrics),
  }))
  return buildFigureBlock('ROC and OSCR curves', `${FIRST_SEED} A dot marks the operating point.`, [
    { title: 'ROC', chart: 'roc', data },
    { title: 'OSCR', chart: 'oscr', data },
  ])
}

function plotConfusion(
  title: string,
  { experiment }: Trial,
  setting: keyof Outcomes,
  parts: Outcomes[],
): Figure[] {
  if (parts.length === 0) return []
  const counts = parts
    .map((part) => part[setting].confusion)
    .reduce((total, next) =>
      total.map((row, index) => row.map((frames, column) => frames + next[index][column])),
    )
  const unknown = setting === 'open' ? experiment.unknown : []
  return [{ title, chart: 'confusion', data: { known: experiment.known, unknown, counts } }]
}

export const plotConfusionMatrices = (trials: Trial[]) =>
  buildFigureBlock(
    'Confusion matrices',
    'Summed over seeds.',
    groupTrialsByArm(trials).flatMap(([arm, armTrials]) =>
      plotConfusion(
        arm,
        armTrials[0],
        'open',
        armTrials.map(({ overall }) => overall),
      ),
    ),
    'large',
  )

const SNR_HALVES = { 'below 0 dB': (snr: number) => snr < 0, 'from 0 dB': (snr: number) => snr >= 0 }

const createSnrConfusionPlotter = (setting: keyof Outcomes) => (trials: Trial[]) => {
  const figures = groupTrialsByArm(trials).flatMap(([arm, armTrials]) => {
    const labelled = armTrials.flatMap(({ bySnr }) => [...bySnr])
    if (labelled.length === 0)
      return plotConfusion(
        arm,
        armTrials[0],
        setting,
        armTrials.map(({ overall }) => overall),
      )
    return Object.entries(SNR_HALVES).flatMap(([half, includesSnr]) =>
      plotConfusion(
        `${arm}, ${half}`,
        armTrials[0],
        setting,
        labelled.flatMap(([snr, outcomes]) => (includesSnr(snr) ? [outcomes] : [])),
      ),
    )
  })
  return buildFigureBlock('Confusion matrices', 'Summed over seeds.', figures, 'large')
}
export const plotClosedSetConfusionBySnr = createSnrConfusionPlotter('closed')
export const plotOpenSetConfusionBySnr = createSnrConfusionPlotter('open')

export function plotScoreDistributions(trials: Trial[]): Block[] {
  const figures = groupTrialsByArm(trials).map(([title, [{ experiment, quantiles }]]): Figure => {
    const lines = [...experiment.known, ...experiment.unknown].map((className, index) => {
      const dashed = index >= experiment.known.length
      const points = quantiles[index].map((x, rank) => ({ x, y: (rank + 0.5) / quantiles[index].length }))
      return { name: dashed ? `${className} (?)` : className, className, dashed, points }
    })
    const axes = {
      x: { name: 'Raw score (higher is more known)' },
      y: { name: 'Frames at or below', share: true },
    }
    return { title, chart: 'lines', data: { ...axes, lines } }
  })
  const note = `${FIRST_SEED} Unknown classes are dashed. Where the known classes' curves differ, one threshold for all would serve some badly.`
  return buildFigureBlock('Score distributions by class', note, figures)
}

export function plotMetricsByBand(trials: Trial[]): Block[] {
  const getBandLabel = ({ experiment }: Trial) => FACTORS.snr.of(experiment).replace(' dB', '')
  const categories = [...new Set(trials.map(getBandLabel))]
  const figures = OPEN_SET_METRICS.map(([name, getValue]) =>
    plotArmLines(trials, name, { name: 'SNR band (dB)', categories }, (armTrials) =>
      groupTrials(armTrials, getBandLabel).map(([band, cell]) => [
        categories.indexOf(band),
        aggregateMetric(cell, getValue),
      ]),
    ),
  )
  return buildFigureBlock('Metrics by SNR band', WHISKERS, figures)
}

function plotBySnr(
  trials: Trial[],
  title: string,
  measures: Record<string, (outcomes: Outcomes) => number>,
): Block[] {
  const labels = listSnrLabels(trials)
  if (labels.length === 0) return [{ type: 'text', title, paragraphs: ['The dataset has no SNR labels.'] }]
  const figures = Object.entries(measures).map(([name, getValue]) =>
    plotArmLines(trials, name, { name: 'SNR label (dB)' }, (armTrials) =>
      labels.map((snr) => [
        snr,
        aggregateMetric(armTrials, (trial) => {
          const outcomes = trial.bySnr.get(snr)
          return outcomes && getValue(outcomes)
        }),
      ]),
    ),
  )
  return buildFigureBlock(title, WHISKERS, figures)
}

export const plotClosedSetBySnr = (trials: Trial[]) =>
  plotBySnr(trials, 'Accuracy by SNR and backbone', {
    'Closed-set accuracy': ({ closed }) => closed.accuracy,
  })

export const plotOpenSetBySnr = (trials: Trial[]) =>
  plotBySnr(trials, 'Open-set results by SNR', {
    'Open-set accuracy': ({ open }) => open.accuracy,
    F1: ({ open }) => open.f1,
  })

export function plotMetricsByOpenness(trials: Trial[]): Block[] {
  const figures = OPENNESS_METRICS.map(([name, getValue]) =>
    plotArmLines(trials, name, { name: 'Openness (unknown classes / known classes)' }, (armTrials) =>
      groupTrials(armTrials, (trial) => getTrialOpenness(trial).ratio).map(([ratio, level]) => [
        ratio,
        aggregateMetric(level, getValue),
      ]),
    ),
  )
  return buildFigureBlock('Results by openness', WHISKERS, figures)
}

/** From the last method that has any, which is the fullest. */
export function plotDiagnostics(trials: Trial[]): Block[] {
  const shown = groupTrialsByArm(trials)
    .flatMap(([arm, [trial]]) => (trial.exhibits().length > 0 ? [{ arm, trial }] : []))
    .at(-1)
  if (!shown) return []
  return buildDiagnosticBlocks(shown.trial.exhibits(), shown.trial.run.frameLength).map(
    (diagnosticBlock) => ({
      ...diagnosticBlock,
      title: `${diagnosticBlock.title}: ${shown.arm}`,
    }),
  )
}
