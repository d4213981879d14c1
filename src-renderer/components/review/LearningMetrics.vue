<script setup lang="ts">
import type { LearningMetric, Learning } from '../../../src-preload/contract/types/review.ts'
import { formatCount, formatDuration, formatPercent } from '../../../src-preload/shared/format.ts'
import { formatLearningMetricName, formatUnmeasuredClasses } from '../../../src-preload/shared/labelText.ts'

defineProps<{ learning: Learning }>()

/** A loss of more than this is pointed out. */
const WARNING_DROP = 0.02

const computeChange = ({ frames, parentHits, childHits }: LearningMetric) => (childHits - parentHits) / frames
const formatSigned = (change: number) => (change < 0 ? '−' : '+') + formatPercent(Math.abs(change))
</script>

<template>
  <div class="stack">
    <table v-if="learning.figures.length > 0" class="data" aria-label="Before and after">
      <thead>
        <tr>
          <th>On frames that were not taught</th>
          <th class="number">Frames</th>
          <th class="number">Before (%)</th>
          <th class="number">After (%)</th>
          <th class="number">Change</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(figure, index) in learning.figures" :key="index">
          <td>{{ formatLearningMetricName(figure) }}</td>
          <td class="number muted">{{ formatCount(figure.frames) }}</td>
          <td class="number">{{ formatPercent(figure.parentHits / figure.frames) }}</td>
          <td class="number">
            <strong>{{ formatPercent(figure.childHits / figure.frames) }}</strong>
          </td>
          <td class="number" :class="computeChange(figure) < -WARNING_DROP ? 'warning' : 'muted'">
            {{ formatSigned(computeChange(figure)) }}
          </td>
        </tr>
      </tbody>
    </table>
    <p v-for="text in formatUnmeasuredClasses(learning)" :key="text" class="warning">{{ text }}</p>
    <p class="muted small">
      Taught by {{ learning.author }} from {{ learning.source }}, by {{ learning.mode }} in
      {{ formatDuration(learning.seconds) }}:
      {{
        learning.lessons.map(({ className, frames }) => `${formatCount(frames)} of ${className}`).join(', ')
      }}.
    </p>
  </div>
</template>

<style scoped>
table.data thead th:first-child {
  white-space: normal;
}

td:first-child,
p {
  overflow-wrap: anywhere;
}
</style>
