<script setup lang="ts">
import { computed, useTemplateRef, watchEffect } from 'vue'
import { useTheme } from '../../stores/theme.ts'
import * as drawing from './drawing.ts'
import { useGestures } from './gestures.ts'
import { Plot, toRectArguments } from './plot.ts'
import { useRecordingSession } from './session.ts'
import { useCanvas } from './useCanvas.ts'
import { clamp } from './viewport.ts'

/** Margins for the axes, in pixels. */
const MARGINS = { left: 84, top: 8, right: 12, bottom: 34 }
const MAX_CANVAS_PX = 4096

const session = useRecordingSession()
const { facts, view, bursts, rows, current, cursors, picture, overview, selectedNumbers } = session
const theme = useTheme()
const listed = computed(() => new Set(rows.value.map(({ number }) => number)))

const { width, height } = useCanvas(useTemplateRef('canvas'), draw)
const area = computed(() => ({
  ...MARGINS,
  right: width.value - MARGINS.right,
  bottom: height.value - MARGINS.bottom,
}))
const plot = computed(() => new Plot(view.value, area.value))
const { draft, listeners, cursorStyle } = useGestures(session, plot)

watchEffect(() => {
  const [, , columns, rows] = toRectArguments(area.value).map((size) =>
    clamp(Math.round(size), 1, MAX_CANVAS_PX),
  )
  if (width.value > 0) session.size.value = { columns, rows }
})

function draw(context: CanvasRenderingContext2D) {
  const shown = plot.value
  if (shown.width <= 0 || shown.height <= 0) return
  drawing.drawAxes(context, shown, facts, theme.chart)
  context.rect(...toRectArguments(shown.area))
  context.clip()
  context.fillStyle = drawing.BACKGROUND_COLOUR
  context.fill()
  context.imageSmoothingEnabled = false
  for (const layer of [overview.value, picture.value]) if (layer) shown.drawTileImage(context, layer)

  const writeCaption = drawing.createCaptionWriter(context, shown, theme.chart.font)
  drawing.drawCursors(context, shown, cursors.value ?? [], writeCaption)
  drawing.drawCaptures(context, shown, facts, writeCaption)
  if (session.showsAnnotations.value)
    drawing.drawAnnotations(context, shown, session.annotations, writeCaption)
  const drafted = draft.value
  if (session.showsBoxes.value) {
    const all = bursts.value.map((burst) =>
      burst.number === drafted?.number ? { ...burst, box: drafted.box } : burst,
    )
    drawing.drawBursts(
      context,
      shown,
      all,
      { selected: selectedNumbers.value, listed: listed.value },
      writeCaption,
    )
    const activeBox = drafted?.box ?? current.value?.box
    if (activeBox) drawing.drawHandles(context, shown.boxToRectangle(activeBox, drawing.MIN_BOX_PX))
  }

  if (drafted && drafted.number === undefined)
    drawing.drawOutline(context, shown.boxToRectangle(drafted.box), '#fff', [4, 3])
}
</script>

<template>
  <canvas
    ref="canvas"
    role="img"
    aria-label="Spectrogram"
    tabindex="0"
    :style="{ cursor: cursorStyle }"
    v-on="listeners"
  />
</template>

<style scoped>
canvas {
  width: 100%;
  height: 100%;
  touch-action: none;
}
</style>
