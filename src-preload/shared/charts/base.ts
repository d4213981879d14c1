import type { EChartsOption, TooltipComponentOption, XAXisComponentOption } from 'echarts'
import { format } from 'echarts/core'
import { formatCount, formatPercent } from '../format.ts'
import type { ChartTheme } from './theme.ts'

/*
 * Users' text stays text as long as no chart sets `rich`, puts a name into a template string such as '{b}',
 * or builds a tooltip other than through `createItemTooltip`.
 */

export const formatPercentWithUnit = (fraction: number, digits = 1) => `${formatPercent(fraction, digits)}%`
export const formatChartCount = formatCount

/** Runs differ in line style as well as colour, for print and for colour-blind readers. */
export const getRunDashPattern = (position: number) => [[], [7, 3], [2, 3], [8, 3, 2, 3]][position % 4]

export function createBaseChart(theme: ChartTheme, legend?: string[]): EChartsOption {
  return {
    animation: false,
    backgroundColor: 'transparent',
    textStyle: { fontFamily: theme.font, fontSize: 11, color: theme.text },
    grid: { left: 6, right: 12, top: legend ? 30 : 10, bottom: 4, outerBoundsMode: 'same' },
    legend: {
      show: legend !== undefined,
      data: legend,
      type: 'scroll',
      selectedMode: false,
      top: 0,
      itemWidth: 16,
      itemHeight: 8,
      textStyle: { color: theme.text, fontSize: 11 },
      pageTextStyle: { color: theme.muted },
      pageIconColor: theme.text,
      pageIconInactiveColor: theme.grid,
      pageIconSize: 9,
    },
  }
}

const createAxisStyle = (theme: ChartTheme, name: string) =>
  ({
    name,
    nameLocation: 'middle',
    nameGap: 22,
    nameTextStyle: { color: theme.muted, fontSize: 11 },
    axisLine: { onZero: false, lineStyle: { color: theme.grid } },
    axisTick: { show: false },
    splitLine: { lineStyle: { color: theme.grid } },
  }) satisfies XAXisComponentOption

export function createValueAxis(theme: ChartTheme, name: string, label?: (value: number) => string) {
  return {
    ...createAxisStyle(theme, name),
    type: 'value',
    axisLabel: { color: theme.muted, fontSize: 10, hideOverlap: true, formatter: label },
  } as const
}

/** An axis of fractions from 0 to 1, labelled in percent. */
export function createPercentAxis(theme: ChartTheme, name: string) {
  return {
    ...createValueAxis(theme, `${name} (%)`, (fraction) => (100 * fraction).toFixed(0)),
    min: 0,
    max: 1,
  }
}

export function createCategoryAxis(theme: ChartTheme, name: string, data: string[], rotate = 0) {
  return {
    ...createAxisStyle(theme, name),
    type: 'category',
    data,
    splitLine: { show: false },
    axisLabel: { color: theme.text, fontSize: 10, interval: 0, rotate, width: 84, overflow: 'truncate' },
  } as const
}

function createTooltipStyle(theme: ChartTheme): TooltipComponentOption {
  return {
    confine: true,
    transitionDuration: 0,
    backgroundColor: theme.surface,
    borderColor: theme.grid,
    padding: [4, 8],
    textStyle: { color: theme.text, fontSize: 11 },
  }
}

/** A tooltip of plain lines about the item under the pointer. */
export function createItemTooltip(
  theme: ChartTheme,
  lines: (series: number, item: number) => string[],
): TooltipComponentOption {
  return {
    ...createTooltipStyle(theme),
    trigger: 'item',
    formatter: (params) => {
      const [{ seriesIndex = 0, dataIndex }] = [params].flat()
      return lines(seriesIndex, dataIndex).map(format.encodeHTML).join('<br>')
    },
  }
}

/** Every series' value at the pointer. ECharts escapes the names in this one itself. */
export function createAxisTooltip(
  theme: ChartTheme,
  text: (value: number) => string,
): TooltipComponentOption {
  return { ...createTooltipStyle(theme), trigger: 'axis', valueFormatter: (value) => text(Number(value)) }
}
