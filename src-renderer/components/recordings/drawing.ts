import type { Tuning } from '../../../src-preload/contract/bursts.ts'
import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import type { ChartTheme } from '../../../src-preload/shared/charts/theme.ts'
import {
  BOX_STYLES,
  formatBurstCaption,
  LEVEL_COLOURS,
  getBoxState,
} from '../../../src-preload/shared/charts/waterfall.ts'
import { formatWithSiPrefix } from '../../../src-preload/shared/format.ts'
import {
  getBoxEnd,
  createFrequencyAxis,
  selectTimeUnit,
  formatToResolution,
} from '../../../src-preload/shared/tuning.ts'
import type { BoxAnnotation } from './annotations.ts'
import { toRectArguments, computeAxisTicks, type Plot, type Rectangle } from './plot.ts'
import { isBoxOverlapping, type TimeFrequencyPoint } from './viewport.ts'

type Context = CanvasRenderingContext2D

export const BACKGROUND_COLOUR = `rgb(${LEVEL_COLOURS[0].join()})`
export const MIN_BOX_PX = 4
const ANNOTATION = '#7ee2a8'
const CURSOR = '#ffffff'
const CAPTION = { height: 14, padding: 4, longest: 150 }
const MAX_CAPTIONS = 150
/** The minimum tick spacing, in pixels. */
const TICK_GAP = { time: 110, frequency: 42 }

export function drawAxes(context: Context, plot: Plot, tuning: Tuning, theme: ChartTheme): void {
  const { view, area } = plot
  context.font = `10px ${theme.font}`
  context.fillStyle = theme.muted

  const unit = selectTimeUnit(tuning, getBoxEnd(view))
  const samplesInUnit = unit.size * (tuning.sampleRate ?? 1)
  const times = computeAxisTicks(
    view.sampleStart / samplesInUnit,
    getBoxEnd(view) / samplesInUnit,
    plot.width / TICK_GAP.time,
    1 / samplesInUnit,
  )
  context.textAlign = 'center'
  for (const value of times.values) {
    const x = Math.round(plot.x(value * samplesInUnit))
    const text = formatToResolution(value, times.step)
    context.fillRect(x, area.bottom, 1, 4)
    if (x + context.measureText(text).width / 2 < area.right + 8) context.fillText(text, x, area.bottom + 15)
  }

  const axis = createFrequencyAxis(tuning, view)
  const frequencies = computeAxisTicks(
    axis.valueAt(view.lower),
    axis.valueAt(view.upper),
    plot.height / TICK_GAP.frequency,
  )
  context.textAlign = 'right'
  for (const value of frequencies.values) {
    const y = Math.round(plot.y(axis.placeOf(value)))
    context.fillRect(area.left - 4, y, 4, 1)
    context.fillText(formatToResolution(value, frequencies.step), area.left - 7, y + 4)
  }

  context.font = `11px ${theme.font}`
  context.textAlign = 'center'
  context.fillText(`Time (${unit.name})`, area.left + plot.width / 2, area.bottom + 29)
  context.save()
  context.rotate(-Math.PI / 2)
  context.fillText(axis.name, -(area.top + plot.height / 2), 14)
  context.restore()
}

/** Makes a function that writes captions within the plot. One that would cover another is left out. */
export function createCaptionWriter(context: Context, { area }: Plot, font: string) {
  const occupied: Rectangle[] = []
  return (text: string, x: number, y: number, colour: string, filled = false) => {
    if (occupied.length >= MAX_CAPTIONS) return
    context.font = `600 10px ${font}`
    const width = Math.min(context.measureText(text).width, CAPTION.longest) + 2 * CAPTION.padding
    const left = Math.max(area.left, Math.min(x, area.right - width))
    const top = Math.max(area.top, Math.min(y, area.bottom - CAPTION.height))
    const bounds = { left, top, right: left + width, bottom: top + CAPTION.height }
    if (
      occupied.some(
        (other) =>
          other.left < bounds.right && left < other.right && other.top < bounds.bottom && top < other.bottom,
      )
    )
      return
    occupied.push(bounds)
    context.fillStyle = filled ? colour : '#080814cc'
    context.fillRect(...toRectArguments(bounds))
    context.fillStyle = filled ? BACKGROUND_COLOUR : colour
    context.textAlign = 'left'
    context.fillText(text, left + CAPTION.padding, top + 10.5, CAPTION.longest)
  }
}
type CaptionWriter = ReturnType<typeof createCaptionWriter>

