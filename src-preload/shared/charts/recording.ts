import type { EChartsOption } from 'echarts'
import { createAxisTooltip, createBaseChart, createValueAxis } from './base.ts'
import type { ChartTheme } from './theme.ts'

interface Span {
  name: string
  min: number
  max: number
}

const formatTick = (value: number) => String(Number(value.toPrecision(7)))

function createLevelChart(
  levels: number[],
  { name, min, max }: Span,
  level: string,
  theme: ChartTheme,
): EChartsOption {
  const axis = createValueAxis(theme, name, formatTick)
  return {
    ...createBaseChart(theme),
    xAxis: {
      ...axis,
      min,
      max,
      axisLabel: { ...axis.axisLabel, showMinLabel: min === 0, showMaxLabel: false },
    },
    yAxis: { ...createValueAxis(theme, level), scale: true, splitNumber: 3 },
    tooltip: createAxisTooltip(theme, (value) => `${value.toFixed(1)} dB`),
    series: {
      type: 'line',
      data: levels.map((value, index) => [min + ((max - min) * index) / levels.length, value]),
      color: theme.accent,
      showSymbol: levels.length < 8,
      lineStyle: { width: 1.25 },
      emphasis: { disabled: true },
    },
  }
}

export function createPowerOverTimeChart(
  powerDb: number[],
  samples: number,
  rate: number | null,
  theme: ChartTheme,
) {
  const [unit, max] = !rate
    ? ['samples', samples]
    : samples < rate
      ? ['ms', (1e3 * samples) / rate]
      : ['s', samples / rate]
  return createLevelChart(powerDb, { name: `Time (${unit})`, min: 0, max }, 'Power (dBFS)', theme)
}

/** At radio frequency where the rate and the centre are both known. */
export function createMeanSpectrumChart(
  spectrumDb: number[],
  rate: number | null,
  center: number | null,
  theme: ChartTheme,
) {
  const middle = rate ? (center ?? 0) : 0
  const half = (rate ?? 1) / 2
  const [unit, scale] = !rate ? ['cycles/sample', 1] : middle + half >= 1e6 ? ['MHz', 1e6] : ['kHz', 1e3]
  const name = `${middle || !rate ? 'Frequency' : 'Offset from the centre'} (${unit})`
  return createLevelChart(
    spectrumDb,
    { name, min: (middle - half) / scale, max: (middle + half) / scale },
    'Power (dBFS/bin)',
    theme,
  )
}
