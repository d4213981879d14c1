<script setup lang="ts">
import { CirclePause, TriangleAlert } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import { getSurveyJobTag } from '../../../src-preload/contract/shell.ts'
import { formatCountedNoun } from '../../../src-preload/shared/signalText.ts'
import { callMain } from '../../api.ts'
import JobLine from '../../shell/JobLine.vue'
import { useJobs } from '../../stores/jobs.ts'
import QuestionLine from './QuestionLine.vue'
import { useSurveySession } from './session.ts'

defineEmits<{ showFailures: [] }>()
const { surveyId, overview, error } = useSurveySession()
const jobs = useJobs()
const job = computed(() => jobs.jobs.find(({ tag }) => tag === getSurveyJobTag(surveyId)))
const pendingCount = computed(() => overview.value?.captureCounts.pending ?? 0)
const failedCount = computed(() => overview.value?.captureCounts.failed ?? 0)
const questions = computed(() => overview.value?.questions ?? [])
</script>

<template>
  <section
    v-if="job || error || pendingCount + failedCount + questions.length > 0"
    class="status scrolls"
    aria-label="Scan"
  >
    <JobLine v-if="job" :job="job" />
    <div v-else-if="pendingCount > 0" class="row">
      <CirclePause class="muted" :size="16" />
      Not scanned yet: {{ formatCountedNoun(pendingCount, 'capture') }}
      <NButton size="small" @click="callMain('surveys.rescan', { surveyId })">Resume</NButton>
    </div>
    <QuestionLine
      v-for="question in questions"
      :key="`${question.extension} ${question.option}`"
      :survey-id="surveyId"
      :question="question"
    />
    <div v-if="failedCount > 0" class="row">
      <TriangleAlert class="warning" :size="16" />
      {{ formatCountedNoun(failedCount, 'file') }} could not be read
      <NButton size="small" @click="$emit('showFailures')">Show why</NButton>
    </div>
    <p v-if="error" class="danger" role="alert">{{ error }}</p>
  </section>
</template>

<style scoped>
.status {
  display: grid;
  flex: none;
  grid-template-columns: minmax(0, 1fr);
  gap: 6px;
  max-height: 160px;
  padding: 6px var(--gap);
  border: 1px solid var(--border);
  border-radius: 7px;
  background: var(--surface);
}
</style>
