<script setup lang="ts">
import { FileQuestion, FolderOpen, Radar } from '@lucide/vue'
import { createReusableTemplate } from '@vueuse/core'
import { NButton, NSelect } from 'naive-ui'
import { computed } from 'vue'
import { callMain } from '../api.ts'
import EmptyState from '../components/EmptyState.vue'
import { useImportQueue } from '../components/library/importQueue.ts'
import PageFrame from '../components/PageFrame.vue'
import ExampleRecordingButton from '../components/recordings/ExampleRecordingButton.vue'
import RecordingLayout from '../components/recordings/RecordingLayout.vue'
import { useQuery } from '../composables/useQuery.ts'
import { releaseFocus } from '../composables/useShortcuts.ts'
import { useNavigation, type Routes } from '../stores/navigation.ts'
import { useWorkspace } from '../stores/workspace.ts'

const props = defineProps<Routes['recordings']>()
const { navigateTo } = useNavigation()
const importQueue = useImportQueue()
const workspace = useWorkspace()
const [DefinePicker, RecordingPicker] = createReusableTemplate()

const recording = computed(
  () => workspace.recordings.find(({ id }) => id === props.recordingId) ?? workspace.recordings.at(0),
)
/** Changes only when the samples, or what they mean, do. */
const reading = computed(() => {
  const { id, path, fingerprint, options } = recording.value ?? {}
  return id && JSON.stringify({ id, path, fingerprint, options })
})
const { data, error } = useQuery(
  async () => {
    const key = reading.value
    return key
      ? { key, facts: await callMain('recordings.facts', { recordingId: JSON.parse(key).id }) }
      : undefined
  },
  [],
  { quiet: true },
)
const opened = computed(() => (data.value?.key === reading.value ? data.value : undefined))

function choose(recordingId: number) {
  releaseFocus()
  navigateTo('recordings', { recordingId })
}
</script>

<template>
  <div class="screen">
    <DefinePicker>
      <NSelect
        v-if="recording"
        class="picker"
        :value="recording.id"
        :options="workspace.recordings.map(({ id, name }) => ({ value: id, label: name }))"
        :consistent-menu-width="false"
        aria-label="Recording"
        @update:value="choose"
      />
    </DefinePicker>

    <RecordingLayout
      v-if="recording && opened"
      :key="opened.key"
      :recording-id="recording.id"
      :facts="opened.facts"
      :burst="burst"
    >
      <template #picker><RecordingPicker /></template>
      <template #open><NButton @click="importQueue.pick()">Open…</NButton></template>
    </RecordingLayout>

    <PageFrame v-else title="Recordings">
      <template #controls><RecordingPicker /></template>
      <EmptyState
        v-if="!recording"
        :icon="Radar"
        title="Drop a capture on the window"
        text="SigMF, WAV or raw I/Q of any size. Wavesift finds its bursts and classifies their modulations with the starter model, with no training. The file stays where it is."
      >
        <NButton type="primary" @click="importQueue.pick()">
          <template #icon><FolderOpen :size="15" /></template>
          Open a recording
        </NButton>
        <ExampleRecordingButton />
      </EmptyState>
      <EmptyState
        v-else-if="error"
        :icon="FileQuestion"
        :title="recording.missing ? 'The file has moved' : 'The file cannot be read'"
        :text="`${recording.missing ? `It is no longer at ${recording.path}.` : error} Its bursts and labels are kept.`"
      >
        <NButton type="primary" @click="callMain('recordings.relink', { id: recording.id })"
          >Find the file</NButton
        >
      </EmptyState>
      <EmptyState v-else :icon="Radar" :title="`Opening ${recording.name}`" text="" />
    </PageFrame>
  </div>
</template>

<style scoped>
.screen {
  height: 100%;
}

.picker {
  flex: 20 1 0;
  min-width: 0;
  max-width: 280px;
}
</style>
