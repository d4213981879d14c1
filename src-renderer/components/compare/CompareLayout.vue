<script setup lang="ts">
import { NSpin } from 'naive-ui'
import { toRef } from 'vue'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import ChartTabs from './ChartTabs.vue'
import { provideComparison } from './comparison.ts'
import MetricsTable from './MetricsTable.vue'
import SelectionPanel from './SelectionPanel.vue'

/** Remounted for each set of runs. */
const props = defineProps<{ chosen: Run[]; acceptance: number }>()
const { runs, error } = provideComparison(props.chosen, toRef(props, 'acceptance'))
</script>

<template>
  <p v-if="error" class="danger" role="alert">{{ error }}</p>
  <div v-if="runs.length > 0" class="desk">
    <MetricsTable />
    <ChartTabs />
    <SelectionPanel class="selection" />
  </div>
  <NSpin v-else-if="!error" class="waiting" />
</template>

<style scoped>
.desk {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr) clamp(340px, 26%, 460px);
  gap: var(--gap);
  height: 100%;
}

.selection {
  grid-area: 1 / 2 / 3 / 3;
}

.waiting {
  width: 100%;
  height: 100%;
}
</style>
