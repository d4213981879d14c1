<script setup lang="ts">
import { computed, shallowRef, useTemplateRef, watch } from 'vue'
import type { InspectedBurst } from '../../../src-preload/contract/types/inspector.ts'
import { invertBits } from '../../../src-preload/shared/bitPatterns.ts'
import { formatNormalizedRate, formatSampleTime } from '../../../src-preload/shared/tuning.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useTheme } from '../../stores/theme.ts'
import { BACKGROUND_COLOUR } from '../recordings/drawing.ts'
import { toRectArguments } from '../recordings/plot.ts'
import { useCanvas } from '../recordings/useCanvas.ts'
import { renderTile } from '../recordings/useTiles.ts'
import {
  drawBits,
  drawCaption,
  drawLane,
  drawSymbolBoundaries,
  drawThreshold,
  drawTimeAxis,
  drawTrace,
} from './drawing.ts'
import { layOutLanes } from './lanes.ts'
import { useInspectorSession } from './session.ts'

/** Of the burst's peak amplitude. */
const SQUELCH = 0.2
const THRESHOLD_GRAB_PX = 5
const ZOOM_PER_WHEEL_PIXEL = 0.002

const { burst } = defineProps<{ burst: InspectedBurst }>()
const session = useInspectorSession()
const { view, result, cursors, selectedSpan, current, isInverted } = session
const theme = useTheme()
const { width, height } = useCanvas(useTemplateRef('canvas'), draw)
const lanes = computed(() => layOutLanes(burst, view.value, width.value, height.value))
const slicer = computed(() => result.value?.slicer)
const smoothing = computed(() => slicer.value?.smoothing ?? 0)

const range = computed(() => {
  const { plot } = lanes.value.spectrogram
  if (plot.width < 1 || plot.height < 1) return undefined
  const sampleStart = Math.floor(view.value.sampleStart)
  const sampleCount = Math.min(Math.ceil(view.value.sampleCount) + 1, burst.tuning.samples - sampleStart)
  return { sampleStart, sampleCount, columns: Math.min(4096, Math.round(plot.width)) }
})
const { recordingId, number, centre } = burst
const { data: traces, error } = useLiveQuery(
  'inspector.traces',
  () =>
    range.value && {
      ...range.value,
      recordingId,
      number,
      centre,
      smoothing: smoothing.value,
      squelch: SQUELCH * burst.peakAmplitude,
    },
)
const tile = useLiveQuery('recordings.tile', () => {
  const {
    view: { lower, upper },
    height: rows,
  } = lanes.value.spectrogram.plot
  return range.value && { recordingId, view: { ...range.value, lower, upper, rows } }
})
watch(
  [tile.data, tile.loading],
  ([data, loading]) => !loading && data && data.coverage < 1 && void tile.reload(),
)
const tileImage = computed(() => tile.data.value && renderTile(tile.data.value))

const hoveredSample = shallowRef<number>()
const drag = shallowRef<{ kind: 'pan' | 'cursors' | 'threshold'; x: number; threshold?: number }>()
const isOverThreshold = shallowRef(false)
const getThresholds = () => {
  const thresholds = slicer.value?.thresholds ?? []
  const middle = thresholds[thresholds.length >> 1]
  return thresholds.map((value) => value - middle + (drag.value?.threshold ?? middle))
}

function draw(context: CanvasRenderingContext2D) {
  if (!range.value) return
  const { chart } = theme
  const { spectrogram, amplitude, frequency, bits, phase, iq } = lanes.value
  const packets = result.value?.packets ?? []
  drawLane(context, spectrogram, chart, () => {
    context.fillStyle = BACKGROUND_COLOUR
    context.fillRect(...toRectArguments(spectrogram.plot.area))
    if (tileImage.value) spectrogram.plot.drawTileImage(context, tileImage.value)
  })
  for (const [lane, names] of [
    [amplitude, ['amplitude']],
    [frequency, ['frequency']],
    [phase, ['phase']],
    [iq, ['i', 'q']],
  ] as const)
    drawLane(context, lane, chart, () => {
      drawSymbolBoundaries(context, lane.plot, packets, chart)
      names.forEach((name, index) => {
        context.globalAlpha = index ? 0.7 : 1
        if (traces.value)
          drawTrace(context, lane.plot, traces.value, traces.value[name], chart.components[index])
      })
      if (slicer.value?.trace === names[0])
        for (const value of getThresholds())
          drawThreshold(context, lane.plot, value, slicer.value.gain, chart.unknown)
    })
  drawLane(context, bits, chart, () =>
    drawBits(context, bits.plot, packets, isInverted.value ? invertBits : String, chart),
  )
  drawTimeAxis(context, iq.plot, burst.tuning, chart)

  const { x, area } = spectrogram.plot
  const fullHeight = iq.plot.area.bottom - area.top
  context.beginPath()
  context.rect(area.left, area.top, area.right - area.left, fullHeight)
  context.clip()
  const selected = selectedSpan.value
  if (selected?.entry === current.value) {
    context.fillStyle = `${chart.components[1]}30`
    const left = x(selected.sampleStart)
    context.fillRect(
      left,
      area.top,
      Math.max(1, x(selected.sampleStart + selected.sampleCount) - left),
      fullHeight,
    )
  }
  context.fillStyle = chart.text
  for (const sample of cursors.value ?? []) context.fillRect(Math.round(x(sample)), area.top, 1, fullHeight)
  context.fillStyle = `${chart.muted}80`
  if (hoveredSample.value !== undefined)
    context.fillRect(Math.round(x(hoveredSample.value)), area.top, 1, fullHeight)
  if (traces.value?.isSubsampled)
    drawCaption(
      context,
      'Subsampled: zoom in to see every sample',
      area.right - 215,
      amplitude.plot.area.top + 2,
      chart,
    )
}

