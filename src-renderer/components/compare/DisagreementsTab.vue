<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import type { Disagreement } from '../../../src-preload/contract/types/comparison.ts'
import { formatCount, formatPercent } from '../../../src-preload/shared/format.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import ClassTag from '../ClassTag.vue'
import { useComparison } from './comparison.ts'
import RunName from './RunName.vue'

const { runs, query, choice, select } = useComparison()
const { data } = useLiveQuery('compare.disagreements', query)

const first = computed(() => runs.value[0])
const comparableRuns = computed(() => runs.value.filter((run) => run.comparable))
const getTrueClass = ({ row }: Disagreement) => [...first.value.known, ...first.value.unknown][row]
const isCorrect = ({ row }: Disagreement, outcome: string | null) =>
  outcome === (first.value.known[row] ?? null)
const isChosen = ({ row, outcomes }: Disagreement) =>
  JSON.stringify([row, outcomes]) ===
  JSON.stringify([choice.value?.filter.row, choice.value?.filter.disagree])

function selectFrames(pattern: Disagreement) {
  const answers = pattern.outcomes.map((outcome) => outcome ?? 'Rejected').join(' / ')
  select(first.value, `${getTrueClass(pattern)} → ${answers}`, {
    row: pattern.row,
    disagree: pattern.outcomes,
  })
}
</script>

<template>
  <p v-if="comparableRuns.length < 2" class="muted">
    Add a run that was tested on the same frames to see where the two differ.
  </p>
  <template v-else-if="data">
    <div class="row">
      <p class="grow">
        The runs disagree on {{ formatCount(data.frames) }} of {{ formatCount(first.frameCount) }} frames ({{
          formatPercent(data.frames / first.frameCount)
        }}%).
      </p>
      <NButton
        size="small"
        :disabled="data.frames === 0"
        @click="select(first, 'Disagreements', { disagree: true })"
      >
        Show all
      </NButton>
    </div>
    <table v-if="data.frames > 0" class="data" aria-label="Disagreements">
      <thead>
        <tr>
          <th>True class</th>
          <th v-for="run in comparableRuns" :key="run.runId">
            <RunName :name="run.name" :position="runs.indexOf(run)" />
          </th>
          <th class="number">Frames</th>
        </tr>
      </thead>
      <tbody>
        <tr
          v-for="(pattern, line) in data.patterns"
          :key="line"
          class="pickable"
          :class="{ selected: isChosen(pattern) }"
          tabindex="0"
          @click="selectFrames(pattern)"
          @keydown.enter="selectFrames(pattern)"
        >
          <td>
            <div class="row">
              <ClassTag :name="getTrueClass(pattern)" />
              <span v-if="pattern.row >= first.known.length" class="muted small">unknown</span>
            </div>
          </td>
          <td
            v-for="(outcome, index) in pattern.outcomes"
            :key="index"
            class="truncate"
            :class="isCorrect(pattern, outcome) ? 'right' : 'muted'"
          >
            {{ outcome ?? 'Rejected' }} {{ isCorrect(pattern, outcome) ? '✓' : '' }}
          </td>
          <td class="number">{{ formatCount(pattern.frames) }}</td>
        </tr>
      </tbody>
    </table>
  </template>
</template>

<style scoped>
table {
  table-layout: fixed;
}

table.data thead th {
  top: calc(-1 * var(--gap));
}

.right {
  color: var(--success);
}
</style>
