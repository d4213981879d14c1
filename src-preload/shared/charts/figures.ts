import type { EChartsOption } from 'echarts'
import type { Figure } from '../../contract/types/charts.ts'
import { createActivityChart } from './activity.ts'
import { createConfusionChart } from './confusion.ts'
import { createOscrChart, createRocChart } from './curves.ts'
import { createLineChart } from './lines.ts'
import { createClassChart, createSnrChart } from './rates.ts'
import { createScoreChart } from './scores.ts'
import {
  createConstellationChart,
  createFrequencyChart,
  createSpectrumChart,
  createWaveformChart,
} from './signal.ts'
import { createSpectrogramChart } from './spectrogram.ts'
import type { ChartTheme } from './theme.ts'

const CHARTS = {
  roc: createRocChart,
  oscr: createOscrChart,
  confusion: createConfusionChart,
  snr: createSnrChart,
  classes: createClassChart,
  scores: createScoreChart,
  lines: createLineChart,
  waveform: createWaveformChart,
  constellation: createConstellationChart,
  spectrum: createSpectrumChart,
  frequency: createFrequencyChart,
  spectrogram: createSpectrogramChart,
  activity: createActivityChart,
}

const LEGEND = { rowHeight: 17, markWidth: 29, characterWidth: 6.6 }

/** A printed legend cannot scroll, so it wraps and the top margin grows. `width` is in pixels. */
export function createFigureOption({ chart, data }: Figure, theme: ChartTheme, width: number): EChartsOption {
  const option = CHARTS[chart](data as never, theme)
  const [legend] = [option.legend].flat()
  if (legend?.type !== 'scroll' || !legend.data) return option
  let [rows, used] = [1, 0]
  for (const name of legend.data) {
    const entry = LEGEND.markWidth + LEGEND.characterWidth * String(name).length
    if (used > 0 && used + entry > width) [rows, used] = [rows + 1, 0]
    used += entry
  }
  return {
    ...option,
    legend: { ...legend, type: 'plain', itemGap: 6 },
    grid: { ...option.grid, top: 12 + rows * LEGEND.rowHeight },
  }
}
