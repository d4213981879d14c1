<script setup lang="ts">
import { FileText } from '@lucide/vue'
import { refDebounced } from '@vueuse/core'
import { NCheckbox, NCheckboxGroup, NInput } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import { callMain } from '../api.ts'
import AnalystInput from '../components/AnalystInput.vue'
import DocumentView from '../components/document/DocumentView.vue'
import ExportButtons from '../components/document/ExportButtons.vue'
import EmptyState from '../components/EmptyState.vue'
import FormField from '../components/FormField.vue'
import NeedsRun from '../components/NeedsRun.vue'
import PageFrame from '../components/PageFrame.vue'
import PanelCard from '../components/PanelCard.vue'
import { useExperimentSummary } from '../composables/useExperimentSummary.ts'
import { useQuery } from '../composables/useQuery.ts'
import { useNavigation, type Routes } from '../stores/navigation.ts'
import { useWorkspace } from '../stores/workspace.ts'

const DEBOUNCE_MS = 500

const props = defineProps<Routes['reports']>()
const { navigateTo } = useNavigation()
const workspace = useWorkspace()
const formatExperiment = useExperimentSummary()

const runIds = computed(() => {
  const present = workspace.runs.map(({ id }) => id)
  return props.runIds?.filter((id) => present.includes(id)).toSorted((a, b) => a - b) ?? present.slice(0, 1)
})
const recordingIds = computed(
  () => props.recordingIds?.filter((id) => workspace.recordings.some((other) => other.id === id)) ?? [],
)
const subjects = computed(() => ({ runIds: runIds.value, recordingIds: recordingIds.value }))
const isEmpty = computed(() => runIds.value.length + recordingIds.value.length === 0)
const hasSubjects = computed(() => workspace.runs.length + workspace.recordings.length > 0)

const draft = ref<{ title: string; notes: string }>()
void callMain('reports.draft', {}).then((saved) => (draft.value = saved))
const written = computed(() => draft.value && { ...draft.value })
watch(written, (now, before) => now && before && callMain('reports.saveDraft', now))
const debounced = refDebounced(written, DEBOUNCE_MS)

const { data: preview } = useQuery(
  () =>
    isEmpty.value
      ? undefined
      : callMain('reports.preview', { title: '', notes: '', ...debounced.value, ...subjects.value }),
  ['runs', 'labels', 'settings'],
)
</script>

<template>
  <PageFrame title="Reports">
    <template v-if="draft && hasSubjects" #actions>
      <ExportButtons
        :disabled="isEmpty"
        :save="
          (format) => callMain('reports.export', { title: '', notes: '', ...draft, ...subjects, format })
        "
      />
    </template>
    <NeedsRun
      v-if="!hasSubjects"
      :icon="FileText"
      title="Nothing to report yet"
      text="A report gathers the results of runs, their thresholds and hashes, the classes you discovered and your notes in one file."
    />
    <div v-else-if="draft" class="layout">
      <PanelCard title="Runs">
        <NCheckboxGroup
          :value="runIds"
          class="stack"
          style="gap: 8px"
          @update:value="navigateTo('reports', { ...subjects, runIds: $event.map(Number) })"
        >
          <NCheckbox v-for="run in workspace.runs" :key="run.id" :value="run.id">
            <div class="truncate">
              <span class="muted number">#{{ run.id }}</span> {{ run.name }}
            </div>
            <div class="truncate muted small">{{ formatExperiment(run.experiment) }}</div>
          </NCheckbox>
        </NCheckboxGroup>
        <template v-if="workspace.recordings.length > 0">
          <h3>Recordings</h3>
          <NCheckboxGroup
            :value="recordingIds"
            class="stack"
            style="gap: 8px"
            aria-label="Recordings"
            @update:value="navigateTo('reports', { ...subjects, recordingIds: $event.map(Number) })"
          >
            <NCheckbox v-for="{ id, name } in workspace.recordings" :key="id" :value="id"
              ><div class="truncate">{{ name }}</div></NCheckbox
            >
          </NCheckboxGroup>
        </template>
      </PanelCard>
      <div class="preview scrolls" data-testid="preview">
        <DocumentView v-if="preview" :document="preview" />
        <EmptyState
          v-else-if="isEmpty"
          :icon="FileText"
          title="Nothing chosen"
          text="Tick the runs and recordings to report on."
        />
      </div>
      <PanelCard title="Report details">
        <div class="stack" style="gap: 8px">
          <FormField label="Title">
            <NInput v-model:value="draft.title" :maxlength="200" :placeholder="preview?.title ?? ''" />
          </FormField>
          <FormField label="Analyst" hint="Also signs the labels that you give from now on">
            <AnalystInput />
          </FormField>
          <FormField label="Notes">
            <NInput
              v-model:value="draft.notes"
              type="textarea"
              :rows="6"
              :maxlength="100_000"
              :resizable="false"
              placeholder="What you found, and what the reader should do"
            />
          </FormField>
        </div>
      </PanelCard>
    </div>
  </PageFrame>
</template>

<style scoped>
.layout {
  display: grid;
  grid-template: minmax(0, 1fr) max-content / 320px minmax(0, 1fr);
  gap: var(--gap);
  height: 100%;
}

.preview {
  grid-row: span 2;
}

h3 {
  margin: 16px 0 8px;
  font-size: 13px;
  font-weight: 600;
}

:deep(.n-checkbox__label) {
  min-width: 0;
}
</style>
