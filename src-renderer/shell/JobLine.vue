<script setup lang="ts">
import { NButton } from 'naive-ui'
import type { JobStatus } from '../../src-preload/contract/types/jobs.ts'
import { formatDuration } from '../../src-preload/shared/format.ts'
import ProgressBar from '../components/ProgressBar.vue'
import { useJobs } from '../stores/jobs.ts'

defineProps<{ job: JobStatus }>()
const { cancel } = useJobs()
</script>

<template>
  <div class="row small">
    <NButton size="tiny" :aria-label="`Cancel ${job.title}`" @click="cancel(job.id)">Cancel</NButton>
    <ProgressBar
      v-if="job.state === 'running'"
      style="flex: 0 0 120px"
      :fraction="job.progress?.fraction"
      :label="job.title"
    />
    <span class="truncate">
      {{ job.title }}
      <span v-if="job.state === 'running'" class="muted number">
        · {{ job.progress?.stage ?? 'Starting' }}
        <template v-if="job.progress?.secondsLeft !== undefined">
          · {{ formatDuration(job.progress.secondsLeft) }} left
        </template>
      </span>
    </span>
    <span
      v-if="job.progress?.notice"
      class="warning truncate"
      style="flex-shrink: 1000; min-width: 160px"
      role="status"
      :title="job.progress.notice"
    >
      {{ job.progress.notice }}
    </span>
  </div>
</template>
