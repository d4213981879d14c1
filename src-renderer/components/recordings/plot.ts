import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { getBoxEnd } from '../../../src-preload/shared/tuning.ts'
import type { TileImage } from './useTiles.ts'
import { clamp, getBoxBandwidth, type TimeFrequencyPoint } from './viewport.ts'

export interface Rectangle {
  left: number
  top: number
  right: number
  bottom: number
}

/** A view laid over a rectangle of a canvas: time runs right and frequency up. */
export class Plot {
  readonly width: number
  readonly height: number
  readonly view: Box
  readonly area: Rectangle

  constructor(view: Box, area: Rectangle) {
    this.view = view
    this.area = area
    this.width = area.right - area.left
    this.height = area.bottom - area.top
  }

  x = (sample: number) =>
    this.area.left + ((sample - this.view.sampleStart) / this.view.sampleCount) * this.width
  y = (cycles: number) =>
    this.area.top + ((this.view.upper - cycles) / getBoxBandwidth(this.view)) * this.height

  pixelToPoint(x: number, y: number): TimeFrequencyPoint {
    return {
      sample: this.view.sampleStart + ((x - this.area.left) / this.width) * this.view.sampleCount,
      cycles: this.view.upper - ((y - this.area.top) / this.height) * getBoxBandwidth(this.view),
    }
  }

  containsPixel = (x: number, y: number) =>
    x >= this.area.left && x <= this.area.right && y >= this.area.top && y <= this.area.bottom

  /** At least `minSizePx` wide and high, and never far outside the plot, where dashes would cost time. */
  boxToRectangle(box: Box, minSizePx = 0): Rectangle {
    const { area } = this
    const span = (from: number, to: number, low: number, high: number) => {
      const padding = Math.max(0, minSizePx - (to - from)) / 2
      return [from - padding, to + padding].map((edge) => clamp(edge, low - 20, high + 20))
    }
    const [left, right] = span(this.x(box.sampleStart), this.x(getBoxEnd(box)), area.left, area.right)
    const [top, bottom] = span(this.y(box.upper), this.y(box.lower), area.top, area.bottom)
    return { left, top, right, bottom }
  }

  /** Draws only the pixels in view, since a deep zoom would scale the image beyond the canvas size limit. */
  drawTileImage(context: CanvasRenderingContext2D, picture: TileImage): void {
    const { image } = picture
    const imagePlot = new Plot(picture, { left: 0, top: 0, right: image.width, bottom: image.height })
    const [left, top] = [imagePlot.x(this.view.sampleStart), imagePlot.y(this.view.upper)]
    const [width, height] = [imagePlot.x(getBoxEnd(this.view)) - left, imagePlot.y(this.view.lower) - top]
    context.drawImage(image, left, top, width, height, this.area.left, this.area.top, this.width, this.height)
  }
}

export const toRectArguments = ({ left, top, right, bottom }: Rectangle) =>
  [left, top, right - left, bottom - top] as const

/** Round values from `low` to `high`, about `count` of them. */
export function computeAxisTicks(low: number, high: number, count: number, minStep = 0) {
  const rawStep = Math.max((high - low) / Math.max(count, 1), minStep)
  const power = 10 ** Math.floor(Math.log10(rawStep))
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rawStep) ?? 10)
  const first = Math.ceil(low / step)
  return {
    step,
    values: Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step),
  }
}
