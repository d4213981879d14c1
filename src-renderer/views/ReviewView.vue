<script setup lang="ts">
import { Tags } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed, ref, useTemplateRef, watchPostEffect } from 'vue'
import { callMain } from '../api.ts'
import EmptyState from '../components/EmptyState.vue'
import NeedsRun from '../components/NeedsRun.vue'
import PageFrame from '../components/PageFrame.vue'
import ReviewLayout from '../components/review/ReviewLayout.vue'
import SourcePicker, { type Source } from '../components/review/SourcePicker.vue'
import { useQuery } from '../composables/useQuery.ts'
import { useNavigation, type Routes } from '../stores/navigation.ts'
import { useWorkspace } from '../stores/workspace.ts'

const props = defineProps<Routes['review']>()
const { navigateTo } = useNavigation()
const workspace = useWorkspace()

const { data: state } = useQuery(async () => {
  const reviews = await callMain('review.list', {})
  const latest = reviews.at(0)
  const lineage = latest ? await callMain('learning.lineage', { runId: latest.runId }) : []
  const resumed = latest && {
    runId: lineage.find(({ inUse }) => inUse)?.run.id,
    datasetId: latest.kind === 'applied' ? (latest.datasetId ?? undefined) : undefined,
    recordingId: latest.recordingId ?? undefined,
  }
  return { reviews, resumed }
}, ['scorings', 'runs', 'datasets', 'bursts'])

/** Without parameters, the screen takes up the latest review, with the model that is in use. */
const requested = computed(() => ({ ...((props.runId ?? props.datasetId) ? props : state.value?.resumed) }))
const run = computed(
  () => workspace.runs.find(({ id }) => id === requested.value.runId) ?? workspace.runs.at(0),
)
const dataset = computed(() => workspace.datasets.find(({ id }) => id === requested.value.datasetId))
const recording = computed(() => workspace.recordings.find(({ id }) => id === requested.value.recordingId))
const source = computed((): Source =>
  recording.value ? { recordingId: recording.value.id } : { datasetId: dataset.value?.id },
)
const sourceName = computed(() =>
  recording.value ? `the bursts of ${recording.value.name}` : dataset.value?.name,
)
const review = computed(() =>
  state.value?.reviews.find(({ runId, kind, datasetId, recordingId }) => {
    if (runId !== run.value?.id) return false
    if (recording.value) return recordingId === recording.value.id
    return dataset.value ? kind === 'applied' && datasetId === dataset.value.id : kind === 'test'
  }),
)

const choose = (runId: number, chosen: Source) => navigateTo('review', { runId, ...chosen })

const starting = ref(false)
async function start(runId: number) {
  const chosen = source.value
  choose(runId, chosen)
  starting.value = true
  await callMain('review.start', { runId, ...chosen }).finally(() => (starting.value = false))
}

async function importModel() {
  const runId = await callMain('models.import', {})
  if (runId !== null)
    choose(runId, sourceName.value ? source.value : { datasetId: workspace.datasets.at(0)?.id })
}

const startButton = useTemplateRef<InstanceType<typeof NButton>>('startButton')
watchPostEffect(() => startButton.value?.$el.focus())
</script>

<template>
  <ReviewLayout v-if="run && review" :key="review.id" :review="review" :run="run" @adopted="start">
    <SourcePicker :run="run" :source="source" @choose="choose" />
  </ReviewLayout>

  <PageFrame v-else title="Review">
    <template v-if="run && state" #controls
      ><SourcePicker :run="run" :source="source" @choose="choose"
    /></template>
    <template #actions><NButton @click="importModel">Import a model…</NButton></template>
    <NeedsRun
      v-if="!run"
      :icon="Tags"
      title="No model to apply yet"
      text="Review sorts what a run rejects into candidate classes, for you to label and to teach it. Train a run first, or import a model."
    />
    <EmptyState
      v-else-if="state && (sourceName || run.experiment)"
      :icon="Tags"
      :title="sourceName ? `Apply ${run.name} to ${sourceName}` : `Review the test frames of ${run.name}`"
      :text="`The ${recording ? 'bursts' : 'frames'} that it rejects at δ = ${run.acceptance} are sorted into candidate classes for you to label. Any true classes stay hidden unless you ask for them.`"
    >
      <NButton ref="startButton" type="primary" :loading="starting" @click="start(run.id)"
        >Cluster the rejects</NButton
      >
      <NButton @click="navigateTo('library')">Import other data</NButton>
    </EmptyState>
    <EmptyState
      v-else-if="state"
      :icon="Tags"
      title="Choose a dataset"
      :text="`${run.name} has no test frames in this workspace. Choose a dataset or a recording above, or import one. It needs no labels.`"
    >
      <NButton type="primary" @click="navigateTo('library')">Import data</NButton>
    </EmptyState>
  </PageFrame>
</template>
