<script setup lang="ts">
import { AudioWaveform, FolderOpen, FolderTree, Library } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed, shallowRef } from 'vue'
import type { GeneratorSettings } from '../../src-preload/contract/types/generator.ts'
import { formatCount } from '../../src-preload/shared/format.ts'
import { callMain } from '../api.ts'
import EmptyState from '../components/EmptyState.vue'
import ExampleButton from '../components/ExampleButton.vue'
import DatasetDetail from '../components/library/DatasetDetail.vue'
import GenerateDialog from '../components/library/GenerateDialog.vue'
import { useImportQueue } from '../components/library/importQueue.ts'
import RecordingDetail from '../components/library/RecordingDetail.vue'
import PageFrame from '../components/PageFrame.vue'
import PanelCard from '../components/PanelCard.vue'
import PickList from '../components/PickList.vue'
import ExampleRecordingButton from '../components/recordings/ExampleRecordingButton.vue'
import { useNavigation, type Routes } from '../stores/navigation.ts'
import { useNotices } from '../stores/notices.ts'
import { useWorkspace } from '../stores/workspace.ts'

const props = defineProps<Routes['library']>()
const navigation = useNavigation()
const notices = useNotices()
const workspace = useWorkspace()
const importQueue = useImportQueue()
const recordings = computed(() => workspace.recordings)

const recording = computed(
  () =>
    recordings.value.find(({ id }) => id === props.recordingId) ??
    (workspace.datasets.length ? undefined : recordings.value.at(0)),
)
const dataset = computed(() =>
  recording.value
    ? undefined
    : (workspace.datasets.find(({ id }) => id === props.datasetId) ?? workspace.datasets.at(0)),
)
const datasetItems = computed(() =>
  workspace.datasets.map(({ id, name, frameCount, classes }) => ({
    id,
    title: name,
    subtitle: `${formatCount(frameCount)} frames · ${classes.length === 1 ? '1 class' : `${classes.length || 'no'} classes`}`,
  })),
)
const recordingItems = computed(() =>
  recordings.value.map(({ id, name, format, samples, missing }) => ({
    id,
    title: name,
    subtitle: missing ? 'File not found' : `${formatCount(samples)} samples · ${format}`,
  })),
)

const generator = shallowRef<{ classes: string[]; defaults: GeneratorSettings }>()

const pick = (isDirectory: boolean) => importQueue.pick({ isDirectory, direct: false })
const generate = async () => (generator.value = await callMain('library.generator', {}))
const closeDialog = () => (generator.value = undefined)

async function showImported(added: Promise<Routes['library']>) {
  closeDialog()
  const route = await added.catch(notices.showError)
  if (route && navigation.screen === 'library') navigation.navigateTo('library', route)
  else if (route) notices.showSuccess('Added to the library.')
}
</script>

<template>
  <PageFrame title="Library" subtitle="Datasets and recordings">
    <template #actions>
      <NButton @click="generate">
        <template #icon><AudioWaveform :size="15" /></template>
        Generate
      </NButton>
      <NButton @click="pick(true)">
        <template #icon><FolderTree :size="15" /></template>
        Open a directory
      </NButton>
      <NButton type="primary" @click="pick(false)">
        <template #icon><FolderOpen :size="15" /></template>
        Open files
      </NButton>
    </template>
    <div v-if="dataset || recording" class="layout">
      <div class="stack lists">
        <PanelCard v-if="datasetItems.length > 0" title="Datasets" flush>
          <PickList
            :items="datasetItems"
            :selected-id="dataset?.id"
            @select="navigation.navigateTo('library', { datasetId: $event })"
          />
        </PanelCard>
        <PanelCard v-if="recordingItems.length > 0" title="Recordings" flush>
          <PickList
            :items="recordingItems"
            :selected-id="recording?.id"
            @select="navigation.navigateTo('library', { recordingId: $event })"
          />
        </PanelCard>
      </div>
      <RecordingDetail v-if="recording" :key="recording.id" :recording="recording" />
      <DatasetDetail v-else-if="dataset" :key="dataset.id" :dataset="dataset" />
    </div>
    <EmptyState
      v-else
      :icon="Library"
      title="The library is empty"
      text="Drop a SigMF, WAV or raw capture here for a verdict on each burst, with no training. Or drop a dataset: RadioML pickles, NumPy, HDF5, MATLAB or CSV. Or see it all work first, on generated signals."
    >
      <ExampleRecordingButton />
      <ExampleButton />
    </EmptyState>

    <GenerateDialog v-if="generator" v-bind="generator" @close="closeDialog" @submit="showImported" />
  </PageFrame>
</template>

<style scoped>
.layout {
  display: grid;
  grid-template: 100% / 230px minmax(0, 1fr);
  gap: var(--gap);
  height: 100%;
}

.lists > * {
  flex: 1 1 auto;
  min-height: 90px;
}
</style>
