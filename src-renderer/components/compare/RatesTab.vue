<script setup lang="ts">
import type { ECElementEvent, EChartsOption } from 'echarts'
import { computed } from 'vue'
import { createClassChart, createSnrChart } from '../../../src-preload/shared/charts/index.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'
import ChartTiles from './ChartTiles.vue'
import { useComparison } from './comparison.ts'

const props = defineProps<{ by: 'snr' | 'class' }>()
const theme = useTheme()
const { runs, select } = useComparison()

interface Chart {
  title: string
  option: EChartsOption
  pick(event: ECElementEvent): void
}

const MEASURES = {
  accuracy: { title: 'Accuracy on known classes', measure: 'Nearest class correct', side: 'known' },
  ccr: { title: 'Known frames accepted and correct', measure: 'Accepted and correct', side: 'known' },
  tnr: { title: 'Rejection of unknown classes', measure: 'Rejected', side: 'unknown' },
} as const

function createSnrCharts(key: keyof typeof MEASURES): Chart[] {
  const { title, measure, side } = MEASURES[key]
  const lines = runs.value.map(({ name, bySnr }) => ({ name, rates: bySnr[key] }))
  if (lines.every(({ rates }) => rates.length === 0)) return []
  const pick: Chart['pick'] = ({ seriesIndex = 0, dataIndex }) => {
    const { snr } = lines[seriesIndex].rates[dataIndex]
    select(runs.value[seriesIndex], `${side === 'known' ? 'Known' : 'Unknown'} frames at ${snr} dB`, {
      side,
      snr,
    })
  }
  return [{ title, pick, option: createSnrChart({ measure, runs: lines }, theme.chart) }]
}

function createClassCharts(key: 'ccr' | 'tnr'): Chart[] {
  const { title, measure, side } = MEASURES[key]
  const bars = runs.value.map(({ name, byClass }) => ({ name, rates: byClass[key] }))
  if (bars.every(({ rates }) => rates.length === 0)) return []
  const pick: Chart['pick'] = ({ seriesIndex = 0, dataIndex }) => {
    const run = runs.value[seriesIndex]
    select(run, run[side][dataIndex], { row: dataIndex + (side === 'known' ? 0 : run.known.length) })
  }
  return [{ title, pick, option: createClassChart({ measure, runs: bars }, theme.chart) }]
}

const charts = computed(() =>
  props.by === 'snr'
    ? [...createSnrCharts('accuracy'), ...createSnrCharts('tnr'), ...createSnrCharts('ccr')]
    : [...createClassCharts('tnr'), ...createClassCharts('ccr')],
)
</script>

<template>
  <p v-if="charts.length === 0" class="muted">The test frames have no SNR labels.</p>
  <ChartTiles v-else v-slot="{ index }" :tiles="charts">
    <ChartCanvas :option="charts[index].option" :label="charts[index].title" @click="charts[index].pick" />
  </ChartTiles>
</template>
