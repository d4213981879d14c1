<script setup lang="ts">
import type { ECElementEvent } from 'echarts'
import { computed } from 'vue'
import { createConfusionChart } from '../../../src-preload/shared/charts/index.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'
import ChartTiles from './ChartTiles.vue'
import { useComparison, type ComparedRun } from './comparison.ts'

const props = defineProps<{ showCounts: boolean }>()
const theme = useTheme()
const { runs, selected, select } = useComparison()

const charts = computed(() =>
  runs.value.map(({ name, known, unknown, confusion }, position) => {
    const data = { known, unknown, counts: confusion, selected: selected.value?.confusions[position] }
    return { title: name, position, option: createConfusionChart({ ...data, ...props }, theme.chart) }
  }),
)

function selectFrames(run: ComparedRun, { value }: ECElementEvent) {
  const [column, row] = value as number[]
  select(run, `${[...run.known, ...run.unknown][row]} → ${run.known[column] ?? 'Rejected'}`, { row, column })
}
</script>

<template>
  <ChartTiles v-slot="{ index }" :tiles="charts" tall>
    <ChartCanvas
      :option="charts[index].option"
      :label="`Confusion matrix of ${charts[index].title}`"
      @click="selectFrames(runs[index], $event)"
    />
  </ChartTiles>
</template>
