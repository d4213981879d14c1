<script setup lang="ts">
import type { ECElementEvent } from 'echarts'
import { DataZoomInsideComponent } from 'echarts/components'
import { use } from 'echarts/core'
import { computed } from 'vue'
import { createActivityChart, layOutActivity } from '../../../src-preload/shared/charts/activity.ts'
import { describeTimeSources } from '../../../src-preload/shared/signalText.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'
import PanelCard from '../PanelCard.vue'
import { useSurveySession } from './session.ts'

use([DataZoomInsideComponent])

const theme = useTheme()
const { surveyId, overview, signals, signal: selected, selectSignal, members } = useSurveySession()
const { data: activity } = useLiveQuery('surveys.activity', () => ({ surveyId }), ['surveys'])
const present = computed(() => signals.value.filter(({ change }) => change !== 'gone'))

const figure = computed(() => {
  const pointsByNumber = new Map(activity.value?.map(({ number, points }) => [number, points]))
  const chartSignals = present.value.map((signal) => ({
    number: signal.number,
    name: signal.name,
    status: signal.status,
    isSelected: signal === selected.value,
    points: pointsByNumber.get(signal.number) ?? [],
  }))
  return { signals: chartSignals.filter(({ points }) => points.length > 0) }
})

/** In percent. Not reactive: the chart has already applied it, and only a new option needs it. */
let zoom = { start: 0, end: 100 }
const rememberZoom = (event: { batch: (typeof zoom)[] }) =>
  (zoom = { start: event.batch[0].start, end: event.batch[0].end })
const option = computed(() => ({
  ...createActivityChart(figure.value, theme.chart),
  dataZoom: {
    type: 'inside',
    xAxisIndex: [...layOutActivity(figure.value).bands.keys()],
    filterMode: 'none' as const,
    ...zoom,
  },
}))

function selectPoint({ seriesIndex = 0, dataIndex }: ECElementEvent): void {
  const { number, points } = layOutActivity(figure.value).series[seriesIndex]
  const signal = present.value.find((row) => row.number === number)
  if (signal) selectSignal(signal)
  members.reveal(points[dataIndex].burstId)
}
</script>

<template>
  <PanelCard
    title="Activity"
    :hint="
      overview?.timeSources.length ? `Capture times from ${describeTimeSources(overview.timeSources)}` : ''
    "
    flush
  >
    <template #actions><span class="muted small">◆ New &ensp;● Known</span></template>
    <div v-if="figure.signals.length > 0" class="chart">
      <ChartCanvas
        :option="option"
        label="Frequency against time"
        @click="selectPoint"
        @datazoom="rememberZoom"
      />
    </div>
    <p v-else class="muted">Bursts appear here once their captures have a sample rate.</p>
  </PanelCard>
</template>

<style scoped>
.chart {
  height: 100%;
  overflow: hidden;
}

p {
  padding: var(--gap);
}
</style>
