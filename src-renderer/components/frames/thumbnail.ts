import { useLocalStorage } from '@vueuse/core'
import type { Frame } from '../../../src-preload/contract/types/charts.ts'
import {
  computeFrameEnvelope,
  getFrameExcerpt,
  computeFrameFrequency,
  getPeakMagnitude,
  getIqSamples,
  computeFramePeriodogram,
  type Point,
} from '../../../src-preload/shared/charts/measurements.ts'
import type { ChartTheme } from '../../../src-preload/shared/charts/theme.ts'

export const THUMBNAIL_VIEWS = {
  constellation: 'Constellation',
  waveform: 'Waveform',
  spectrum: 'Spectrum',
  envelope: 'Envelope',
  frequency: 'Frequency',
}
export type ThumbnailView = keyof typeof THUMBNAIL_VIEWS

/** One choice for every thumbnail in the window. */
export const thumbnailView = useLocalStorage<ThumbnailView>('thumbnail', 'constellation')

export function cycleThumbnailView(): void {
  const views = Object.keys(THUMBNAIL_VIEWS) as ThumbnailView[]
  thumbnailView.value = views[(views.indexOf(thumbnailView.value) + 1) % views.length]
}

const SPECTRUM_SPAN_DB = 60
const FREQUENCY_SPAN = 0.25

const toNormalizedPoints = (values: number[]) =>
  values.map((value, index): Point => [(2 * index) / (values.length - 1) - 1, value])

/** Lines within the square from −1 to 1. */
function computePolylines(frame: Frame, view: ThumbnailView): Point[][] {
  const peak = getPeakMagnitude(frame)
  const scaled = getIqSamples(frame).map(([i, q]): Point => [i / peak, q / peak])
  switch (view) {
    case 'constellation':
      return [scaled]
    case 'waveform':
      return [0, 1].map((part) => toNormalizedPoints(scaled.map((sample) => sample[part])))
    case 'spectrum':
      return [
        toNormalizedPoints(
          computeFramePeriodogram(frame).map(([, level]) => Math.max(1 + (2 * level) / SPECTRUM_SPAN_DB, -1)),
        ),
      ]
    case 'envelope':
      return [toNormalizedPoints(computeFrameEnvelope(frame).map((value) => (2 * value) / peak - 1))]
    case 'frequency':
      return [toNormalizedPoints(computeFrameFrequency(frame).map((step) => step / FREQUENCY_SPAN))]
  }
}

/** Without axes and without ECharts, so that a screenful draws within a keystroke. */
export function drawThumbnail(
  canvas: HTMLCanvasElement,
  frame: Frame,
  view: ThumbnailView,
  theme: ChartTheme,
) {
  const context = canvas.getContext('2d')
  if (!context) return
  const { width, height } = canvas
  const isConstellation = view === 'constellation'
  const halfWidth = (isConstellation ? Math.min(width, height) : width) / 2 - 2
  const dot = 1.5 * devicePixelRatio
  context.clearRect(0, 0, width, height)
  context.lineWidth = devicePixelRatio
  computePolylines(getFrameExcerpt(frame), view).forEach((line, part) => {
    const points = line.map(([x, y]) => [width / 2 + x * halfWidth, height / 2 - y * (height / 2 - 2)])
    context.strokeStyle = context.fillStyle = theme.components[part]
    context.globalAlpha = isConstellation ? 0.3 : 1
    context.beginPath()
    for (const [x, y] of points) context.lineTo(x, y)
    context.stroke()
    context.globalAlpha = 0.9
    if (isConstellation) for (const [x, y] of points) context.fillRect(x - dot / 2, y - dot / 2, dot, dot)
  })
}
