import type { EChartsOption, LineSeriesOption } from 'echarts'
import type { Frame } from '../../contract/types/charts.ts'
import { createAxisTooltip, createBaseChart, createValueAxis } from './base.ts'
import {
  computeFrameEnvelope,
  computeFrameFrequency,
  getPeakMagnitude,
  getIqSamples,
  SPECTRUM_FLOOR_DB,
  computeFramePeriodogram,
  type Point,
} from './measurements.ts'
import type { ChartTheme } from './theme.ts'

const formatNumber = (value: number) => String(Number(value.toPrecision(2)))
const formatPrecise = (value: number) => value.toPrecision(4)
const toTimeSeries = (values: number[]) => values.map((value, index): Point => [index, value])

interface Axis {
  name: string
  min: number
  max: number
  /** The number of grid intervals. */
  parts: number
}

const createSymmetricAxis = (name: string, limit: number, parts = 2): Axis => ({
  name,
  min: -limit,
  max: limit,
  parts,
})
const createTimeAxis = (frame: Frame): Axis => ({
  name: 'Time (samples)',
  min: 0,
  max: frame.length / 2,
  parts: 4,
})

/** The margins are fixed, so that stacked plots line up, and the y axis is named above, so that they can be low. */
function createSignalPlot(x: Axis, y: Axis, series: LineSeriesOption[], theme: ChartTheme): EChartsOption {
  const axis = ({ name, min, max, parts }: Axis, label: (value: number) => string) => ({
    ...createValueAxis(theme, name, label),
    ...{ min, max, interval: (max - min) / parts, nameMoveOverlap: false },
  })
  const base = createBaseChart(theme, series.length > 1 ? series.map(({ name }) => String(name)) : undefined)
  return {
    ...base,
    grid: { left: 40, right: 12, top: 23, bottom: 33, outerBoundsMode: 'none' },
    legend: {
      ...base.legend,
      type: 'plain',
      right: 8,
      padding: 2,
      icon: 'rect',
      itemWidth: 10,
      itemHeight: 2,
      itemGap: 6,
    },
    xAxis: {
      ...axis(x, (value) => (Number.isInteger(value) ? String(value) : formatNumber(value))),
      nameGap: 20,
    },
    yAxis: {
      ...axis(y, formatNumber),
      nameLocation: 'end',
      nameGap: 9,
      nameTextStyle: { color: theme.text, fontSize: 11, align: 'left', padding: [0, 0, 0, -38] },
    },
    tooltip: createAxisTooltip(theme, formatPrecise),
    series,
  }
}

function createLineSeries(name: string, data: Point[], color: string, opacity = 1): LineSeriesOption {
  return {
    type: 'line',
    name,
    data,
    color,
    symbol: 'none',
    itemStyle: { opacity },
    lineStyle: { width: 1.25, opacity },
    emphasis: { disabled: true },
  }
}

function createIqSeries(frame: Frame, theme: ChartTheme, suffix = '', opacity = 1) {
  return ['I', 'Q'].map((name, part) => {
    const values = getIqSamples(frame).map((sample) => sample[part])
    return createLineSeries(name + suffix, toTimeSeries(values), theme.components[part], opacity)
  })
}

export function createWaveformChart(frame: Frame, theme: ChartTheme): EChartsOption {
  return createSignalPlot(
    createTimeAxis(frame),
    createSymmetricAxis('Waveform (linear)', getPeakMagnitude(frame)),
    createIqSeries(frame, theme),
    theme,
  )
}

/** The denoised frame drawn over the original. */
export function createDenoisedChart(
  frames: { original: Frame; restored: Frame },
  theme: ChartTheme,
): EChartsOption {
  const { original, restored } = frames
  const axis = createSymmetricAxis(
    'Denoising (linear)',
    Math.max(getPeakMagnitude(original), getPeakMagnitude(restored)),
  )
  const series = [...createIqSeries(original, theme, '', 0.35), ...createIqSeries(restored, theme, ' after')]
  return createSignalPlot(createTimeAxis(original), axis, series, theme)
}

export function createEnvelopeChart(frame: Frame, theme: ChartTheme): EChartsOption {
  const axis = { name: 'Envelope (linear)', min: 0, max: getPeakMagnitude(frame), parts: 2 }
  return createSignalPlot(
    createTimeAxis(frame),
    axis,
    [createLineSeries('Envelope', toTimeSeries(computeFrameEnvelope(frame)), theme.accent)],
    theme,
  )
}

export function createFrequencyChart(frame: Frame, theme: ChartTheme): EChartsOption {
  const steps = computeFrameFrequency(frame)
  const maxFrequency = Math.max(0, ...steps.map(Math.abs).filter(Number.isFinite))
  const limit = [0.01, 0.02, 0.05, 0.1, 0.2].find((candidate) => candidate >= maxFrequency) ?? 0.5
  const axis = createSymmetricAxis('Instantaneous frequency (cycles/sample)', limit)
  return createSignalPlot(
    createTimeAxis(frame),
    axis,
    [createLineSeries('Frequency', toTimeSeries(steps), theme.accent)],
    theme,
  )
}

export function createSpectrumChart(frame: Frame, theme: ChartTheme): EChartsOption {
  const axis = { name: 'Spectrum (dB re peak)', min: SPECTRUM_FLOOR_DB, max: 0, parts: 2 }
  const series = [createLineSeries('Power', computeFramePeriodogram(frame), theme.accent)]
  return createSignalPlot(createSymmetricAxis('Frequency (cycles/sample)', 0.5, 4), axis, series, theme)
}

/** Samples are joined by their trajectory; recovered symbols (`isSymbols`) are not. Needs a roughly square container. */
export function createConstellationChart(frame: Frame, theme: ChartTheme, isSymbols = false): EChartsOption {
  const limit = getPeakMagnitude(frame)
  const samples = getIqSamples(frame)
  return {
    ...createSignalPlot(
      createSymmetricAxis('I (linear)', limit),
      createSymmetricAxis(`${isSymbols ? 'Symbols' : 'Constellation'}: Q (linear)`, limit),
      [],
      theme,
    ),
    tooltip: undefined,
    series: [
      createLineSeries('Path', isSymbols ? [] : samples, theme.accent, 0.25),
      {
        type: 'scatter',
        data: samples,
        color: theme.accent,
        symbolSize: 2.5,
        silent: true,
        large: true,
        largeThreshold: 1,
      },
    ],
  }
}
