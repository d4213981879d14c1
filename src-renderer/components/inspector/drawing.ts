import type { Tuning } from '../../../src-preload/contract/bursts.ts'
import type { Packet, Slicer } from '../../../src-preload/contract/types/demodulation.ts'
import type { Traces } from '../../../src-preload/contract/types/inspector.ts'
import type { ChartTheme } from '../../../src-preload/shared/charts/theme.ts'
import { formatToResolution, getBoxEnd, selectTimeUnit } from '../../../src-preload/shared/tuning.ts'
import { computeAxisTicks, toRectArguments, type Plot } from '../recordings/plot.ts'
import type { Lane } from './lanes.ts'

type Context = CanvasRenderingContext2D

/** In pixels for each symbol or bit: with less, boundaries or digits would be a blur. */
const [MIN_BOUNDARY_PX, MIN_DIGIT_PX] = [8, 7]

/** Draws the frame and the axis, then `drawContent` clipped to the lane, then the title. */
export function drawLane(
  context: Context,
  { title, plot, origin, scale }: Lane,
  theme: ChartTheme,
  drawContent: () => void,
): void {
  const { area, view } = plot
  context.font = `10px ${theme.font}`
  context.fillStyle = theme.muted
  context.textAlign = 'right'
  const ticks = computeAxisTicks(
    (view.lower - origin) * scale,
    (view.upper - origin) * scale,
    plot.height / 18,
  )
  for (const value of title ? ticks.values : []) {
    const y = Math.round(plot.y(origin + value / scale))
    context.fillRect(area.left - 4, y, 4, 1)
    context.fillText(
      formatToResolution(value, ticks.step),
      area.left - 7,
      Math.max(area.top + 7, Math.min(area.bottom, y + 3)),
    )
  }
  context.strokeStyle = theme.grid
  context.strokeRect(area.left - 0.5, area.top - 0.5, plot.width + 1, plot.height + 1)
  context.save()
  context.beginPath()
  context.rect(...toRectArguments(area))
  context.clip()
  drawContent()
  context.restore()
  if (title) drawCaption(context, title, area.left + 2, area.top + 2, theme)
}

export function drawCaption(context: Context, text: string, x: number, y: number, theme: ChartTheme): void {
  context.font = `10px ${theme.font}`
  context.textAlign = 'left'
  context.fillStyle = `${theme.surface}d8`
  context.fillRect(x, y, context.measureText(text).width + 8, 14)
  context.fillStyle = theme.text
  context.fillText(text, x + 4, y + 10.5)
}

export function drawTimeAxis(context: Context, plot: Plot, tuning: Tuning, theme: ChartTheme): void {
  const unit = selectTimeUnit(tuning, getBoxEnd(plot.view))
  const unitSamples = unit.size * (tuning.sampleRate ?? 1)
  const ticks = computeAxisTicks(
    plot.view.sampleStart / unitSamples,
    getBoxEnd(plot.view) / unitSamples,
    plot.width / 110,
    1 / unitSamples,
  )
  context.font = `10px ${theme.font}`
  context.fillStyle = theme.muted
  context.textAlign = 'center'
  for (const value of ticks.values) {
    const x = Math.round(plot.x(value * unitSamples))
    context.fillRect(x, plot.area.bottom, 1, 4)
    if (x < plot.area.right - 24)
      context.fillText(`${formatToResolution(value, ticks.step)} ${unit.name}`, x, plot.area.bottom + 15)
  }
}

/** A line through the values; where each point holds many samples, a band from their minimum to their maximum. */
export function drawTrace(
  context: Context,
  plot: Plot,
  { start, step }: Traces,
  values: Float32Array,
  colour: string,
): void {
  const pointWidth = (step * plot.width) / plot.view.sampleCount
  context.strokeStyle = context.fillStyle = colour
  context.beginPath()
  let [previousTop, previousBottom] = [NaN, NaN]
  for (let point = 0; 2 * point < values.length; point++) {
    const [x, top, bottom] = [
      plot.x(start + point * step),
      plot.y(values[2 * point + 1]),
      plot.y(values[2 * point]),
    ]
    if (top === bottom && pointWidth > 1.5) context[Number.isNaN(previousTop) ? 'moveTo' : 'lineTo'](x, top)
    else if (!Number.isNaN(top)) {
      // Each bar reaches the previous one, so that a steep edge has no hole.
      const [from, to] = [
        previousBottom < top ? previousBottom : top,
        previousTop > bottom ? previousTop : bottom,
      ]
      context.fillRect(x - pointWidth / 2, from - 0.5, Math.max(1, pointWidth), to - from + 1)
    }
    ;[previousTop, previousBottom] = [top, bottom]
  }
  context.stroke()
}

