<script setup lang="ts">
import { ChevronDown, Keyboard, Redo2, Undo2 } from '@lucide/vue'
import { NButton, NDropdown, useDialog } from 'naive-ui'
import { computed, ref } from 'vue'
import type { BurstExport } from '../../../src-preload/contract/bursts.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { callMain } from '../../api.ts'
import { useNavigation } from '../../stores/navigation.ts'
import { useNotices } from '../../stores/notices.ts'
import { ALL_BURSTS_FILTER } from './burstTable.ts'
import IconButton from './IconButton.vue'
import { useRecordingSession } from './session.ts'

const session = useRecordingSession()
const { recordingId, bursts, rows, filter, list, overlay, canUndo, canRedo, enqueueAction } = session
const navigation = useNavigation()
const notices = useNotices()
const dialog = useDialog()

const EXPORTS: Record<BurstExport, string> = {
  annotations: 'SigMF annotations',
  recording: 'SigMF annotations with a copy of the samples',
  snippets: 'A SigMF snippet for each burst',
  csv: 'The burst table as CSV',
}

async function save(as: BurstExport) {
  const numbers = filter.value === ALL_BURSTS_FILTER ? undefined : rows.value.map(({ number }) => number)
  const written = await callMain('bursts.export', { recordingId, as, numbers })
  if (!written?.warnings.length) return notices.showSaved(written?.saved ?? null)
  dialog.info({ title: `Saved ${written.saved}`, content: written.warnings.join(' '), positiveText: 'Close' })
}

const options = computed(() => [
  {
    type: 'group',
    key: 'files',
    label: filter.value === ALL_BURSTS_FILTER ? 'All bursts' : `The ${formatCount(rows.value.length)} listed`,
    children: Object.entries(EXPORTS).map(([key, label]) => ({ key, label })),
  },
  { type: 'divider', key: 'divider' },
  { key: 'dataset', label: 'A training dataset of labelled bursts' },
  { key: 'report', label: 'A report' },
])

function choose(key: BurstExport | 'dataset' | 'report') {
  if (key === 'dataset') overlay.value = key
  else if (key === 'report') navigation.navigateTo('reports', { runIds: [], recordingIds: [recordingId] })
  else return save(key)
}

const starting = ref(false)
async function review(runId: number) {
  starting.value = true
  await callMain('review.start', { runId, recordingId }).finally(() => (starting.value = false))
  if (navigation.screen === 'recordings') navigation.navigateTo('review', { runId, recordingId })
}
</script>

<template>
  <div class="row" style="gap: 0">
    <IconButton
      :icon="Undo2"
      name="Undo"
      keys="Ctrl+Z"
      :disabled="!canUndo"
      @click="enqueueAction(session.undo)"
    />
    <IconButton
      :icon="Redo2"
      name="Redo"
      keys="Ctrl+Y"
      :disabled="!canRedo"
      @click="enqueueAction(session.redo)"
    />
    <IconButton :icon="Keyboard" name="Keyboard shortcuts" keys="?" @click="overlay = 'shortcuts'" />
  </div>
  <slot />
  <NDropdown trigger="click" placement="bottom-end" :options="options" @select="choose">
    <NButton icon-placement="right" :disabled="bursts.length === 0">
      <template #icon><ChevronDown :size="14" /></template>
      Export
    </NButton>
  </NDropdown>
  <NButton
    type="primary"
    title="Cluster the rejected bursts, label them and teach the model"
    :loading="starting"
    :disabled="starting || bursts.length === 0 || !list?.runId"
    @click="list?.runId && review(list.runId)"
  >
    Review rejects
  </NButton>
</template>