const readout = computed(() => {
  const resolution = view.value.sampleCount / 1000
  const parts =
    hoveredSample.value === undefined ? [] : [formatSampleTime(burst.tuning, hoveredSample.value, resolution)]
  const span = cursors.value && Math.abs(cursors.value[1] - cursors.value[0])
  if (span)
    parts.push(
      `Δt ${formatSampleTime(burst.tuning, span)}`,
      `1/Δt ${formatNormalizedRate(burst.tuning, 1 / span)}`,
    )
  return parts.join(' · ')
})

const getSample = ({ offsetX }: MouseEvent) => lanes.value.amplitude.plot.pixelToPoint(offsetX, 0).sample

function startDrag(event: PointerEvent) {
  ;(event.target as HTMLElement).setPointerCapture(event.pointerId)
  drag.value = {
    kind: event.shiftKey ? 'cursors' : isOverThreshold.value ? 'threshold' : 'pan',
    x: event.offsetX,
  }
  if (event.shiftKey) cursors.value = [getSample(event), getSample(event)]
}

function handlePointerMove(event: PointerEvent) {
  hoveredSample.value = getSample(event)
  const plot = slicer.value && lanes.value[slicer.value.trace].plot
  if (!drag.value) {
    const thresholds = getThresholds()
    isOverThreshold.value =
      !!plot && Math.abs(plot.y(thresholds[thresholds.length >> 1]) - event.offsetY) < THRESHOLD_GRAB_PX
    return
  }
  const { kind, x } = drag.value
  if (kind === 'pan') session.panView((x - event.offsetX) / lanes.value.amplitude.plot.width)
  if (kind === 'cursors' && cursors.value) cursors.value = [cursors.value[0], getSample(event)]
  const threshold = kind === 'threshold' ? plot?.pixelToPoint(0, event.offsetY).cycles : undefined
  drag.value = { kind, x: event.offsetX, threshold }
}

function endDrag() {
  const threshold = drag.value?.threshold
  drag.value = undefined
  if (threshold !== undefined) session.enqueueAction(() => session.changeOverrides({ threshold }))
}

function handleWheel(event: WheelEvent) {
  const { area, width: plotWidth } = lanes.value.amplitude.plot
  if (event.deltaX) session.panView(event.deltaX / plotWidth)
  session.zoomView(Math.exp(ZOOM_PER_WHEEL_PIXEL * event.deltaY), (event.offsetX - area.left) / plotWidth)
}
</script>

<template>
  <div class="traces">
    <canvas
      ref="canvas"
      role="img"
      aria-label="Spectrogram, amplitude, frequency, bits, phase and I/Q"
      :aria-busy="!traces || !tileImage"
      :style="{ cursor: isOverThreshold ? 'ns-resize' : drag?.kind === 'pan' ? 'grabbing' : 'crosshair' }"
      @pointerdown="startDrag"
      @pointermove="handlePointerMove"
      @pointerup="endDrag"
      @pointerleave="hoveredSample = undefined"
      @wheel.prevent="handleWheel"
    />
    <p v-if="error || readout" class="readout small number" data-testid="trace-readout">
      {{ error ?? readout }}
    </p>
  </div>
</template>

<style scoped>
.traces {
  position: relative;
  height: 100%;
}

canvas {
  position: absolute;
  width: 100%;
  height: 100%;
  touch-action: none;
}

.readout {
  position: absolute;
  top: 8px;
  right: 14px;
  padding: 0 6px;
  background: var(--surface);
  pointer-events: none;
}
</style>
