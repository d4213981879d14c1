<script setup lang="ts">
import { Download, Eye, EyeOff, GitBranch, History, Keyboard, Redo2, Undo2 } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import type { LogLine } from '../../../src-preload/contract/types/labels.ts'
import { formatLogEntry } from '../../../src-preload/shared/labelText.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import { useReviewSession, type Overlay } from './session.ts'

const session = useReviewSession()
const { review, progress, reveal, overlay, enqueueAction } = session
const workspace = useWorkspace()

const buttons = computed(() => {
  const createHistoryButton = (name: string, key: string, lines: LogLine[] = []) => ({
    name,
    title: lines.length > 0 ? `${name}: ${formatLogEntry(lines)} (${key})` : name,
    disabled: lines.length === 0,
  })
  const createOverlayButton = (name: string, key: string, opened: Overlay) => ({
    name,
    title: `${name} (${key})`,
    disabled: false,
    action: () => (overlay.value = opened),
  })
  const hasTruth = workspace.datasets.some(({ id, classes }) => id === review.datasetId && classes.length > 0)
  const truth = reveal.value ? 'Hide true classes' : 'Show true classes'
  return [
    { icon: Undo2, action: session.undo, ...createHistoryButton('Undo', 'Ctrl+Z', progress.value?.undo) },
    { icon: Redo2, action: session.redo, ...createHistoryButton('Redo', 'Ctrl+Y', progress.value?.redo) },
    { icon: History, ...createOverlayButton('Label log', 'H', 'log') },
    {
      icon: reveal.value ? Eye : EyeOff,
      action: session.toggleReveal,
      name: truth,
      title: `${truth} (X)`,
      disabled: !hasTruth,
    },
    { icon: GitBranch, ...createOverlayButton('Lineage', 'F', 'lineage') },
    { icon: Download, ...createOverlayButton('Export', 'E', 'export') },
    { icon: Keyboard, ...createOverlayButton('Keyboard shortcuts', '?', 'shortcuts') },
  ]
})
</script>

<template>
  <div class="row icons">
    <NButton
      v-for="({ icon, name, title, disabled, action }, index) in buttons"
      :key="index"
      v-bind="{ title, disabled }"
      :aria-label="name"
      quaternary
      @click="enqueueAction(action)"
    >
      <component :is="icon" :size="16" />
    </NButton>
  </div>
  <NButton type="primary" title="Teach the model the labelled classes (T)" @click="overlay = 'teach'"
    >Teach…</NButton
  >
</template>

<style scoped>
.icons {
  gap: 0;
}

.icons > * {
  padding: 0 9px;
}
</style>
