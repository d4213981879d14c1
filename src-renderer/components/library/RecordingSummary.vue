<script setup lang="ts">
import { computed } from 'vue'
import type { RecordingPreview } from '../../../src-preload/contract/types/formats.ts'
import {
  createMeanSpectrumChart,
  createPowerOverTimeChart,
} from '../../../src-preload/shared/charts/index.ts'
import {
  formatCount,
  formatDuration,
  formatStartTime,
  MISSING,
  formatWithSiPrefix,
} from '../../../src-preload/shared/format.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'
import StatTile from '../StatTile.vue'
import FindingList from './FindingList.vue'
import FramePlots from './FramePlots.vue'

const { recording } = defineProps<{ recording: RecordingPreview }>()
const theme = useTheme()
const MAX_ANNOTATIONS = 100

const center = computed(() => recording.captures[0].centerFrequency)
const duration = computed(() => {
  if (!recording.sampleRate) return MISSING
  const seconds = recording.samples / recording.sampleRate
  return seconds < 1 ? `${Number((1000 * seconds).toPrecision(3))} ms` : formatDuration(seconds)
})
const formatBand = (edges: [number, number] | null) =>
  edges?.map((edge) => formatWithSiPrefix(edge, 'Hz')).join(' to ') ?? 'Full band'
</script>

<template>
  <div class="stack">
    <div class="tiles">
      <StatTile label="Samples" :value="formatCount(recording.samples)" />
      <StatTile label="Duration" :value="duration" />
      <StatTile label="Rate" :value="formatWithSiPrefix(recording.sampleRate, 'S/s')" />
      <StatTile label="Centre" :value="formatWithSiPrefix(center, 'Hz')" />
      <StatTile
        v-if="recording.startTime"
        :label="`Start, from the ${recording.startTime.source}`"
        :value="formatStartTime(recording.startTime)"
      />
      <StatTile v-if="recording.channels > 1" label="Channels" :value="String(recording.channels)" />
      <StatTile
        v-if="recording.captures.length > 1"
        label="Captures"
        :value="formatCount(recording.captures.length)"
      />
    </div>
    <FindingList
      v-if="recording.warnings.length > 0"
      :findings="recording.warnings.map((message) => ({ kind: 'file', message }))"
    />
    <div class="charts">
      <ChartCanvas
        :option="
          createPowerOverTimeChart(
            recording.overview.powerDb,
            recording.samples,
            recording.sampleRate,
            theme.chart,
          )
        "
        label="Power over time"
      />
      <ChartCanvas
        :option="
          createMeanSpectrumChart(recording.overview.spectrumDb, recording.sampleRate, center, theme.chart)
        "
        label="Mean spectrum"
      />
    </div>
    <p class="muted small">
      The strongest segment, from sample {{ formatCount(recording.overview.excerptStart) }}
    </p>
    <FramePlots :frame="recording.overview.excerpt" :share="0.26" />
    <table v-if="recording.annotations.length > 0" class="data small" aria-label="Annotations">
      <thead>
        <tr>
          <th>Annotation ({{ formatCount(recording.annotations.length) }})</th>
          <th class="number">First sample</th>
          <th class="number">Samples</th>
          <th class="number">Band</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(note, index) in recording.annotations.slice(0, MAX_ANNOTATIONS)" :key="index">
          <td>{{ note.label ?? MISSING }}</td>
          <td class="number">{{ formatCount(note.sampleStart) }}</td>
          <td class="number">{{ formatCount(note.sampleCount) }}</td>
          <td class="number">{{ formatBand(note.edgesHz) }}</td>
        </tr>
      </tbody>
    </table>
  </div>
</template>

<style scoped>
.tiles {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 32px;
}

.charts {
  display: grid;
  grid-template: 28vh / repeat(2, minmax(0, 1fr));
  gap: var(--gap);
}
</style>
