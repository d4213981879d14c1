<script setup lang="ts">
import type { ECElementEvent } from 'echarts'
import { computed } from 'vue'
import { createScoreChart } from '../../../src-preload/shared/charts/index.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'
import ChartTiles from './ChartTiles.vue'
import { useComparison } from './comparison.ts'

const props = defineProps<{ className: string | null }>()
const theme = useTheme()
const { runs, query, select } = useComparison()
const { data } = useLiveQuery('compare.scores', () => ({ ...query(), className: props.className }))

const options = computed(() =>
  data.value?.map((histogram) => histogram && createScoreChart(histogram, theme.chart)),
)

function selectFrames(position: number, { seriesIndex, dataIndex }: ECElementEvent) {
  const side = seriesIndex === 0 ? 'known' : 'unknown'
  const title = `${side === 'known' ? 'Known' : 'Unknown'} frames in score bin ${dataIndex + 1}`
  select(runs.value[position], title, { side, bar: { className: props.className, bin: dataIndex } })
}
</script>

<template>
  <ChartTiles
    v-if="options"
    v-slot="{ index }"
    :tiles="runs.map(({ name }, position) => ({ title: name, position }))"
  >
    <ChartCanvas
      v-if="options[index]"
      :option="options[index]"
      :label="`Scores of ${runs[index].name}`"
      @click="selectFrames(index, $event)"
    />
    <p v-else class="muted">This run does not know {{ className }}.</p>
  </ChartTiles>
</template>
