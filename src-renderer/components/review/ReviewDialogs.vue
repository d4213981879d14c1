<script setup lang="ts">
import { NModal } from 'naive-ui'
import { computed } from 'vue'
import type { Shortcut } from '../../composables/useShortcuts.ts'
import ExportPanel from './ExportPanel.vue'
import LabelLog from './LabelLog.vue'
import LabelPrompts from './LabelPrompts.vue'
import LineagePanel from './LineagePanel.vue'
import { useReviewSession, type Overlay } from './session.ts'
import ShortcutSheet from './ShortcutSheet.vue'
import TeachPanel from './TeachPanel.vue'

defineProps<{ shortcuts: Shortcut[] }>()
const emit = defineEmits<{ adopted: [runId: number] }>()

const DIALOGS: Partial<Record<Overlay, { title: string; width: number }>> = {
  teach: { title: 'Teach the model', width: 680 },
  lineage: { title: 'Lineage', width: 720 },
  log: { title: 'Label log', width: 1000 },
  export: { title: 'Export', width: 600 },
  shortcuts: { title: 'Keyboard shortcuts', width: 940 },
}

const { overlay, review } = useReviewSession()
const dialog = computed(() => overlay.value && DIALOGS[overlay.value])
const close = () => (overlay.value = undefined)

function adopted(runId: number) {
  close()
  emit('adopted', runId)
}
</script>

<template>
  <LabelPrompts />
  <NModal
    v-if="dialog"
    show
    preset="card"
    size="small"
    :title="dialog.title"
    :aria-label="dialog.title"
    :style="{ width: `min(${dialog.width}px, 94vw)` }"
    :auto-focus="overlay !== 'teach'"
    @update:show="close"
  >
    <TeachPanel v-if="overlay === 'teach'" @adopted="adopted" @close="close" />
    <LineagePanel v-else-if="overlay === 'lineage'" :run-id="review.runId" @adopted="adopted" />
    <LabelLog v-else-if="overlay === 'log'" />
    <ExportPanel v-else-if="overlay === 'export'" @close="close" />
    <ShortcutSheet v-else :shortcuts="shortcuts" />
  </NModal>
</template>
