import type { EChartsOption, ScatterSeriesOption } from 'echarts'
import type { ActivityFigure } from '../../contract/types/charts.ts'
import type { SignalActivity } from '../../contract/types/surveys.ts'
import { formatSightingTime, formatSignalFrequency } from '../signalText.ts'
import { createBaseChart, createItemTooltip, createValueAxis } from './base.ts'
import type { ChartTheme } from './theme.ts'

type Point = SignalActivity['points'][number]

const MAX_BAND_COUNT = 4
const MIN_BAND_GAP_HZ = 3e6
const MIN_HALF_SPAN_HZ = 50e3
const MIN_TIME_MARGIN_MS = 500
/** In percent of the chart's height. */
const LAYOUT = { top: 3, topWithLegend: 17, bottom: 21, gap: 4 }

interface Band {
  isRadioFrequency: boolean
  lowest: number
  highest: number
}

const createBand = (isRadioFrequency: boolean, ascending: Float64Array): Band => ({
  isRadioFrequency,
  lowest: ascending[0],
  highest: ascending[ascending.length - 1],
})

/** Frequencies far apart, and offsets from an unknown centre, get their own axes. Highest first. */
function findBands(points: Point[]): Band[] {
  const [radio, offsets] = [true, false].map((isRadio) =>
    Float64Array.from(
      points.filter(({ isRadioFrequency }) => isRadioFrequency === isRadio),
      ({ frequencyHz }) => frequencyHz,
    ).sort(),
  )
  const getGap = (index: number) => radio[index] - radio[index - 1]
  const cuts = [...radio.keys()]
    .filter((index) => getGap(index) > MIN_BAND_GAP_HZ)
    .sort((a, b) => getGap(b) - getGap(a))
    .slice(0, MAX_BAND_COUNT - 1 - Math.sign(offsets.length))
    .sort((a, b) => a - b)
  const radioBands =
    radio.length > 0 ? [0, ...cuts].map((start, index) => radio.subarray(start, cuts[index])) : []
  return [
    ...radioBands.map((band) => createBand(true, band)).reverse(),
    ...(offsets.length > 0 ? [createBand(false, offsets)] : []),
  ]
}

/** One entry for each series of the chart: a signal's points within one band. */
export function layOutActivity({ signals }: ActivityFigure) {
  const bands = findBands(signals.flatMap(({ points }) => points))
  const findBandIndex = ({ isRadioFrequency, frequencyHz }: Point) =>
    bands.findIndex((band) => band.isRadioFrequency === isRadioFrequency && frequencyHz >= band.lowest)
  const series = signals.flatMap((signal) =>
    [...Map.groupBy(signal.points, findBandIndex)].map(([bandIndex, points]) => ({
      ...signal,
      bandIndex,
      points,
    })),
  )
  return { bands, series }
}

/** By number, so that naming a group does not change its colour. */
export const getSignalColor = (theme: ChartTheme, number: number) =>
  number === 0 ? theme.muted : theme.runColor(number - 1)

function createFrequencyAxis(
  { isRadioFrequency, lowest, highest }: Band,
  isOnlyBand: boolean,
  theme: ChartTheme,
) {
  const [unit, size] = isRadioFrequency ? ['MHz', 1e6] : ['kHz', 1e3]
  const name = isOnlyBand
    ? `${isRadioFrequency ? 'Frequency' : 'Offset from the centre'} (${unit})`
    : `${isRadioFrequency ? '' : 'Δ '}${unit}`
  const axis = createValueAxis(theme, name, (hertz) => String(Number((hertz / size).toFixed(4))))
  const halfSpan = Math.max(MIN_HALF_SPAN_HZ, 0.65 * (highest - lowest))
  const axisLabel = { ...axis.axisLabel, showMinLabel: false, showMaxLabel: false }
  const centre = (lowest + highest) / 2
  return {
    ...axis,
    axisLabel,
    nameGap: 50,
    min: centre - halfSpan,
    max: centre + halfSpan,
    splitNumber: isOnlyBand ? 4 : 2,
  }
}

/** Frequency against time. New signals are diamonds, so that they differ from known ones in print too. */
export function createActivityChart(figure: ActivityFigure, theme: ChartTheme): EChartsOption {
  const { bands, series } = layOutActivity(figure)
  const times = Float64Array.from(
    figure.signals.flatMap(({ points }) => points),
    ({ time }) => time,
  ).sort()
  const [first, last] = figure.timeSpan ?? [times[0], times[times.length - 1]]
  const margin = Math.max(MIN_TIME_MARGIN_MS, 0.02 * (last - first))
  const top = figure.hasLegend ? LAYOUT.topWithLegend : LAYOUT.top
  const base = createBaseChart(theme, figure.hasLegend ? figure.signals.map(({ name }) => name) : undefined)
  const bandPitch = (100 - top - LAYOUT.bottom + LAYOUT.gap) / bands.length
  const hasSelection = figure.signals.some(({ isSelected }) => isSelected)
  return {
    ...base,
    legend: { ...base.legend, type: 'plain', itemWidth: 9, itemGap: 6 },
    grid: bands.map((_, index) => ({
      left: 68,
      right: 14,
      top: `${top + index * bandPitch}%`,
      height: `${bandPitch - LAYOUT.gap}%`,
      outerBoundsMode: 'none',
    })),
    xAxis: bands.map((_, gridIndex) => {
      const isLowest = gridIndex === bands.length - 1
      const axis = createValueAxis(
        theme,
        isLowest ? `Local time, from ${formatSightingTime(first, 'short')}` : '',
      )
      const axisLabel = { color: theme.muted, fontSize: 10, hideOverlap: true, show: isLowest }
      const splitLine = { ...axis.splitLine, show: true }
      return {
        ...axis,
        type: 'time',
        gridIndex,
        min: first - margin,
        max: last + margin,
        axisLabel,
        splitLine,
        nameGap: 20,
      }
    }),
    yAxis: bands.map((band, gridIndex) => ({
      ...createFrequencyAxis(band, bands.length === 1, theme),
      gridIndex,
    })),
    tooltip: createItemTooltip(theme, (seriesIndex, index) => {
      const { name, points } = series[seriesIndex]
      return [name, formatSignalFrequency(points[index]), formatSightingTime(points[index].time)]
    }),
    series: series.map(({ number, name, status, isSelected, bandIndex, points }): ScatterSeriesOption => ({
      type: 'scatter',
      name,
      xAxisIndex: bandIndex,
      yAxisIndex: bandIndex,
      color: getSignalColor(theme, number),
      data: points.map(({ time, frequencyHz }) => [time, frequencyHz]),
      symbol: status === 'new' ? 'diamond' : 'circle',
      symbolSize: (status === 'new' ? 10 : status === 'known' ? 7 : 4) + (isSelected ? 3 : 0),
      itemStyle: { opacity: isSelected ? 1 : hasSelection ? 0.65 : 0.85 },
      large: true,
      largeThreshold: 100,
      progressive: 0,
      z: isSelected ? 3 : 2,
    })),
  }
}
