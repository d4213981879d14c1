<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import { BOX_STYLES, getBoxState } from '../../../src-preload/shared/charts/waterfall.ts'
import { BACKGROUND_COLOUR, drawOutline } from './drawing.ts'
import { Plot, toRectArguments } from './plot.ts'
import { useRecordingSession } from './session.ts'
import { useCanvas } from './useCanvas.ts'
import { getBoxCentre, translateBox } from './viewport.ts'

/** The whole file, with a mark for each listed burst and a frame around what is in view. */
const { whole, view, overview, rows, show } = useRecordingSession()
const MARK_HEIGHT = 3

const { width, height } = useCanvas(useTemplateRef('canvas'), (context) => {
  const { area } = plot.value
  context.fillStyle = BACKGROUND_COLOUR
  context.fillRect(...toRectArguments(area))
  context.globalAlpha = 0.7
  context.imageSmoothingQuality = 'high'
  if (overview.value) plot.value.drawTileImage(context, overview.value)
  context.globalAlpha = 1
  for (const burst of rows.value) {
    const [left, , markWidth] = toRectArguments(plot.value.boxToRectangle(burst.box, 1))
    context.fillStyle = BOX_STYLES[getBoxState(burst)].colour
    context.fillRect(left, area.bottom - MARK_HEIGHT, markWidth, MARK_HEIGHT)
  }
  const frame = plot.value.boxToRectangle(view.value, 3)
  drawOutline(context, { ...frame, right: frame.right - 1, bottom: frame.bottom - 1 }, '#fff', [])
})
const plot = computed(() => new Plot(whole, { left: 0, top: 0, right: width.value, bottom: height.value }))

function centreOnPointer(event: PointerEvent) {
  if (event.buttons !== 1 || !(event.target instanceof Element)) return
  event.target.setPointerCapture(event.pointerId)
  const { sample } = plot.value.pixelToPoint(event.offsetX, event.offsetY)
  show(translateBox(view.value, sample - getBoxCentre(view.value).sample, 0))
}
</script>

<template>
  <canvas
    ref="canvas"
    role="img"
    aria-label="The whole recording"
    @pointerdown="centreOnPointer"
    @pointermove="centreOnPointer"
  />
</template>

<style scoped>
canvas {
  width: 100%;
  height: 100%;
  cursor: ew-resize;
  touch-action: none;
}
</style>
