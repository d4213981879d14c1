import type { EChartsOption } from 'echarts'
import { color } from 'echarts/core'
import type { ConfusionData } from '../../contract/types/charts.ts'
import {
  createBaseChart,
  createCategoryAxis,
  formatChartCount,
  createItemTooltip,
  formatPercentWithUnit,
} from './base.ts'
import type { ChartTheme } from './theme.ts'

/** In pixels, for the longest name as a category axis shows it. */
const estimateLabelWidth = (names: string[]) =>
  12 + Math.min(84, 6.5 * Math.max(...names.map((name) => name.length)))

/** Correct predictions have one hue and errors another. An item's value is [column, row, frames]. */
export function createConfusionChart(data: ConfusionData, theme: ChartTheme): EChartsOption {
  const { known, unknown, counts, showCounts, selected } = data
  const rows = [...known, ...unknown.map((name) => `${name} (?)`)]
  const columns = [...known, 'Rejected']
  const cells = counts.flatMap((line, row) => {
    const total = line.reduce((sum, frames) => sum + frames, 0)
    return line
      .map((frames, column) => ({ row, column, frames, total, share: frames / total }))
      .filter(({ frames }) => frames > 0)
  })
  // Selected cells are drawn last, so that no neighbour covers their outline.
  const isSelected = ({ row, column }: (typeof cells)[number]) => Boolean(selected?.[row][column])
  cells.sort((a, b) => Number(isSelected(a)) - Number(isSelected(b)))
  const formatCellLabel = ({ frames, share }: (typeof cells)[number]) => {
    if (showCounts) return formatChartCount(frames)
    return share < 0.005 ? '·' : (100 * share).toFixed(0)
  }
  const items = cells.map((cell) => {
    const { row, column, frames, share } = cell
    const hue = column === Math.min(row, known.length) ? theme.known : theme.unknown
    return {
      value: [column, row, frames],
      itemStyle: {
        color: color.modifyAlpha(hue, 0.08 + 0.92 * share ** 0.7),
        borderColor: isSelected(cell) ? theme.text : theme.surface,
        borderWidth: isSelected(cell) ? 1.5 : 1,
      },
      label: { color: share > 0.6 ? theme.surface : theme.text },
    }
  })
  const rowLabelWidth = estimateLabelWidth(rows)
  const columnLabelHeight = 0.85 * estimateLabelWidth(columns)
  const createAxis = (name: string, names: string[], nameGap: number, rotate = 0) => ({
    ...createCategoryAxis(theme, name, names, rotate),
    ...{ nameGap, nameMoveOverlap: false },
    splitLine: { show: true, lineStyle: { color: theme.surface } },
  })
  return {
    ...createBaseChart(theme),
    // Precomputed margins avoid a second ECharts layout pass on every slider update.
    grid: {
      left: rowLabelWidth + 20,
      right: 12,
      top: 10,
      bottom: columnLabelHeight + 20,
      outerBoundsMode: 'none',
      show: true,
      borderWidth: 0,
      backgroundColor: color.modifyAlpha(theme.grid, 0.3),
    },
    xAxis: createAxis(
      showCounts ? 'Verdict (frames)' : 'Verdict (% of the row)',
      columns,
      columnLabelHeight,
      45,
    ),
    yAxis: {
      ...createAxis(unknown.length ? 'True class (? unknown)' : 'True class', rows, rowLabelWidth),
      inverse: true,
    },
    // A heatmap requires a visualMap. This one is a no-op, so each cell keeps its own colour.
    visualMap: { show: false, inRange: { opacity: 1 }, outOfRange: { opacity: 1 } },
    tooltip: createItemTooltip(theme, (_, item) => {
      const { row, column, frames, total, share } = cells[item]
      const selectedCount = selected?.[row][column]
      return [
        `${rows[row]} → ${columns[column]}`,
        `${formatChartCount(frames)} of ${formatChartCount(total)} (${formatPercentWithUnit(share)})`,
        ...(selectedCount ? [`${formatChartCount(selectedCount)} selected`] : []),
      ]
    }),
    series: {
      type: 'heatmap',
      data: items,
      progressive: 0,
      label: {
        show: columns.length <= 26,
        fontSize: 10,
        formatter: (item) => formatCellLabel(cells[item.dataIndex]),
      },
      emphasis: { itemStyle: { borderColor: theme.text, borderWidth: 1.5 } },
    },
  }
}