export function drawThreshold(
  context: Context,
  plot: Plot,
  value: number,
  gain: Slicer['gain'],
  colour: string,
): void {
  context.strokeStyle = colour
  context.setLineDash([5, 3])
  context.beginPath()
  for (let x = plot.area.left; x <= plot.area.right; x += gain ? 2 : plot.width) {
    const factor = gain?.values[Math.floor((plot.pixelToPoint(x, 0).sample - gain.start) / gain.step)] ?? 1
    context.lineTo(x, Math.round(plot.y(factor * value)) + 0.5)
  }
  context.stroke()
  context.setLineDash([])
}

/** Visits the items in view, of `count` items in order of time, if they are at least `minWidthPx` wide on average. */
function visitSpans(
  plot: Plot,
  count: number,
  getSpan: (index: number) => [number, number],
  minWidthPx: number,
  visit: (index: number, left: number, right: number) => void,
): boolean {
  if (count === 0 || plot.x(getSpan(count - 1)[1]) - plot.x(getSpan(0)[0]) < minWidthPx * count) return false
  let [first, after] = [0, count]
  while (after - first > 1) {
    const middle = (first + after) >>> 1
    if (getSpan(middle)[0] <= plot.view.sampleStart) first = middle
    else after = middle
  }
  for (let index = first; index < count; index++) {
    const [left, right] = getSpan(index).map(plot.x)
    if (left > plot.area.right) break
    visit(index, left, right)
  }
  return true
}

const getSymbolSpan =
  ({ symbolEdges }: Packet) =>
  (index: number): [number, number] => [symbolEdges[index], symbolEdges[index + 1]]

export function drawSymbolBoundaries(
  context: Context,
  plot: Plot,
  packets: Packet[],
  theme: ChartTheme,
): void {
  context.fillStyle = theme.grid
  for (const packet of packets)
    visitSpans(plot, packet.symbolEdges.length - 1, getSymbolSpan(packet), MIN_BOUNDARY_PX, (_, left) =>
      context.fillRect(Math.round(left), plot.area.top, 1, plot.height),
    )
}

/** Channel symbols above and decoded bits below. A packet whose digits do not fit is a bar with its length. */
export function drawBits(
  context: Context,
  plot: Plot,
  packets: Packet[],
  formatBits: (bits: string) => string,
  theme: ChartTheme,
): void {
  const rowHeight = plot.height / 2
  context.font = `10px ${theme.font}`
  context.textAlign = 'center'
  for (const packet of packets) {
    const { channelBits, bits, bitSpans, symbolEdges, sampleStart, sampleCount } = packet
    const [packetLeft, packetRight] = [
      Math.max(plot.area.left, plot.x(sampleStart)),
      Math.min(plot.area.right, plot.x(sampleStart + sampleCount)),
    ]
    if (packetLeft >= packetRight) continue
    const drawCell = (row: number, text: string, left: number, right: number) => {
      const top = plot.area.top + row * rowHeight
      context.fillStyle = `${row ? theme.accent : theme.muted}2c`
      context.fillRect(left + 0.5, top + 1, Math.max(0.5, right - left - 1), rowHeight - 2)
      context.fillStyle = row ? theme.text : theme.muted
      if (context.measureText(text).width <= right - left + 1)
        context.fillText(text, (left + right) / 2, top + rowHeight - 4.5)
    }
    const symbolCount = symbolEdges.length - 1
    const size = channelBits.length / symbolCount
    const hasSymbols = visitSpans(
      plot,
      symbolCount,
      getSymbolSpan(packet),
      MIN_DIGIT_PX * size,
      (index, left, right) =>
        drawCell(0, formatBits(channelBits.slice(index * size, (index + 1) * size)), left, right),
    )
    if (!hasSymbols) drawCell(0, `${symbolCount} symbols`, packetLeft, packetRight)
    if (bits === null) continue
    const hasBits = visitSpans(
      plot,
      bits.length,
      (index) => [bitSpans[2 * index], bitSpans[2 * index + 1]],
      MIN_DIGIT_PX,
      (index, left, right) => drawCell(1, formatBits(bits[index]), left, right),
    )
    if (!hasBits) drawCell(1, `${bits.length} bits`, packetLeft, packetRight)
  }
}
