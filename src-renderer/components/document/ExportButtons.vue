<script setup lang="ts">
import { NButton, NButtonGroup } from 'naive-ui'
import { ref } from 'vue'
import { DOCUMENT_FORMATS, type DocumentFormat } from '../../../src-preload/contract/documents.ts'
import { useNotices } from '../../stores/notices.ts'

/** `save` gives the file's name, or null if the user cancels. */
const props = defineProps<{ save: (format: DocumentFormat) => Promise<string | null>; disabled?: boolean }>()
const notices = useNotices()
const busy = ref<DocumentFormat>()

async function exportFormat(format: DocumentFormat) {
  busy.value = format
  notices.showSaved(await props.save(format).finally(() => (busy.value = undefined)))
}
</script>

<template>
  <span class="muted small">Export</span>
  <NButtonGroup>
    <NButton
      v-for="format in DOCUMENT_FORMATS"
      :key="format"
      :aria-label="`Export ${format.toUpperCase()}`"
      :loading="busy === format"
      :disabled="disabled || busy !== undefined"
      @click="exportFormat(format)"
    >
      {{ format.toUpperCase() }}
    </NButton>
  </NButtonGroup>
</template>
