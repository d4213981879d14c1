import type { EChartsOption, SeriesOption } from 'echarts'
import type { ScoreDistribution } from '../../contract/types/charts.ts'
import { formatFrames } from '../format.ts'
import { createBaseChart, createItemTooltip, createValueAxis } from './base.ts'
import type { ChartTheme } from './theme.ts'

const SIDES = ['known', 'unknown'] as const
const SIDE_NAMES = ['Known classes', 'Unknown classes']

const formatNumber = (score: number) => String(Number(score.toPrecision(3)))

/** Known frames (series 0) rise above the axis and unknown ones (series 1) hang below it. An item is a bin. */
export function createScoreChart(data: ScoreDistribution, theme: ChartTheme): EChartsOption {
  const { scoreName, logarithmic, low, high, threshold } = data
  const formatScore = (axisValue: number) => formatNumber(logarithmic ? 10 ** axisValue : axisValue)
  const getBinEdge = (bin: number) => low + (bin * (high - low)) / data.known.length
  const bars = SIDES.map((side, position): SeriesOption => {
    const total = data[side].reduce((sum, frames) => sum + frames, 0)
    const sign = side === 'known' ? 1 : -1
    return {
      type: 'bar',
      name: SIDE_NAMES[position],
      color: theme[side],
      // The square root keeps the tails, which contain the errors, tall enough to see and to click.
      data: data[side].map((frames, bin) => [
        getBinEdge(bin + 0.5),
        frames ? sign * Math.sqrt(frames / total) : null,
      ]),
      barGap: '-100%',
      barCategoryGap: '10%',
    }
  })
  const line = Math.min(Math.max(logarithmic ? Math.log10(threshold) : threshold, low), high)
  return {
    ...createBaseChart(theme, SIDE_NAMES),
    xAxis: {
      ...createValueAxis(theme, `${scoreName} (higher is more known)`, formatScore),
      min: low,
      max: high,
    },
    yAxis: createValueAxis(theme, 'Frames (%, root scale)', (root) => formatNumber(100 * root * root)),
    tooltip: createItemTooltip(theme, (series, bin) => [
      `${SIDE_NAMES[series]}: ${formatFrames(data[SIDES[series]][bin])}`,
      `${scoreName} ${formatScore(getBinEdge(bin))} to ${formatScore(getBinEdge(bin + 1))}`,
    ]),
    series: [
      ...bars,
      {
        type: 'line',
        data: [],
        markLine: {
          silent: true,
          symbol: 'none',
          precision: 8,
          lineStyle: { color: theme.text, type: 'dashed' },
          label: {
            position: 'end',
            distance: -12,
            align: line < (low + high) / 2 ? 'left' : 'right',
            padding: [0, 4],
            color: theme.text,
            formatter: () =>
              Number.isFinite(threshold) ? `Threshold ${formatNumber(threshold)}` : 'No threshold',
          },
          data: [{ xAxis: line }],
        },
      },
    ],
  }
}
