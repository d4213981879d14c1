<script setup lang="ts">
import { useTemplateRef } from 'vue'
import { formatToResolution } from '../../../src-preload/shared/tuning.ts'
import { useTheme } from '../../stores/theme.ts'
import { computeAxisTicks, Plot, toRectArguments } from '../recordings/plot.ts'
import { useCanvas } from '../recordings/useCanvas.ts'
import type { SmallPlotData } from './plots.ts'

const MARGINS = { left: 38, top: 2, right: 14, bottom: 16 }

const { data } = defineProps<{ data: SmallPlotData }>()
const theme = useTheme()
const { width, height } = useCanvas(useTemplateRef('canvas'), draw)

function draw(context: CanvasRenderingContext2D) {
  const { x, y, style, series } = data
  const { chart } = theme
  const area = { ...MARGINS, right: width.value - MARGINS.right, bottom: height.value - MARGINS.bottom }
  if (data.isSquare) area.right = Math.min(area.right, area.left + area.bottom - area.top)
  const plot = new Plot({ sampleStart: x.min, sampleCount: x.max - x.min, lower: y.min, upper: y.max }, area)
  context.font = `10px ${chart.font}`
  const xTicks = computeAxisTicks(x.min, x.max, plot.width / (data.isSquare ? 24 : 42))
  const yTicks = computeAxisTicks(y.min, y.max, plot.height / 20, style === 'bars' ? 1 : 0)
  context.fillStyle = chart.grid
  for (const value of xTicks.values) context.fillRect(Math.round(plot.x(value)), area.top, 1, plot.height)
  for (const value of yTicks.values) context.fillRect(area.left, Math.round(plot.y(value)), plot.width, 1)
  context.fillStyle = chart.muted
  context.textAlign = 'center'
  for (const value of xTicks.values)
    context.fillText(formatToResolution(value, xTicks.step), plot.x(value), area.bottom + 12)
  context.textAlign = 'right'
  for (const value of yTicks.values)
    context.fillText(
      formatToResolution(style === 'bars' ? Math.abs(value) : value, yTicks.step),
      area.left - 4,
      Math.max(8, plot.y(value) + 3),
    )

  context.rect(...toRectArguments(area))
  context.clip()
  context.globalAlpha = data.opacity
  for (const { name, colourIndex, points } of series) {
    context.fillStyle = context.strokeStyle = chart.components[colourIndex]
    context.beginPath()
    for (const [pointX, pointY] of points) {
      const [left, top] = [plot.x(pointX), plot.y(pointY)]
      const barWidth = plot.width / points.length
      if (style === 'line') context.lineTo(left, top)
      else if (style === 'points') context.fillRect(left - 1, top - 1, 2, 2)
      else context.fillRect(left - barWidth / 2, top, barWidth, plot.y(0) - top)
    }
    context.stroke()
    context.fillStyle = chart.muted
    if (name) context.fillText(name, area.right - 2, colourIndex ? area.bottom - 4 : area.top + 10)
  }
}
</script>

<template>
  <figure>
    <figcaption class="small">
      {{ data.title }} <span class="muted">· {{ data.y.name }} against {{ data.x.name }}</span>
    </figcaption>
    <div><canvas ref="canvas" role="img" :aria-label="data.title" /></div>
  </figure>
</template>

<style scoped>
figure {
  display: grid;
  flex: 1;
  grid-template-rows: auto minmax(0, 1fr);
  min-height: 110px;
  max-height: 240px;
  margin: 0;
}

div {
  position: relative;
}

canvas {
  position: absolute;
  width: 100%;
  height: 100%;
}
</style>
