import { computed, shallowRef, type Ref } from 'vue'
import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { MIN_BOX_PX } from './drawing.ts'
import type { Plot } from './plot.ts'
import type { RecordingSession } from './session.ts'
import {
  getBoundingBox,
  getBoxCorners,
  getBoxBandwidth,
  isBoxOverlapping,
  translateBox,
  type TimeFrequencyPoint,
} from './viewport.ts'

/** In pixels: the hit tolerance of an edge, and the minimum pointer movement of a drag. */
const HIT_TOLERANCE_PX = 5
const DRAG_THRESHOLD_PX = 3
const ZOOM_PER_PIXEL = 0.002

/** Which of a box's two corners moves along each axis, if any. */
interface ResizeHandle {
  time?: 0 | 1
  frequency?: 0 | 1
}

interface Drag {
  move(to: TimeFrequencyPoint, event: PointerEvent): void
  end?(): unknown
}

/** What the pointer does on the spectrogram. */
export function useGestures(session: RecordingSession, plot: Ref<Plot>) {
  const { tool, cursors, current, enqueueAction } = session
  /** A box while it is drawn or reshaped, until the change is saved. */
  const draft = shallowRef<{ box: Box; number?: number }>()
  const pointer = shallowRef<{ x: number; y: number }>()
  let pressed: { x: number; y: number; drag: Drag; moved: boolean } | undefined

  /** The smallest one, so that a burst within another can be reached. */
  function findBurst(x: number, y: number): ListedBurst | undefined {
    const under = (session.showsBoxes.value ? session.bursts.value : []).filter(({ box }) => {
      if (!isBoxOverlapping(box, plot.value.view)) return false
      const { left, top, right, bottom } = plot.value.boxToRectangle(box, 2 * MIN_BOX_PX)
      return x >= left && x <= right && y >= top && y <= bottom
    })
    return under
      .sort((a, b) => a.box.sampleCount * getBoxBandwidth(a.box) - b.box.sampleCount * getBoxBandwidth(b.box))
      .at(0)
  }

  function findHandle(x: number, y: number): ResizeHandle | undefined {
    if (!current.value || !session.showsBoxes.value) return undefined
    const { left, top, right, bottom } = plot.value.boxToRectangle(current.value.box, MIN_BOX_PX)
    if (
      x < left - HIT_TOLERANCE_PX ||
      x > right + HIT_TOLERANCE_PX ||
      y < top - HIT_TOLERANCE_PX ||
      y > bottom + HIT_TOLERANCE_PX
    )
      return undefined
    // A small box keeps its middle for moving.
    const edge = (coordinate: number, low: number, high: number) => {
      const inside = Math.min(HIT_TOLERANCE_PX, (high - low) / 4)
      return coordinate < low + inside ? 0 : coordinate > high - inside ? 1 : undefined
    }
    const handle: ResizeHandle = { time: edge(x, left, right), frequency: edge(-y, -bottom, -top) }
    return (handle.time ?? handle.frequency) !== undefined || findBurst(x, y) === current.value
      ? handle
      : undefined
  }

  const createSaveHandler = (save: (box: Box) => Promise<unknown>) => () => {
    const drafted = draft.value
    if (drafted)
      enqueueAction(() =>
        save(drafted.box).finally(() => draft.value === drafted && (draft.value = undefined)),
      )
  }

  const startDraw = (from: TimeFrequencyPoint): Drag => ({
    move: (to) => (draft.value = { box: getBoundingBox([from, to]) }),
    end: createSaveHandler(session.add),
  })

  function startReshape(
    burst: ListedBurst,
    { time, frequency }: ResizeHandle,
    from: TimeFrequencyPoint,
  ): Drag {
    const moves = time === undefined && frequency === undefined
    function computeBox(to: TimeFrequencyPoint): Box {
      if (moves) return translateBox(burst.box, to.sample - from.sample, to.cycles - from.cycles)
      const corners = getBoxCorners(burst.box)
      if (time !== undefined) corners[time].sample = to.sample
      if (frequency !== undefined) corners[frequency].cycles = to.cycles
      return getBoundingBox(corners)
    }
    return {
      move: (to) => (draft.value = { number: burst.number, box: computeBox(to) }),
      end: createSaveHandler((box) => session.reshape(() => box, moves, [burst])),
    }
  }

  /** Drags the cursor lines under the pointer, or else resets both cursors. */
  function startMeasure(from: TimeFrequencyPoint, x: number, y: number): Drag {
    const near = (cursors.value ?? []).map(({ sample, cycles }) => ({
      time: Math.abs(plot.value.x(sample) - x) < HIT_TOLERANCE_PX,
      frequency: Math.abs(plot.value.y(cycles) - y) < HIT_TOLERANCE_PX,
    }))
    const before = near.some(({ time, frequency }) => time || frequency) && cursors.value
    if (!before) return { move: (to) => (cursors.value = [from, to]) }
    const [byTime, byFrequency] = [
      near.findLastIndex(({ time }) => time),
      near.findLastIndex(({ frequency }) => frequency),
    ]
    const moved = (index: number, to: TimeFrequencyPoint) => ({
      sample: (index === byTime ? to : before[index]).sample,
      cycles: (index === byFrequency ? to : before[index]).cycles,
    })
    return { move: (to) => (cursors.value = [moved(0, to), moved(1, to)]) }
  }

  function startPan(from: TimeFrequencyPoint): Drag {
    const start = plot.value
    return {
      move(_, { offsetX, offsetY }) {
        const to = start.pixelToPoint(offsetX, offsetY)
        session.show(translateBox(start.view, from.sample - to.sample, from.cycles - to.cycles))
      },
    }
  }

  function startDrag({ offsetX: x, offsetY: y, shiftKey, button }: PointerEvent): Drag {
    const from = plot.value.pixelToPoint(x, y)
    if (button === 1 || !plot.value.containsPixel(x, y)) return startPan(from)
    if (shiftKey || tool.value === 'draw') return startDraw(from)
    if (tool.value === 'cursors') return startMeasure(from, x, y)
    const handle = findHandle(x, y)
    return handle && current.value ? startReshape(current.value, handle, from) : startPan(from)
  }

  function handleClick({ offsetX, offsetY, ctrlKey, metaKey, shiftKey }: MouseEvent) {
    const burst = findBurst(offsetX, offsetY)
    const adds = ctrlKey || metaKey || shiftKey
    if (burst) session.pick(burst, shiftKey ? 'extend' : adds ? 'toggle' : 'only')
    else if (!adds) session.picked.value = []
  }

  const listeners = {
    pointerdown(event: PointerEvent) {
      if (event.button > 1 || !(event.target instanceof Element)) return
      event.target.setPointerCapture(event.pointerId)
      pressed = { x: event.offsetX, y: event.offsetY, drag: startDrag(event), moved: false }
    },
    pointermove(event: PointerEvent) {
      const { offsetX: x, offsetY: y } = event
      const { area } = plot.value
      pointer.value = { x, y }
      const point = plot.value.pixelToPoint(
        Math.max(area.left, Math.min(area.right, x)),
        Math.max(area.top, Math.min(area.bottom, y)),
      )
      session.hovered.value = plot.value.containsPixel(x, y) ? point : undefined
      if (!pressed) return
      pressed.moved ||= Math.hypot(x - pressed.x, y - pressed.y) >= DRAG_THRESHOLD_PX
      if (pressed.moved) pressed.drag.move(point, event)
    },
    pointerup(event: PointerEvent) {
      if (pressed?.moved) pressed.drag.end?.()
      else if (pressed) handleClick(event)
      pressed = undefined
    },
    pointercancel: () => (pressed = draft.value = undefined),
    pointerleave: () => (session.hovered.value = undefined),
    dblclick({ offsetX, offsetY }: MouseEvent) {
      const burst = findBurst(offsetX, offsetY)
      if (burst) session.frame(burst.box)
      else session.show(session.whole)
    },
    wheel(event: WheelEvent) {
      event.preventDefault()
      const { offsetX, offsetY, deltaX, deltaY, ctrlKey, metaKey, shiftKey } = event
      if (shiftKey || Math.abs(deltaX) > Math.abs(deltaY))
        return session.pan((deltaX || deltaY) / plot.value.width, 0)
      const factor = Math.exp(ZOOM_PER_PIXEL * deltaY)
      const about = plot.value.pixelToPoint(offsetX, offsetY)
      if (ctrlKey || metaKey || offsetX < plot.value.area.left) session.zoom(1, factor, about)
      else session.zoom(factor, 1, about)
    },
  }

  const cursorStyle = computed(() => {
    const { x = 0, y = 0 } = pointer.value ?? {}
    if (!plot.value.containsPixel(x, y)) return 'grab'
    if (tool.value !== 'select') return 'crosshair'
    const handle = findHandle(x, y)
    if (!handle) return findBurst(x, y) ? 'pointer' : 'grab'
    const side = (['s', 'n'][handle.frequency ?? 2] ?? '') + (['w', 'e'][handle.time ?? 2] ?? '')
    return side ? `${side}-resize` : 'move'
  })

  return { draft, listeners, cursorStyle }
}
