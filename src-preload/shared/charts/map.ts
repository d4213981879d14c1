import type { EChartsOption, ScatterSeriesOption } from 'echarts'
import { createBaseChart, createItemTooltip, createValueAxis } from './base.ts'
import type { ChartTheme } from './theme.ts'

export interface MapPoint {
  frame: number
  /** Both from 0 to 1. */
  x: number
  y: number
}

export interface MapGroup {
  name: string
  color: string
  /** Drawn as triangles. */
  rejected?: boolean
  /** Drawn faintly, as the background to a selection. */
  faint?: boolean
  points: MapPoint[]
}

export interface MapData {
  /** Groups of one name share a legend entry. */
  groups: MapGroup[]
  legend?: boolean
}

/** Series n is group n, with an item for each of its points. */
export function createEmbeddingChart({ groups, legend = true }: MapData, theme: ChartTheme): EChartsOption {
  const createAxis = (number: number) => ({
    ...createValueAxis(theme, `Map axis ${number} (no unit)`),
    min: -0.02,
    max: 1.02,
    nameGap: 6,
    axisLabel: { show: false },
    splitLine: { show: false },
  })
  const scatterSeries = groups.map(({ name, color, rejected, faint, points }): ScatterSeriesOption => ({
    type: 'scatter',
    name,
    color,
    data: points.map(({ x, y }) => [x, y]),
    symbol: rejected ? 'triangle' : 'circle',
    symbolSize: rejected ? 6 : 4,
    itemStyle: { opacity: faint ? 0.16 : 0.85 },
    // Drawn as one shape, which keeps a slider over thousands of points smooth.
    large: true,
    largeThreshold: 1,
    progressive: 0,
    z: faint ? 1 : 2,
  }))
  const base = createBaseChart(theme, legend ? [...new Set(groups.map((group) => group.name))] : undefined)
  return {
    ...base,
    legend: { ...base.legend, icon: 'circle', itemWidth: 8, itemStyle: { opacity: 1 } },
    xAxis: createAxis(1),
    yAxis: createAxis(2),
    tooltip: createItemTooltip(theme, (series, item) => [
      groups[series].name,
      `Frame ${groups[series].points[item].frame}`,
    ]),
    series: scatterSeries,
  }
}
