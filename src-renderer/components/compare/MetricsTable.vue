<script setup lang="ts">
import { computed } from 'vue'
import type { FrameFilter } from '../../../src-preload/contract/compare.ts'
import type { Metrics } from '../../../src-preload/contract/types/evaluation.ts'
import { formatCount, formatPercent, METRICS } from '../../../src-preload/shared/format.ts'
import PanelCard from '../PanelCard.vue'
import { useComparison, type ComparedRun } from './comparison.ts'
import RunName from './RunName.vue'

interface Column {
  key: keyof Metrics
  name: string
  meaning: string
  /** The frames that keep the metric below 100%. */
  misses: [title: string, filter: Omit<FrameFilter, 'runId'>]
}

const ALL_MISTAKES: Column['misses'] = ['All mistakes', { only: 'mistakes' }]
const column = (key: keyof typeof METRICS, misses = ALL_MISTAKES): Column => ({
  key,
  ...METRICS[key],
  misses,
})
const COLUMNS: Column[] = [
  column('accuracy', ['Known frames misclassified', { side: 'known', only: 'misnamed' }]),
  column('auroc'),
  column('oscr'),
  column('tnr', ['Unknown frames accepted', { side: 'unknown', only: 'mistakes' }]),
  column('tpr', ['Known frames rejected', { side: 'known', only: 'rejected' }]),
  {
    key: 'ccr',
    name: 'CCR',
    meaning: 'Known frames accepted and correctly classified at δ',
    misses: ['Known frames rejected or misclassified', { side: 'known', only: 'mistakes' }],
  },
  column('f1'),
]

const { runs, select, shownAcceptance } = useComparison()
const comparableRuns = computed(() => runs.value.filter((run) => run.comparable))

const isBest = (run: ComparedRun, key: keyof Metrics) =>
  run.comparable &&
  comparableRuns.value.length > 1 &&
  comparableRuns.value.every((other) => other === run || (other.metrics[key] ?? 1) < (run.metrics[key] ?? 0))
</script>

<template>
  <PanelCard flush>
    <table class="data" aria-label="Metrics">
      <thead>
        <tr>
          <th>Percent at δ = {{ shownAcceptance?.toFixed(3) }}</th>
          <th class="number frames">Frames</th>
          <th v-for="{ name, meaning } in COLUMNS" :key="name" class="number figure" :title="meaning">
            {{ name }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(run, position) in runs" :key="run.runId">
          <th scope="row">
            <div class="row run">
              <RunName :name="run.name" :position="position" />
              <span v-if="!run.comparable" class="warning small mark">Not comparable</span>
            </div>
          </th>
          <td class="number">
            <button title="Show these frames" @click="select(run, 'Test frames', {})">
              {{ formatCount(run.frameCount) }}
            </button>
          </td>
          <td v-for="{ key, misses } in COLUMNS" :key="key" class="number">
            <button
              :class="{ best: isBest(run, key) }"
              :title="`Show: ${misses[0]}`"
              @click="select(run, ...misses)"
            >
              {{ formatPercent(run.metrics[key]) }}
            </button>
          </td>
        </tr>
      </tbody>
    </table>
    <p v-if="comparableRuns.length < runs.length" class="warning small note" role="note">
      A marked run was tested on other frames, or with other classes unknown, than the first. Its metrics do
      not rank it against the others.
    </p>
  </PanelCard>
</template>

<style scoped>
table {
  table-layout: fixed;
}

.frames {
  width: 84px;
}

.figure {
  width: 68px;
}

tbody th {
  font-weight: 500;
}

button {
  padding: 0;
  border: 0;
  background: none;
  color: inherit;
  font: inherit;
  cursor: pointer;
}

button:hover {
  color: var(--accent);
  text-decoration: underline;
}

.best {
  font-weight: 700;
}

.run {
  flex-wrap: wrap;
  row-gap: 0;
}

@media (width < 1300px) {
  table.data .number {
    padding-left: 0;
  }

  .frames,
  .figure {
    width: 58px;
  }
}

.mark {
  flex: none;
}

.note {
  padding: 5px 10px;
  border-top: 1px solid var(--border);
}
</style>
