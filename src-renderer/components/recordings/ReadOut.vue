<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import {
  formatBurstFrequency,
  formatNormalizedRate,
  getFrequencyScale,
  formatSampleTime,
} from '../../../src-preload/shared/tuning.ts'
import { useRecordingSession } from './session.ts'
import { getBoxBandwidth, type TimeFrequencyPoint } from './viewport.ts'

const { facts, view, size, tile, tileFailure, hovered, cursors, tool, getLevelDb } = useRecordingSession()

const HINTS = {
  select: 'Scroll to zoom, with Ctrl in frequency. Drag to pan, with Shift to draw a box.',
  draw: 'Drag to draw a box around a signal.',
  cursors: 'Drag to set cursors A and B. Then drag their lines.',
}

/** Values are shown at the resolution of one pixel. */
const pixel = computed(() => ({
  samples: view.value.sampleCount / (size.value?.columns ?? 1),
  cycles: getBoxBandwidth(view.value) / (size.value?.rows ?? 1),
}))

const formatPoint = ({ sample, cycles }: TimeFrequencyPoint) =>
  `${formatSampleTime(facts, sample, pixel.value.samples)}, ${formatBurstFrequency(facts, sample, cycles, pixel.value.cycles)}`

const pointerText = computed(() => {
  if (!hovered.value) return ''
  const level = getLevelDb(hovered.value)
  // The cursors' readings replace the pointer's coordinates.
  return [!cursors.value && formatPoint(hovered.value), Number.isFinite(level) && `${level.toFixed(1)} dBFS`]
    .filter(Boolean)
    .join(', ')
})

const readings = computed(() => {
  if (!cursors.value) return []
  const [a, b] = cursors.value
  const samples = Math.abs(b.sample - a.sample)
  // Each cursor has the tuning of its own capture.
  const [from, to] = [a, b].map(({ sample, cycles }) => getFrequencyScale(facts, sample).frequency(cycles))
  return [
    ['A', formatPoint(a)],
    ['B', formatPoint(b)],
    ['Δt', formatSampleTime(facts, samples, pixel.value.samples)],
    ...(samples >= 1 ? [['1/Δt', formatNormalizedRate(facts, 1 / samples)]] : []),
    ['Δf', formatNormalizedRate(facts, Math.abs(to - from) / (facts.sampleRate ?? 1))],
  ]
})
</script>

<template>
  <div class="row small number">
    <span v-if="tileFailure" class="danger truncate" role="alert">{{ tileFailure }}</span>
    <template v-else-if="cursors">
      <span class="truncate" role="group" aria-label="Cursor readings">
        <span v-for="[name, text] in readings" :key="name" class="reading"
          ><span class="muted">{{ name }}</span> {{ text }}</span
        >
      </span>
      <NButton text size="small" type="primary" aria-label="Clear the cursors" @click="cursors = undefined"
        >Clear</NButton
      >
    </template>
    <span v-else class="muted truncate">{{ HINTS[tool] }}</span>
    <span class="grow" />
    <span>{{ pointerText }}</span>
    <span v-if="!tile && !tileFailure" class="muted">Drawing…</span>
    <span
      v-else-if="tile && tile.coverage < 1"
      class="warning"
      title="A short burst may be missing until every sample has been read"
    >
      Refining, {{ formatPercent(tile.coverage, 0) }}%
    </span>
  </div>
</template>

<style scoped>
.row {
  padding: 0 var(--gap);
  white-space: nowrap;
}

.reading {
  margin-right: 12px;
}
</style>
