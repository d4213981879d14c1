import type { EChartsOption, LineSeriesOption } from 'echarts'
import type { LineChartData } from '../../contract/types/charts.ts'
import {
  createAxisTooltip,
  createBaseChart,
  createCategoryAxis,
  formatPercentWithUnit,
  getRunDashPattern,
  createPercentAxis,
  createValueAxis,
} from './base.ts'
import type { ChartTheme } from './theme.ts'

const SYMBOLS = ['circle', 'rect', 'triangle', 'diamond']
const formatNumber = (value: number) => String(Number(value.toPrecision(4)))

/** A line chart, with error bars where a point has a spread. */
export function createLineChart({ x, y, lines, marked }: LineChartData, theme: ChartTheme): EChartsOption {
  const series = lines.flatMap(({ name, points, className, dashed }, position): LineSeriesOption[] => {
    const color = className === undefined ? theme.runColor(position) : theme.classColor(className)
    const errorBars = points.flatMap(({ x, y, spread }) =>
      y === null || !spread ? [] : [y - spread, y + spread, null].map((end) => [x, end]),
    )
    return [
      {
        type: 'line',
        name,
        color,
        data: points.map(({ x, y }) => [x, y]),
        symbol: marked || points.length === 1 ? SYMBOLS[position % SYMBOLS.length] : 'none',
        symbolSize: 7,
        showAllSymbol: true,
        lineStyle: { width: 1.6, type: getRunDashPattern(marked ? position : Number(dashed ?? 0)) },
        emphasis: { disabled: true },
      },
      {
        type: 'line',
        color,
        data: errorBars,
        symbol: 'rect',
        symbolSize: [7, 1],
        showAllSymbol: true,
        silent: true,
        lineStyle: { width: 1 },
        tooltip: { show: false },
      },
    ]
  })
  return {
    ...createBaseChart(theme, marked || lines.length > 1 ? lines.map(({ name }) => name) : undefined),
    xAxis: x.categories
      ? createCategoryAxis(theme, x.name, x.categories)
      : {
          ...createValueAxis(theme, x.name, formatNumber),
          scale: true,
          min: x.range?.[0],
          max: x.range?.[1],
        },
    yAxis: y.share
      ? createPercentAxis(theme, y.name)
      : { ...createValueAxis(theme, y.name, formatNumber), scale: true },
    tooltip: createAxisTooltip(theme, y.share ? formatPercentWithUnit : formatNumber),
    series,
  }
}
