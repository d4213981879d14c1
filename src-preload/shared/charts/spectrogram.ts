import type { CustomSeriesRenderItem, EChartsOption } from 'echarts'
import type { Span, SpectrogramFigure } from '../../contract/types/charts.ts'
import { createBaseChart, createValueAxis } from './base.ts'
import type { ChartTheme } from './theme.ts'
import { BOX_STYLES } from './waterfall.ts'

/** With more boxes, captions would hide the picture. */
const MAX_CAPTIONS = 60

export function createSpectrogramChart(
  { image, time, frequency, boxes }: SpectrogramFigure,
  theme: ChartTheme,
): EChartsOption {
  const axis = ({ name, span: [min, max] }: typeof time) => {
    const baseAxis = createValueAxis(theme, name, (value) => String(Number(value.toPrecision(10))))
    const axisLabel = { ...baseAxis.axisLabel, showMinLabel: min === 0, showMaxLabel: false }
    return { ...baseAxis, min, max, axisLabel, splitLine: { show: false } }
  }
  const renderItem: CustomSeriesRenderItem = (_, api) => {
    const toRectangle = ([start, end]: Span, [lower, upper]: Span) => {
      const [[x, y], [right, bottom]] = [api.coord([start, upper]), api.coord([end, lower])]
      return { x, y, width: Math.max(1, right - x), height: Math.max(1, bottom - y) }
    }
    const plotArea = toRectangle(time.span, frequency.span)
    const placed = boxes.map((box) => ({
      ...box,
      ...BOX_STYLES[box.state],
      shape: toRectangle(box.time, box.frequency),
    }))
    const outlines = placed.map(({ shape, colour, dashes }) => ({
      type: 'rect' as const,
      shape,
      style: { fill: 'none', stroke: colour, lineWidth: 1, lineDash: dashes },
    }))
    const captions = (placed.length > MAX_CAPTIONS ? [] : placed).map(
      ({ shape: { x, y }, colour, caption }) => ({
        type: 'text' as const,
        style: {
          text: caption,
          x: x + 1,
          y: Math.max(plotArea.y + 1, y - 11),
          fill: colour,
          font: `600 9px ${theme.font}`,
        },
      }),
    )
    return {
      type: 'group',
      children: [{ type: 'image', style: { image, ...plotArea } }, ...outlines, ...captions],
    }
  }
  return {
    ...createBaseChart(theme),
    xAxis: axis(time),
    yAxis: axis(frequency),
    series: {
      type: 'custom',
      renderItem,
      silent: true,
      clip: true,
      data: [[time.span[0], frequency.span[0]]],
    },
  }
}
