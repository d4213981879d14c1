<script setup lang="ts">
import { useWindowSize } from '@vueuse/core'
import { computed } from 'vue'
import {
  createConstellationChart,
  createSpectrumChart,
  createWaveformChart,
} from '../../../src-preload/shared/charts/index.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'

/** `frame` is all I, then all Q. `share` is a fraction of the window's height. */
const { share } = defineProps<{ frame: Float32Array; share: number }>()
const { height: windowHeight } = useWindowSize()
const height = computed(() => Math.round(share * windowHeight.value))
const theme = useTheme()
</script>

<template>
  <div class="plots" :style="{ gridTemplateColumns: `minmax(0, 3fr) ${height}px minmax(0, 2fr)` }">
    <ChartCanvas :option="createWaveformChart(frame, theme.chart)" :height="height" label="Waveform" />
    <ChartCanvas
      :option="createConstellationChart(frame, theme.chart)"
      :height="height"
      label="Constellation"
    />
    <ChartCanvas :option="createSpectrumChart(frame, theme.chart)" :height="height" label="Spectrum" />
  </div>
</template>

<style scoped>
.plots {
  display: grid;
  gap: var(--gap);
}
</style>
