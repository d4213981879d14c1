<script setup lang="ts">
import { useElementSize, useElementVisibility } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import type { Figure } from '../../../src-preload/contract/types/charts.ts'
import { createFigureOption } from '../../../src-preload/shared/charts/figures.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'

const props = defineProps<{ figure: Figure; height: number }>()
const theme = useTheme()
const box = useTemplateRef('box')
const { width } = useElementSize(box)
const option = computed(() => createFigureOption(props.figure, theme.chart, width.value))
// A study can hold a hundred charts, so only those in view are drawn.
const visible = useElementVisibility(box)
</script>

<template>
  <figure>
    <figcaption class="small truncate" :title="figure.title">{{ figure.title }}</figcaption>
    <div ref="box" :style="{ height: `${height}px` }">
      <ChartCanvas v-if="visible" :option="option" :label="figure.title" />
    </div>
  </figure>
</template>

<style scoped>
figure {
  min-width: 0;
  max-width: 760px;
  margin: 0;
}

figcaption {
  font-weight: 500;
}
</style>
