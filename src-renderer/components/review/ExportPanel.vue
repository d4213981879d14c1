<script setup lang="ts">
import { NButton } from 'naive-ui'
import { callMain } from '../../api.ts'
import { useNotices } from '../../stores/notices.ts'
import { useReviewSession } from './session.ts'

const emit = defineEmits<{ close: [] }>()
const { review, source, progress } = useReviewSession()
const { showSaved } = useNotices()
const { runId } = review

const EXPORTS = [
  {
    name: 'Labelled frames as .npz',
    text: 'Samples, labels, SNR and groups, ready to train on. Unsure frames are left out.',
    needsLabels: true,
    write: () => callMain('labels.export', { ...source, runId, format: 'npz' }),
  },
  {
    name: 'Labelled frames as CSV',
    text: 'A frame a line, with its label, who gave it and when, the note, and the samples.',
    needsLabels: true,
    write: () => callMain('labels.export', { ...source, runId, format: 'csv' }),
  },
  {
    name: 'The model',
    text: 'One file with its weights, classes, input contract and thresholds. It holds no samples.',
    write: () => callMain('models.export', { runId }),
  },
  {
    name: 'The model with samples',
    text: 'Also frames of its training data, for replay and for nearest examples. Their licence and secrecy then apply to the file.',
    write: () => callMain('models.export', { runId, withSamples: true }),
  },
]

async function save(write: () => Promise<string | null>) {
  emit('close')
  showSaved(await write())
}
</script>

<template>
  <div class="exports">
    <template v-for="{ name, text, needsLabels, write } in EXPORTS" :key="name">
      <NButton :disabled="needsLabels && !progress?.labels.length" @click="save(write)">{{ name }}</NButton>
      <p class="muted small">{{ text }}</p>
    </template>
  </div>
</template>

<style scoped>
.exports {
  display: grid;
  grid-template-columns: auto 1fr;
  align-items: center;
  gap: var(--gap);
}
</style>