export function drawOutline(
  context: Context,
  { left, top, right, bottom }: Rectangle,
  colour: string,
  dashes: number[],
  width = 1,
) {
  context.strokeStyle = colour
  context.lineWidth = width
  context.setLineDash(dashes)
  // An odd width is sharp only between pixels.
  const snapToPixel = (edge: number) => Math.round(edge) + (width % 2) / 2
  context.strokeRect(
    ...toRectArguments({
      left: snapToPixel(left),
      top: snapToPixel(top),
      right: snapToPixel(right),
      bottom: snapToPixel(bottom),
    }),
  )
}

export function drawCaptures(
  context: Context,
  plot: Plot,
  { captures }: Tuning,
  writeCaption: CaptionWriter,
): void {
  if (captures.length < 2) return
  const { view, area } = plot
  let lastX = -Infinity
  captures.forEach(({ sampleStart, centerFrequency }, index) => {
    const x = Math.round(plot.x(sampleStart))
    if (sampleStart >= getBoxEnd(view) || captures[index + 1]?.sampleStart <= view.sampleStart || x === lastX)
      return
    lastX = x
    context.fillStyle = '#ffffff99'
    if (index > 0) context.fillRect(x, area.top, 1, plot.height)
    writeCaption(
      centerFrequency === null ? `Capture ${index + 1}` : formatWithSiPrefix(centerFrequency, 'Hz'),
      x + 1,
      area.bottom,
      CURSOR,
    )
  })
}

export function drawAnnotations(
  context: Context,
  plot: Plot,
  annotations: BoxAnnotation[],
  writeCaption: CaptionWriter,
): void {
  for (const { box, label } of annotations) {
    if (!isBoxOverlapping(box, plot.view)) continue
    const rectangle = plot.boxToRectangle(box, 2)
    drawOutline(context, rectangle, ANNOTATION, [10, 3, 2, 3])
    if (label) writeCaption(label, rectangle.left, rectangle.bottom + 1, ANNOTATION)
  }
}

/** Bursts that the list leaves out are faint. The selected ones get their captions first. */
export function drawBursts(
  context: Context,
  plot: Plot,
  bursts: ListedBurst[],
  { selected, listed }: { selected: Set<number>; listed: Set<number> },
  writeCaption: CaptionWriter,
): void {
  const inView = bursts
    .filter(({ box }) => isBoxOverlapping(box, plot.view))
    .map((burst) => ({
      burst,
      ...BOX_STYLES[getBoxState(burst)],
      rectangle: plot.boxToRectangle(burst.box, MIN_BOX_PX),
      isSelected: selected.has(burst.number),
    }))
  for (const { burst, rectangle, colour, dashes, isSelected } of inView) {
    context.globalAlpha = isSelected || listed.has(burst.number) ? 1 : 0.3
    drawOutline(
      context,
      rectangle,
      colour,
      rectangle.right - rectangle.left > 3 * MIN_BOX_PX ? dashes : [],
      isSelected ? 2 : 1,
    )
  }
  context.globalAlpha = 1
  for (const { burst, rectangle, colour, isSelected } of inView.sort(
    (a, b) => +b.isSelected - +a.isSelected,
  )) {
    if (!isSelected && (!listed.has(burst.number) || inView.length > MAX_CAPTIONS)) continue
    writeCaption(
      formatBurstCaption(burst),
      rectangle.left,
      rectangle.top - CAPTION.height - 1,
      colour,
      isSelected,
    )
  }
}

export function drawHandles(context: Context, { left, top, right, bottom }: Rectangle): void {
  context.fillStyle = CURSOR
  for (const x of [left, right])
    for (const y of [top, bottom]) context.fillRect(Math.round(x) - 2, Math.round(y) - 2, 5, 5)
}

export function drawCursors(
  context: Context,
  plot: Plot,
  cursors: TimeFrequencyPoint[],
  writeCaption: CaptionWriter,
): void {
  const { area } = plot
  cursors.forEach(({ sample, cycles }, index) => {
    const [x, y] = [Math.round(plot.x(sample)), Math.round(plot.y(cycles))]
    context.fillStyle = '#ffffffbb'
    context.fillRect(x, area.top, 1, plot.height)
    context.fillRect(area.left, y, plot.width, 1)
    if (plot.containsPixel(x, y)) writeCaption('AB'[index], x + 2, y + 2, CURSOR, true)
  })
}
