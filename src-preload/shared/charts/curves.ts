import type { EChartsOption, SeriesOption } from 'echarts'
import type { RunCurves } from '../../contract/types/charts.ts'
import {
  createBaseChart,
  createItemTooltip,
  formatPercentWithUnit,
  getRunDashPattern,
  createPercentAxis,
} from './base.ts'
import type { ChartTheme } from './theme.ts'

const RATE_NAMES = { tpr: 'Known accepted', ccr: 'Known accepted and correct' }

/** Series 2n is run n's curve, and series 2n + 1 its operating point. */
function createSweepChart(runs: RunCurves[], rate: 'tpr' | 'ccr', theme: ChartTheme): EChartsOption {
  const series = runs.flatMap(({ name, curves, point }, position): SeriesOption[] => {
    const color = theme.runColor(position)
    return [
      {
        type: 'line',
        name,
        color,
        data: curves.fpr.map((fpr, index) => [fpr, curves[rate][index]]),
        symbol: 'none',
        silent: true,
        lineStyle: { width: 1.75, type: getRunDashPattern(position) },
      },
      {
        type: 'scatter',
        color,
        data: point ? [[point.fpr, point[rate]]] : [],
        symbolSize: 10,
        itemStyle: { opacity: 1, borderColor: theme.surface, borderWidth: 1.5 },
        z: 5,
      },
    ]
  })
  return {
    ...createBaseChart(
      theme,
      runs.map((run) => run.name),
    ),
    xAxis: createPercentAxis(theme, 'Unknown accepted'),
    yAxis: createPercentAxis(theme, RATE_NAMES[rate]),
    tooltip: createItemTooltip(theme, (series) => {
      const { name, point } = runs[series >> 1]
      if (!point) return [name]
      return [
        name,
        `${RATE_NAMES[rate]}: ${formatPercentWithUnit(point[rate])}`,
        `Unknown accepted: ${formatPercentWithUnit(point.fpr)}`,
      ]
    }),
    series,
  }
}

export const createRocChart = (runs: RunCurves[], theme: ChartTheme) => createSweepChart(runs, 'tpr', theme)
export const createOscrChart = (runs: RunCurves[], theme: ChartTheme) => createSweepChart(runs, 'ccr', theme)
