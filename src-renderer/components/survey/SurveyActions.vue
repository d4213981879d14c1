<script setup lang="ts">
import { ChevronDown, Ellipsis } from '@lucide/vue'
import { NButton, NDropdown, useDialog } from 'naive-ui'
import { ref } from 'vue'
import { DOCUMENT_FORMATS, type DocumentFormat } from '../../../src-preload/contract/documents.ts'
import type { Survey } from '../../../src-preload/contract/types/surveys.ts'
import { callMain } from '../../api.ts'
import { useRenamePrompt } from '../../composables/useRenamePrompt.ts'
import { useNotices } from '../../stores/notices.ts'
import { useSurveyIntake } from './intake.ts'

const props = defineProps<{ survey: Survey }>()
const dialog = useDialog()
const notices = useNotices()
const intake = useSurveyIntake()
const promptForName = useRenamePrompt()
const isExporting = ref(false)

function confirmDeletion({ id: surveyId, name }: Survey): void {
  dialog.warning({
    title: `Delete "${name}"?`,
    content:
      'Its scan results and notes are deleted. The capture files are not touched, and the signal library keeps its types and labels.',
    positiveText: 'Delete',
    negativeText: 'Keep',
    onPositiveClick: () => callMain('surveys.delete', { surveyId }),
  })
}

const COMMANDS: Record<string, (survey: Survey) => unknown> = {
  'Scan new and changed files': ({ id }) => callMain('surveys.rescan', { surveyId: id }),
  'Add a directory…': ({ id }) => intake.pickFiles(true, id),
  'Add files…': ({ id }) => intake.pickFiles(false, id),
  'Rename…': ({ id, name }) =>
    promptForName('Rename', name, (name) => callMain('surveys.update', { surveyId: id, name })),
  'Delete…': confirmDeletion,
}
const commandOptions = Object.keys(COMMANDS).map((label) => ({ label, key: label }))
const formatOptions = DOCUMENT_FORMATS.map((format) => ({ label: format.toUpperCase(), key: format }))

async function exportReport(format: DocumentFormat): Promise<void> {
  isExporting.value = true
  const saved = callMain('surveys.export', { surveyId: props.survey.id, format })
  notices.showSaved(await saved.finally(() => (isExporting.value = false)))
}
</script>

<template>
  <NDropdown
    trigger="click"
    placement="bottom-end"
    :options="commandOptions"
    @select="COMMANDS[$event](survey)"
  >
    <NButton aria-label="More actions"><Ellipsis :size="15" /></NButton>
  </NDropdown>
  <NButton @click="intake.pickFiles(true)">New survey…</NButton>
  <NDropdown trigger="click" placement="bottom-end" :options="formatOptions" @select="exportReport">
    <NButton type="primary" icon-placement="right" :loading="isExporting" :disabled="isExporting">
      <template #icon><ChevronDown :size="15" /></template>
      Report
    </NButton>
  </NDropdown>
</template>
