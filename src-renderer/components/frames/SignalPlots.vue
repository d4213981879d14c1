<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { NSlider } from 'naive-ui'
import { computed, ref } from 'vue'
import {
  createConstellationChart,
  createEnvelopeChart,
  createFrequencyChart,
  createSpectrumChart,
  createWaveformChart,
} from '../../../src-preload/shared/charts/index.ts'
import {
  EXCERPT_LENGTH,
  getFrameExcerpt,
  isLongFrame,
} from '../../../src-preload/shared/charts/measurements.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'

/** The slot goes beside the constellation, which shows recovered `symbols` where there are any. */
const props = defineProps<{ samples: Float32Array; symbols?: Float32Array | null; large?: boolean }>()
const theme = useTheme()

const PLOTS = [
  ['Constellation', createConstellationChart],
  ['I/Q waveform', createWaveformChart],
  ['Spectrum', createSpectrumChart],
  ['Envelope', createEnvelopeChart],
  ['Instantaneous frequency', createFrequencyChart],
] as const
const share = ref(0.5)
const ofWholeFrame = computed((): Record<string, EChartsOption | undefined> => ({
  Spectrum: createSpectrumChart(props.samples, theme.chart),
  Constellation: props.symbols ? createConstellationChart(props.symbols, theme.chart, true) : undefined,
}))
const plots = computed(() => {
  const excerpt = getFrameExcerpt(props.samples, share.value)
  return PLOTS.map(([name, chart]) => ({
    name,
    option: ofWholeFrame.value[name] ?? chart(excerpt, theme.chart),
  }))
})
</script>

<template>
  <div class="signal" :class="{ large }">
    <ChartCanvas v-for="{ name, option } in plots" :key="name" :option="option" :label="name" class="plot" />
    <div class="beside scrolls">
      <slot />
      <div v-if="isLongFrame(samples)" class="excerpt small muted" role="group" aria-label="Excerpt offset">
        {{ EXCERPT_LENGTH }} of {{ formatCount(samples.length / 2) }} samples
        <NSlider v-model:value="share" :max="1" :step="0.01" :tooltip="false" />
      </div>
    </div>
  </div>
</template>

<style scoped>
.signal {
  display: grid;
  grid-template: 166px repeat(4, minmax(94px, 1fr)) / 162px minmax(0, 1fr);
  row-gap: 2px;
  height: 100%;
}

.plot:nth-child(n + 2) {
  grid-column: span 2;
}

.beside {
  grid-area: 1 / 2;
}

.excerpt {
  margin: 4px 8px 0 4px;
}

.large {
  grid-template: 260px repeat(3, minmax(104px, 1fr)) / 256px minmax(0, 1fr) 170px;
}

.large .plot:nth-child(3) {
  grid-area: 1 / 2 / 2 / 3;
}

.large .plot:is(:nth-child(2), :nth-child(n + 4)) {
  grid-column: span 3;
}

.large .beside {
  grid-area: 1 / 3;
}
</style>
