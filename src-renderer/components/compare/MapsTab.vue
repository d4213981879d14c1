<script setup lang="ts">
import EmbeddingMap from '../frames/EmbeddingMap.vue'
import ChartTiles from './ChartTiles.vue'
import { useComparison, type ComparedRun } from './comparison.ts'

const { runs, acceptance, selected, currentFrame, select } = useComparison()

const getRunSelection = ({ run }: ComparedRun) =>
  selected.value && selected.value.datasetId === run.experiment?.datasetId
    ? { selected: selected.value.frames, current: currentFrame.value }
    : {}
</script>

<template>
  <ChartTiles v-slot="{ index }" :tiles="runs.map(({ name }, position) => ({ title: name, position }))" tall>
    <EmbeddingMap
      :scoring-id="runs[index].scoringId"
      :acceptance="acceptance"
      v-bind="getRunSelection(runs[index])"
      reveal
      legend
      @lasso="select(runs[index], 'Lasso', { outline: $event })"
      @pick="select(runs[index], 'Point', { frame: $event })"
    />
  </ChartTiles>
</template>
