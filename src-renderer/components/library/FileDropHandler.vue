<script setup lang="ts">
import { FileDown } from '@lucide/vue'
import { useEventListener } from '@vueuse/core'
import { computed, defineAsyncComponent as lazy, ref } from 'vue'
import { admitFiles } from '../../api.ts'
import { useNavigation, type Routes } from '../../stores/navigation.ts'
import { useNotices } from '../../stores/notices.ts'
import EmptyState from '../EmptyState.vue'
import { useImportQueue } from './importQueue.ts'

const ImportDialog = lazy(() => import('./ImportDialog.vue'))

const importQueue = useImportQueue()
const navigation = useNavigation()
const notices = useNotices()
const first = computed(() => importQueue.waiting.at(0))

/** Each element under a drag is entered and left, so they are counted. */
const dragDepth = ref(0)
const onFileDrag = (
  type: 'dragenter' | 'dragleave' | 'dragover' | 'drop',
  action?: (files: File[]) => unknown,
) =>
  useEventListener(document.body, type, (event) => {
    if (!event.dataTransfer?.types.includes('Files')) return
    event.preventDefault()
    action?.([...event.dataTransfer.files])
  })
onFileDrag('dragenter', () => dragDepth.value++)
onFileDrag('dragleave', () => dragDepth.value--)
onFileDrag('dragover')
onFileDrag('drop', (files) => {
  dragDepth.value = 0
  return admitFiles(files).then(importQueue.open, notices.showError)
})

/** An analyst who has gone to another screen meanwhile is left there. */
async function showImported(added: Promise<Routes['library']>) {
  const { direct } = importQueue.waiting.shift() ?? {}
  const { screen } = navigation
  const route = await added.catch(notices.showError)
  if (!route) return
  if (navigation.screen !== screen) notices.showSuccess('Added to the library.')
  else if (direct && route.recordingId) navigation.navigateTo('recordings', route)
  else navigation.navigateTo('library', route)
}
</script>

<template>
  <ImportDialog
    v-if="first"
    :key="first.files.map(({ token }) => token).join()"
    v-bind="first"
    @close="importQueue.waiting.shift()"
    @separate="importQueue.separate"
    @submit="showImported"
  />
  <EmptyState
    v-if="dragDepth > 0"
    class="drop"
    :icon="FileDown"
    title="Drop to open"
    text="A directory or several captures become a survey. One capture opens by itself. Files of labelled frames become one dataset."
  />
</template>

<style scoped>
.drop {
  position: fixed;
  inset: 0;
  z-index: 10;
  outline: 2px dashed var(--accent);
  outline-offset: -16px;
  background: color-mix(in srgb, var(--surface) 92%, transparent);
  pointer-events: none;
}
</style>
