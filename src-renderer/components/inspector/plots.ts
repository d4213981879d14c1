// The inspector's small plots, as data: what each shows, and on which axes.
import { EYE_POINTS } from '../../../src-preload/contract/types/demodulation.ts'
import type { InspectedBurst, InspectedSegment } from '../../../src-preload/contract/types/inspector.ts'
import { getWidthUnit } from '../../../src-preload/shared/demodulationText.ts'
import { selectFrequencyUnit } from '../../../src-preload/shared/tuning.ts'

interface Axis {
  name: string
  min: number
  max: number
}

export interface SmallPlotData {
  title: string
  x: Axis
  y: Axis
  style: 'line' | 'points' | 'bars'
  opacity: number
  isSquare?: boolean
  /** `colourIndex` picks one of the theme's two component colours. */
  series: { name?: string; colourIndex: number; points: [number, number][] }[]
}

const HISTOGRAM_BINS = 80
const MAX_CONSTELLATION_POINTS = 4000
const SPECTRUM_RANGE_DB = 70

function getFrequencyAxis({ tuning, box, centre }: InspectedBurst) {
  const rate = tuning.sampleRate ?? 1
  const { name, size } = selectFrequencyUnit(tuning, (box.upper - box.lower) * rate)
  return { name, convert: (cycles: number) => ((cycles - centre) * rate) / size }
}

function createSpectrumPlot(burst: InspectedBurst): SmallPlotData {
  const { lower, upper, db } = burst.spectrum
  const { name, convert } = getFrequencyAxis(burst)
  const points = Array.from(db, (level, bin): [number, number] => [
    convert(lower + ((upper - lower) * bin) / db.length),
    level,
  ])
  return {
    title: 'Spectrum',
    x: { name, min: convert(lower), max: convert(upper) },
    y: { name: 'dB', min: Math.max(-SPECTRUM_RANGE_DB, Math.min(...db)) - 2, max: 3 },
    style: 'line',
    opacity: 1,
    series: [{ colourIndex: 0, points }],
  }
}

function createEyePlot(burst: InspectedBurst, { eye, slicer }: InspectedSegment): SmallPlotData[] {
  if (!eye?.length) return []
  const { name, convert } =
    slicer?.trace === 'frequency'
      ? getFrequencyAxis(burst)
      : { name: slicer ? 'full scale' : 'I', convert: Number }
  const ascending = eye.toSorted()
  const [low, high] = [0.005, 0.995].map((fraction) => convert(ascending[Math.floor(fraction * eye.length)]))
  const series = Array.from({ length: eye.length / EYE_POINTS }, (_, sweep) => ({
    colourIndex: 0,
    points: Array.from({ length: EYE_POINTS }, (_, index): [number, number] => [
      (2 * index) / (EYE_POINTS - 1) - 1,
      convert(eye[sweep * EYE_POINTS + index]),
    ]),
  }))
  const padding = 0.12 * (high - low) || 1
  return [
    {
      title: 'Eye diagram',
      x: { name: 'symbols', min: -1, max: 1 },
      y: { name, min: low - padding, max: high + padding },
      style: 'line',
      opacity: 0.25,
      series,
    },
  ]
}

function createConstellationPlot({ constellation }: InspectedSegment): SmallPlotData[] {
  if (!constellation) return []
  const length = Math.min(MAX_CONSTELLATION_POINTS, constellation.length / 2)
  const points = Array.from({ length }, (_, index): [number, number] => [
    constellation[2 * index],
    constellation[2 * index + 1],
  ])
  const [x, y] = ['I', 'Q'].map((name) => ({ name, min: -1.7, max: 1.7 }))
  return [
    {
      title: 'Constellation',
      x,
      y,
      style: 'points',
      opacity: 0.5,
      isSquare: true,
      series: [{ colourIndex: 0, points }],
    },
  ]
}

/** Pulses point up and gaps down. The axis ends after the common widths, so that pauses do not squeeze them. */
function createWidthPlot({ tuning }: InspectedBurst, { pulseAnalysis }: InspectedSegment): SmallPlotData[] {
  if (!pulseAnalysis) return []
  const { name, perSample } = getWidthUnit(tuning)
  const { pulseWidths, gapWidths } = pulseAnalysis
  const binWidth =
    (1.3 *
      Math.max(
        ...[pulseWidths, gapWidths].map((widths) => widths.toSorted()[Math.floor(0.93 * widths.length)]),
      )) /
    HISTOGRAM_BINS
  const histograms = [pulseWidths, gapWidths].map((widths) => {
    const counts = new Uint32Array(HISTOGRAM_BINS)
    for (const width of widths) if (width < HISTOGRAM_BINS * binWidth) counts[Math.floor(width / binWidth)]++
    return counts
  })
  const limit = 1.1 * Math.max(...histograms.flatMap((counts) => [...counts]))
  const series = histograms.map((counts, index) => ({
    name: ['pulses', 'gaps'][index],
    colourIndex: index,
    points: Array.from(counts, (count, bin): [number, number] => [
      (bin + 0.5) * binWidth * perSample,
      index ? -count : count,
    ]),
  }))
  return [
    {
      title: 'Pulse widths',
      x: { name, min: 0, max: HISTOGRAM_BINS * binWidth * perSample },
      y: { name: 'count', min: -limit, max: limit },
      style: 'bars',
      opacity: 1,
      series,
    },
  ]
}

/** Only the plots that apply to the burst's modulation. */
export const listSmallPlots = (burst: InspectedBurst, result?: InspectedSegment): SmallPlotData[] => [
  ...(result
    ? [createWidthPlot(burst, result), createConstellationPlot(result), createEyePlot(burst, result)].flat()
    : []),
  createSpectrumPlot(burst),
]
