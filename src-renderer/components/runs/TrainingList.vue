<script setup lang="ts">
import type { Training } from '../../../src-preload/contract/types/runs.ts'
import { useExperimentSummary } from '../../composables/useExperimentSummary.ts'
import { useJobs } from '../../stores/jobs.ts'
import PanelCard from '../PanelCard.vue'
import { formatTrainingState } from './trainingStates.ts'

defineProps<{ trainings: Training[]; selectedId?: number }>()
defineEmits<{ select: [id: number] }>()
const jobs = useJobs()
const formatExperiment = useExperimentSummary()

function formatState(training: Training) {
  const job = jobs.findTrainingJob(training.id)
  return job?.state === 'running'
    ? `${Math.floor(100 * (job.progress?.fraction ?? 0))}%`
    : formatTrainingState(training)
}
</script>

<template>
  <PanelCard title="Not finished" flush style="flex: none; max-height: 40%">
    <table class="data" style="table-layout: fixed">
      <tbody>
        <tr
          v-for="training in trainings"
          :key="training.id"
          class="pickable"
          :class="{ selected: training.id === selectedId }"
          tabindex="0"
          @click="$emit('select', training.id)"
          @keydown.enter="$emit('select', training.id)"
        >
          <td>
            <div class="truncate">{{ training.name }}</div>
            <div class="truncate muted small">{{ formatExperiment(training.experiment) }}</div>
          </td>
          <td class="number" :class="{ danger: training.state === 'failed' }" style="width: 100px">
            {{ formatState(training) }}
          </td>
        </tr>
      </tbody>
    </table>
  </PanelCard>
</template>
