import type { EChartsOption } from 'echarts'
import type { HitRate, RatesByClass, RatesBySnr } from '../../contract/types/charts.ts'
import {
  createBaseChart,
  createCategoryAxis,
  formatChartCount,
  createItemTooltip,
  formatPercentWithUnit,
  getRunDashPattern,
  createPercentAxis,
  createValueAxis,
} from './base.ts'
import type { ChartTheme } from './theme.ts'

const computeRate = (rate?: HitRate) => (rate?.frames ? rate.hits / rate.frames : null)

const formatRate = (measure: string, { hits, frames }: HitRate) =>
  `${measure}: ${formatPercentWithUnit(hits / frames)} (${formatChartCount(hits)} of ${formatChartCount(frames)})`

/** Series n is run n, with an item for each of its rates. */
export function createSnrChart({ measure, runs }: RatesBySnr, theme: ChartTheme): EChartsOption {
  return {
    ...createBaseChart(
      theme,
      runs.map((run) => run.name),
    ),
    xAxis: { ...createValueAxis(theme, 'SNR label (dB)'), scale: true, minInterval: 1 },
    yAxis: createPercentAxis(theme, measure),
    tooltip: createItemTooltip(theme, (series, item) => {
      const { name, rates } = runs[series]
      return [`${name} at ${rates[item].snr} dB`, formatRate(measure, rates[item])]
    }),
    series: runs.map(({ name, rates }, position) => ({
      type: 'line',
      name,
      color: theme.runColor(position),
      data: rates.map((rate) => [rate.snr, computeRate(rate)]),
      symbol: ['circle', 'rect', 'triangle', 'diamond'][position % 4],
      symbolSize: 8,
      showAllSymbol: true,
      lineStyle: { width: 1.75, type: getRunDashPattern(position) },
    })),
  }
}

/** Series n is run n, with an item for each of its rates. */
export function createClassChart({ measure, runs }: RatesByClass, theme: ChartTheme): EChartsOption {
  const classes = [...new Set(runs.flatMap((run) => run.rates.map((rate) => rate.className)))]
  return {
    ...createBaseChart(
      theme,
      runs.map((run) => run.name),
    ),
    xAxis: createCategoryAxis(theme, 'True class', classes, classes.length > 5 ? 45 : 0),
    yAxis: createPercentAxis(theme, measure),
    tooltip: createItemTooltip(theme, (series, item) => {
      const { name, rates } = runs[series]
      return [`${name} on ${rates[item].className}`, formatRate(measure, rates[item])]
    }),
    series: runs.map(({ name, rates }, position) => ({
      type: 'bar',
      name,
      color: theme.runColor(position),
      data: rates.map((rate) => [classes.indexOf(rate.className), computeRate(rate)]),
      barMaxWidth: 28,
      barMinHeight: 2,
      barGap: '12%',
    })),
  }
}
