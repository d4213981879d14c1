<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import { MAX_COMPARED_RUNS } from '../../../src-preload/contract/shell.ts'
import type { Study, Training } from '../../../src-preload/contract/types/runs.ts'
import { callMain } from '../../api.ts'
import { useDeletePrompt } from '../../composables/useDeletePrompt.ts'
import { useQuery } from '../../composables/useQuery.ts'
import { useJobs } from '../../stores/jobs.ts'
import { useNavigation } from '../../stores/navigation.ts'
import DocumentView from '../document/DocumentView.vue'
import ExportButtons from '../document/ExportButtons.vue'
import PanelCard from '../PanelCard.vue'
import ProgressBar from '../ProgressBar.vue'

const props = defineProps<{ study: Study }>()
const { id } = props.study
const { navigateTo } = useNavigation()
const promptToDelete = useDeletePrompt()
const jobs = useJobs()

const statusKey = computed(() => `${props.study.state} ${props.study.finished}`)
const { data: results, error } = useQuery(
  () => (statusKey.value ? callMain('studies.results', { id }) : undefined),
  [],
  { quiet: true },
)
const { data: trainings } = useQuery(() => callMain('studies.trainings', { id }), ['trainings'])
const current = computed(() => trainings.value?.find((training) => jobs.findTrainingJob(training.id)))
const done = computed(() => {
  const currentFraction = current.value && jobs.findTrainingJob(current.value.id)?.progress?.fraction
  return (props.study.finished + (currentFraction ?? 0)) / props.study.total
})

/** The first few runs that share the first run's test frames. */
const comparable = computed(() => {
  const finished = trainings.value?.filter(({ runId }) => runId !== null) ?? []
  const sameTest = ({ experiment }: Training) =>
    JSON.stringify(experiment) === JSON.stringify(finished[0].experiment)
  return finished
    .filter(sameTest)
    .flatMap(({ runId }) => runId ?? [])
    .slice(0, MAX_COMPARED_RUNS)
})

const remove = () => promptToDelete('study', id)
</script>

<template>
  <div class="stack">
    <PanelCard :title="study.name" style="flex: none" data-testid="study">
      <template #actions>
        <ExportButtons
          :disabled="study.finished === 0"
          :save="(format) => callMain('studies.export', { id, format })"
        />
        <NButton v-if="study.state === 'queued'" @click="callMain('studies.stop', { id })"
          >Cancel study</NButton
        >
        <NButton
          v-else-if="study.state !== 'finished'"
          type="primary"
          @click="callMain('studies.resume', { id })"
          >Resume</NButton
        >
        <NButton @click="remove">Delete</NButton>
      </template>
      <div class="row">
        <span class="truncate grow" :class="error ? 'danger' : 'muted'">{{
          error ?? results?.subtitle
        }}</span>
        <NButton
          v-if="comparable.length > 0 && !current"
          text
          type="primary"
          @click="navigateTo('compare', { runIds: comparable })"
        >
          Open in Compare
        </NButton>
        <NButton v-if="current" text type="primary" @click="navigateTo('runs', { trainingId: current.id })">
          Watch {{ current.name }}
        </NButton>
        <ProgressBar
          v-if="study.state !== 'finished'"
          :fraction="done"
          label="Trainings done"
          style="width: 140px"
        />
      </div>
    </PanelCard>
    <div class="scrolls"><DocumentView v-if="results" :document="results" /></div>
  </div>
</template>
