<script setup lang="ts">
import { FileQuestion } from '@lucide/vue'
import { NButton } from 'naive-ui'
import type { ListedRecording } from '../../../src-preload/contract/library.ts'
import { callMain } from '../../api.ts'
import { useQuery } from '../../composables/useQuery.ts'
import { useNavigation } from '../../stores/navigation.ts'
import EmptyState from '../EmptyState.vue'
import PanelCard from '../PanelCard.vue'
import EntryMenu from './EntryMenu.vue'
import ReadOptionsForm from './ReadOptionsForm.vue'
import RecordingSummary from './RecordingSummary.vue'
import SplitLayout from './SplitLayout.vue'

const props = defineProps<{ recording: ListedRecording }>()
const { id } = props.recording
const { navigateTo } = useNavigation()
const { data: preview } = useQuery(() => callMain('recordings.preview', { id }), ['recordings'])
</script>

<template>
  <PanelCard :title="recording.name" :hint="recording.path" flush>
    <template #actions
      ><NButton size="small" type="primary" @click="navigateTo('recordings', { recordingId: id })"
        >Show its bursts</NButton
      ><EntryMenu :id="id" kind="recordings" :name="recording.name"
    /></template>
    <SplitLayout v-if="preview?.content?.kind === 'recording'">
      <template #controls>
        <p class="muted small">
          {{ preview.content.format }}, {{ preview.content.datatype }}. Read in place, and never changed.
        </p>
        <ReadOptionsForm
          :model-value="recording.options"
          :preview="preview"
          @update:model-value="callMain('recordings.setOptions', { id, options: $event })"
        />
      </template>
      <RecordingSummary :recording="preview.content" />
    </SplitLayout>
    <EmptyState
      v-else-if="preview"
      :icon="FileQuestion"
      :title="recording.missing ? 'The file has moved' : 'The file cannot be read'"
      :text="
        recording.missing
          ? `It is no longer at ${recording.path}.`
          : (preview.problem?.reason ?? 'It no longer holds a recording.')
      "
    >
      <NButton type="primary" @click="callMain('recordings.relink', { id })">Find the file</NButton>
    </EmptyState>
  </PanelCard>
</template>
