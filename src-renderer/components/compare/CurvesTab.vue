<script setup lang="ts">
import type { ECElementEvent } from 'echarts'
import { computed } from 'vue'
import { createOscrChart, createRocChart } from '../../../src-preload/shared/charts/index.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'
import ChartTiles from './ChartTiles.vue'
import { useComparison } from './comparison.ts'

const theme = useTheme()
const { runs, select } = useComparison()

const charts = computed(() => {
  const lines = runs.value.map(({ name, curves, metrics: { tnr, tpr, ccr } }) =>
    tnr === null
      ? { name, curves: { fpr: [], tpr: [], ccr: [] } }
      : { name, curves, point: { fpr: 1 - tnr, tpr, ccr } },
  )
  return [
    { title: 'ROC', option: createRocChart(lines, theme.chart) },
    { title: 'OSCR', option: createOscrChart(lines, theme.chart) },
  ]
})

const selectFrames = ({ seriesIndex = 0 }: ECElementEvent) =>
  select(runs.value[seriesIndex >> 1], 'All mistakes', { only: 'mistakes' })
</script>

<template>
  <p v-if="runs.every((run) => run.metrics.tnr === null)" class="muted">
    These curves need unknown classes, and no run here was tested with any.
  </p>
  <ChartTiles v-else v-slot="{ index }" :tiles="charts">
    <ChartCanvas
      :option="charts[index].option"
      :label="`${charts[index].title} curves`"
      @click="selectFrames"
    />
  </ChartTiles>
</template>
