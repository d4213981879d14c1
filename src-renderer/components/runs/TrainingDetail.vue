<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import type { Training } from '../../../src-preload/contract/types/runs.ts'
import { createTrainingFigures } from '../../../src-preload/shared/charts/training.ts'
import { formatDuration, MISSING } from '../../../src-preload/shared/format.ts'
import { callMain } from '../../api.ts'
import { useDeletePrompt } from '../../composables/useDeletePrompt.ts'
import { useDiscardPrompt } from '../../composables/useDiscardPrompt.ts'
import { useExperimentSummary } from '../../composables/useExperimentSummary.ts'
import { useQuery } from '../../composables/useQuery.ts'
import { useJobs } from '../../stores/jobs.ts'
import FigureGrid from '../document/FigureGrid.vue'
import PanelCard from '../PanelCard.vue'
import ProgressBar from '../ProgressBar.vue'
import StatTile from '../StatTile.vue'
import { formatTrainingState } from './trainingStates.ts'

const props = defineProps<{ training: Training }>()
const { id, studyId } = props.training
const promptToDelete = useDeletePrompt()
const jobs = useJobs()
const formatExperiment = useExperimentSummary()
const job = computed(() => jobs.findTrainingJob(id))
const progress = computed(() => job.value?.progress)
const { data: curves } = useQuery(() => callMain('trainings.curves', { id }), ['curves'])
const figures = computed(() => createTrainingFigures(curves.value ?? []))
const stage = computed(() =>
  job.value?.state === 'running'
    ? (progress.value?.stage ?? 'Starting the engine')
    : formatTrainingState(props.training),
)

const promptToDiscard = useDiscardPrompt()
const discard = () =>
  promptToDiscard(`Discard "${props.training.name}"?`, 'Its set-up and its curves are deleted.', () =>
    callMain('trainings.remove', { id }),
  )
</script>

<template>
  <div class="stack">
    <PanelCard :title="training.name" :hint="formatExperiment(training.experiment)" data-testid="training">
      <template #actions>
        <NButton v-if="training.state === 'queued'" size="small" @click="callMain('trainings.stop', { id })">
          Cancel training
        </NButton>
        <template v-else-if="training.state !== 'finished' && training.studyId === null">
          <NButton size="small" type="primary" @click="callMain('trainings.resume', { id })">Resume</NButton>
          <NButton size="small" @click="discard">Discard</NButton>
        </template>
        <template v-else-if="training.state !== 'finished' && studyId !== null">
          <NButton size="small" type="primary" @click="callMain('studies.resume', { id: studyId })"
            >Resume study</NButton
          >
          <NButton size="small" @click="promptToDelete('study', studyId)">Delete study</NButton>
        </template>
      </template>
      <div class="stack">
        <div class="row" style="gap: 28px">
          <StatTile label="Stage" :value="stage" class="grow truncate" />
          <template v-if="progress">
            <StatTile label="Done" :value="String(Math.floor(100 * progress.fraction))" unit="%" />
            <StatTile
              label="Time left"
              :value="progress.secondsLeft === undefined ? MISSING : formatDuration(progress.secondsLeft)"
              style="min-width: 100px"
            />
          </template>
        </div>
        <ProgressBar v-if="job" :fraction="progress?.fraction" label="Training" />
        <p v-else-if="training.failure" class="danger" style="white-space: pre-wrap">
          {{ training.failure }}
        </p>
        <p v-else-if="training.elsewhere" class="muted">
          Another window or command on this workspace has this training.
        </p>
        <p v-else-if="training.state !== 'queued'" class="muted">
          Resuming goes on from the last checkpoint.
        </p>
      </div>
    </PanelCard>
    <PanelCard v-if="figures.length > 0" title="Training curves" flush>
      <FigureGrid :figures="figures" size="medium" />
    </PanelCard>
  </div>
</template>
