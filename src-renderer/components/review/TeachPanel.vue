<script setup lang="ts">
import { NAlert, NButton, NCheckbox, NCheckboxGroup, NRadio, NRadioGroup } from 'naive-ui'
import { computed, ref, shallowRef, useTemplateRef, watchPostEffect } from 'vue'
import type { LineageEntry } from '../../../src-preload/contract/types/review.ts'
import { callMain, CallError } from '../../api.ts'
import { useDiscardPrompt } from '../../composables/useDiscardPrompt.ts'
import { useQuery } from '../../composables/useQuery.ts'
import { useJobs } from '../../stores/jobs.ts'
import ClassTag from '../ClassTag.vue'
import ProgressBar from '../ProgressBar.vue'
import LearningMetrics from './LearningMetrics.vue'
import { useReviewSession } from './session.ts'

const emit = defineEmits<{ adopted: [runId: number]; close: [] }>()

const MODES = {
  replay:
    'Replay: fine-tunes on the labelled frames and on stored examples of the old classes, and sets new thresholds.',
  instant: 'Instant: adds class statistics in seconds. It cannot separate classes whose embeddings overlap.',
}

const { review, run, overview, progress, formatItemCount } = useReviewSession()
const jobs = useJobs()
const { data: burstClasses } = useQuery(
  async () => (review.recordingId ? callMain('learning.burstClasses', {}) : undefined),
  ['labels'],
)
const candidates = computed(() => {
  const labels = (review.recordingId ? burstClasses.value : progress.value?.labels) ?? []
  return labels
    .filter(({ label }) => label.kind === 'class')
    .map((labelled) => {
      const { label, frames } = labelled
      const isNew = !run.value.classes.includes(label.name)
      // How many frames a burst gives is known only once it is cut.
      const missingCount =
        isNew && !review.recordingId ? Math.max((overview.value?.minExampleCount ?? 0) - frames, 0) : 0
      const state = missingCount
        ? `needs ${missingCount} more`
        : isNew
          ? 'a new class'
          : 'more of a known class'
      const origin =
        'recordingCount' in labelled && labelled.recordingCount !== 1
          ? ` in ${labelled.recordingCount} recordings`
          : ''
      return {
        name: label.name,
        description: `${formatItemCount(frames)}${origin}, ${state}`,
        disabled: missingCount > 0,
        suggested:
          isNew && !missingCount && progress.value?.labels.some((own) => own.label.name === label.name),
      }
    })
})
const checkedItems = ref<string[]>()
const classes = computed(
  () => checkedItems.value ?? candidates.value.filter(({ suggested }) => suggested).map(({ name }) => name),
)
const mode = ref<keyof typeof MODES>('replay')
const teaching = ref(false)
const failure = ref<string>()
const child = shallowRef<LineageEntry>()
const job = computed(() => jobs.jobs.find(({ tag }) => tag === `teaching ${review.runId}`))

async function teach() {
  teaching.value = true
  failure.value = undefined
  try {
    const runId = await callMain('learning.teach', {
      reviewId: review.id,
      mode: mode.value,
      classes: classes.value,
    })
    child.value = (await callMain('learning.lineage', { runId })).find(
      (relative) => relative.run.id === runId,
    )
  } catch (error) {
    if (!(error instanceof CallError)) throw error
    if (error.kind !== 'cancelled') failure.value = error.message
  } finally {
    teaching.value = false
  }
}

async function adopt(runId: number) {
  await callMain('learning.adopt', { runId })
  emit('adopted', runId)
}

const promptToDiscard = useDiscardPrompt()
const discard = (id: number) =>
  promptToDiscard('Discard the candidate?', 'The taught model is deleted. Your labels stay.', async () => {
    await callMain('deletion.perform', { kind: 'run', id })
    child.value = undefined
  })

const next = useTemplateRef<InstanceType<typeof NButton>>('next')
watchPostEffect(() => next.value?.$el.focus())
</script>

<template>
  <div v-if="child?.learning" class="stack">
    <p>
      The candidate is <strong>{{ child.run.name }}</strong>. The present model stays in use until you adopt
      it.
    </p>
    <LearningMetrics :learning="child.learning" />
    <div class="row">
      <NButton @click="discard(child.run.id)">Discard and try again</NButton>
      <span class="grow" />
      <NButton @click="emit('close')">Decide later</NButton>
      <NButton ref="next" type="primary" @click="adopt(child.run.id)">Adopt</NButton>
    </div>
  </div>

  <div v-else-if="teaching" class="stack">
    <p>{{ job?.progress?.stage ?? 'Starting' }}…</p>
    <ProgressBar :fraction="job?.progress?.fraction" label="Teaching" />
    <div class="row">
      <span class="grow muted small">If you close this, the result waits in the lineage.</span>
      <NButton :disabled="!job" @click="job && jobs.cancel(job.id)">Cancel</NButton>
    </div>
  </div>

  <p v-else-if="candidates.length === 0" class="muted">
    Label a cluster with a class name first (L). Noise and unsure frames are not taught.
  </p>

  <div v-else class="stack">
    <NCheckboxGroup
      :value="classes"
      class="choices"
      aria-label="Classes to teach"
      @update:value="checkedItems = $event.map(String)"
    >
      <NCheckbox
        v-for="{ name, description, disabled } in candidates"
        :key="name"
        :value="name"
        :disabled="disabled"
      >
        <span class="row">
          <ClassTag :name="name" />
          <span class="muted">{{ description }}</span>
        </span>
      </NCheckbox>
    </NCheckboxGroup>
    <NRadioGroup v-model:value="mode" class="choices" name="mode" aria-label="How to learn">
      <NRadio v-for="(text, value) in MODES" :key="value" :value="value">{{ text }}</NRadio>
    </NRadioGroup>
    <NAlert v-if="failure" type="error" :show-icon="false">{{ failure }}</NAlert>
    <div class="row">
      <span class="grow muted small">
        About a fifth of each new class is held out for evaluation.
        <template v-if="review.recordingId">
          A new class needs {{ overview?.minExampleCount }} frames, and a burst gives one for each thousand
          symbols or so.
        </template>
      </span>
      <NButton ref="next" type="primary" :disabled="classes.length === 0" @click="teach">Teach</NButton>
    </div>
  </div>
</template>

<style scoped>
.choices {
  display: grid;
  gap: 6px;
  padding-bottom: var(--gap);
  border-bottom: 1px solid var(--border);
}
</style>
