<script setup lang="ts">
import { computed } from 'vue'
import type { FramePrediction } from '../../../src-preload/contract/types/frames.ts'
import type { ItemSource } from '../../../src-preload/contract/types/labels.ts'
import { createDenoisedChart } from '../../../src-preload/shared/charts/index.ts'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useTheme } from '../../stores/theme.ts'
import ChartCanvas from '../ChartCanvas.vue'
import ClassTag from '../ClassTag.vue'
import FrameThumb from './FrameThumb.vue'
import VerdictTag from './VerdictTag.vue'

/** One run's verdict on one frame, and why. The stored `answer` shows until the explanation comes. */
const props = defineProps<{
  name: string
  runId: number
  source: ItemSource
  frame: number
  acceptance: number
  answer: FramePrediction | null
}>()

const NEIGHBOURS_SHOWN = 4

const theme = useTheme()
const {
  data: explanation,
  error,
  loading,
} = useLiveQuery('frames.explain', () => {
  const { runId, source, frame, acceptance } = props
  return { runId, ...source, frame, acceptance }
})
const verdict = computed(() => {
  const explained = explanation.value
  return (
    props.answer ??
    (explained && { verdict: explained.verdict, nearest: explained.label, score: explained.calibrated })
  )
})
const denoised = computed(
  () => explanation.value?.denoised && createDenoisedChart(explanation.value.denoised, theme.chart),
)
const formatNumber = (score: number) => (Number.isFinite(score) ? score.toPrecision(3) : 'none')
</script>

<template>
  <section class="card" :aria-label="`Verdict of ${name}`">
    <div class="row">
      <h3 class="truncate grow" :title="name">{{ name }}</h3>
      <template v-if="verdict">
        <VerdictTag :verdict="verdict.verdict" :nearest="verdict.nearest" />
        <span class="muted number" title="Calibrated score, from 0 to 1; higher is more known">
          {{ verdict.score.toFixed(3) }}
        </span>
      </template>
    </div>
    <p v-if="error" class="muted small">{{ error }}</p>
    <p v-else-if="!explanation" class="muted small">Computing the explanation…</p>
    <div v-else class="why small" :class="{ stale: loading }">
      <p>{{ explanation.reason }}</p>
      <p class="muted number">
        Score {{ formatNumber(explanation.raw) }} against the threshold
        {{ formatNumber(explanation.threshold) }} of
        {{ explanation.label }}
      </p>
      <div
        v-for="{ name: evidence, typicality } in explanation.evidence"
        :key="evidence"
        class="evidence"
        :title="`${formatPercent(typicality)}% of known ${explanation.label} frames do no better on this: ${evidence}`"
      >
        <span class="truncate">{{ evidence }}</span>
        <span class="bar"
          ><i :class="{ low: typicality < 1 - acceptance }" :style="{ width: `${100 * typicality}%` }"
        /></span>
        <span class="muted number">{{ formatPercent(typicality) }}%</span>
      </div>
      <template v-if="explanation.neighbours.length > 0">
        <h4 class="muted">Nearest known examples, with distance</h4>
        <div class="neighbours">
          <figure v-for="(example, index) in explanation.neighbours.slice(0, NEIGHBOURS_SHOWN)" :key="index">
            <FrameThumb :samples="example.frame" :width="64" :height="52" />
            <ClassTag :name="example.className" />
            <span class="muted number">{{ formatNumber(example.distance) }}</span>
          </figure>
        </div>
      </template>
      <ChartCanvas
        v-if="denoised"
        :option="denoised"
        :height="160"
        label="The denoised frame over the original"
      />
    </div>
  </section>
</template>

<style scoped>
.card,
.why {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 4px;
}

h3 {
  font-size: 12px;
  font-weight: 600;
}

h4 {
  margin: 4px 0 0;
  font-weight: 400;
}

.stale {
  opacity: 0.45;
  transition: opacity 0.1s 0.15s;
}

.evidence {
  display: grid;
  grid-template-columns: minmax(0, 1fr) 52px 42px;
  align-items: center;
  gap: 8px;
}

.evidence .number {
  text-align: right;
}

.bar {
  height: 5px;
  border-radius: 3px;
  background: var(--hover);
}

.bar i {
  display: block;
  min-width: 3px;
  height: 100%;
  border-radius: 3px;
  background: var(--known);
}

.bar .low {
  background: var(--unknown);
}

.neighbours {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  gap: 4px;
  font-size: 11px;
}

figure {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  justify-items: center;
  margin: 0;
}
</style>
