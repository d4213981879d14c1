import { init } from 'echarts'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import * as charts from '../../src-preload/shared/charts/index.ts'
import {
  computeFrameEnvelope,
  computeFrameFrequency,
  computeFramePeriodogram,
} from '../../src-preload/shared/charts/measurements.ts'

const theme = charts.createChartTheme('light')

function renderSvg(option) {
  const chart = init(null, null, { renderer: 'svg', ssr: true, width: 900, height: 500 })
  chart.setOption(option)
  const svg = chart.renderToSVGString()
  chart.dispose()
  return svg
}

function generateTone(frequency: number, amplitude: number, length: number) {
  const phases = Array.from({ length }, (_, index) => 2 * Math.PI * frequency * index + 1)
  return [...phases.map(Math.cos), ...phases.map(Math.sin)].map((value) => amplitude * value)
}

test('a tone measures as its own frequency and amplitude, at any frame length', async () => {
  const frequencies = fc.double({ min: -0.45, max: 0.45, noNaN: true })
  await fc.assert(
    fc.property(frequencies, fc.integer({ min: 64, max: 1024 }), (frequency, length) => {
      const frame = generateTone(frequency, 0.003, length)
      const [peak] = computeFramePeriodogram(frame).find(([, level]) => level === 0) ?? [NaN]
      expect(Math.abs(peak - frequency)).toBeLessThan(0.5 / length)
      expect(computeFrameFrequency(frame).every((step) => Math.abs(step - frequency) < 1e-9)).toBe(true)
      expect(computeFrameEnvelope(frame).every((value) => Math.abs(value - 0.003) < 1e-12)).toBe(true)
    }),
    { seed: 1, numRuns: 40 },
  )
})

test.each([0, NaN, Infinity])('a frame full of %s still gets its axes', (value) => {
  const frame = new Float32Array(256).fill(value)
  const {
    createWaveformChart,
    createConstellationChart,
    createSpectrumChart,
    createEnvelopeChart,
    createFrequencyChart,
  } = charts
  for (const chart of [
    createWaveformChart,
    createConstellationChart,
    createSpectrumChart,
    createEnvelopeChart,
    createFrequencyChart,
  ]) {
    expect(renderSvg(chart(frame, theme))).toMatch(/\((linear|samples|dB re peak)\)/)
  }
})

describe.each(['<b>x</b>', '{a|b}', '{c}', '__proto__', 'constructor'])('the name %s', (name) => {
  const escaped = name.replaceAll('<', '&lt;').replaceAll('>', '&gt;')
  const rate = { hits: 1, frames: 2 }
  const point = { fpr: 0.1, tpr: 0.9, ccr: 0.8 }
  const options = {
    confusion: charts.createConfusionChart({ known: [name], unknown: [], counts: [[3, 1]] }, theme),
    roc: charts.createRocChart([{ name, point, curves: { fpr: [0, 1], tpr: [0, 1], ccr: [0, 1] } }], theme),
    snr: charts.createSnrChart({ measure: 'Right', runs: [{ name, rates: [{ ...rate, snr: 2 }] }] }, theme),
    classes: charts.createClassChart(
      { measure: 'Right', runs: [{ name, rates: [{ ...rate, className: name }] }] },
      theme,
    ),
    map: charts.createEmbeddingChart(
      { groups: [{ name, color: 'red', points: [{ frame: 1, x: 0, y: 0 }] }] },
      theme,
    ),
  }

  test.each(Object.entries(options))('stays text in the %s chart and its tooltip', (_, option: any) => {
    expect(renderSvg(option)).toContain(`>${escaped}</text>`)
    expect(option.tooltip.formatter({ seriesIndex: 0, dataIndex: 0 })).toContain(escaped)
  })
})

test('a confusion matrix shows row percentages, and colours errors differently from correct predictions', () => {
  const counts = [
    [30, 0, 10],
    [0, 5, 0],
    [1, 0, 4],
  ]
  const svg = renderSvg(charts.createConfusionChart({ known: ['A', 'B'], unknown: ['U'], counts }, theme))
  expect([...svg.matchAll(/>(\d+)<\/text>/g)].map((match) => match[1])).toEqual([
    '75',
    '25',
    '100',
    '20',
    '80',
  ])
  expect(svg.match(/fill="rgb\(0,114,178\)"/g)).toHaveLength(3)
  expect(svg.match(/fill="rgb\(213,94,0\)"/g)).toHaveLength(2)
})

test('a score distribution names its threshold', () => {
  const data = { scoreName: 'Score', low: 0, high: 1, known: [1, 9], unknown: [4, 0], threshold: 0.05 }
  expect(renderSvg(charts.createScoreChart(data, theme))).toContain('Threshold 0.05')
})

test('the first sixteen classes of a workspace have a colour each, which later classes do not change', () => {
  const names = Array.from({ length: 16 }, (_, index) => `class ${index}`)
  const colors = names.map(charts.createChartTheme('dark', names).classColor)
  expect(new Set(colors).size).toBe(16)
  expect(names.map(charts.createChartTheme('dark', [...names, 'new']).classColor)).toEqual(colors)
})
