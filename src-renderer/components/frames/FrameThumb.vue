<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue'
import { useTheme } from '../../stores/theme.ts'
import { drawThumbnail, thumbnailView } from './thumbnail.ts'

const props = defineProps<{ samples?: Float32Array; width: number; height: number }>()
const canvas = useTemplateRef('canvas')
const theme = useTheme()

watchPostEffect(() => {
  if (!canvas.value) return
  canvas.value.width = props.width * devicePixelRatio
  canvas.value.height = props.height * devicePixelRatio
  if (props.samples) drawThumbnail(canvas.value, props.samples, thumbnailView.value, theme.chart)
})
</script>

<template>
  <canvas ref="canvas" :style="{ width: `${width}px`, height: `${height}px` }" aria-hidden="true" />
</template>

<style scoped>
canvas {
  display: block;
  flex: none;
}
</style>
