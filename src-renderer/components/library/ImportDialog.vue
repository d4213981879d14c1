<script setup lang="ts">
import { CircleHelp, FileX } from '@lucide/vue'
import { NButton, NCheckbox, NInput } from 'naive-ui'
import { computed, onUnmounted, ref, watch } from 'vue'
import type { PickedFile } from '../../../src-preload/contract/define.ts'
import type { ReadOptions, Selection } from '../../../src-preload/contract/types/formats.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { findUnusedName } from '../../../src-preload/shared/names.ts'
import { callMain } from '../../api.ts'
import { hasInvalidField } from '../../composables/useInvalidFields.ts'
import { useQuery } from '../../composables/useQuery.ts'
import JobLine from '../../shell/JobLine.vue'
import { useJobs } from '../../stores/jobs.ts'
import type { Routes } from '../../stores/navigation.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import EmptyState from '../EmptyState.vue'
import FormField from '../FormField.vue'
import SnrRangePicker from '../SnrRangePicker.vue'
import DatasetImportPreview from './DatasetImportPreview.vue'
import DialogFrame from './DialogFrame.vue'
import ReadOptionsForm from './ReadOptionsForm.vue'
import RecordingSummary from './RecordingSummary.vue'
import { countSelectedFrames } from './selection.ts'
import SplitLayout from './SplitLayout.vue'

/** If `direct`, a recording that raises no question is added without a click. */
const props = defineProps<{ files: PickedFile[]; direct: boolean }>()
const emit = defineEmits<{ close: []; separate: []; submit: [added: Promise<Routes['library']>] }>()
const files = props.files.map(({ token }) => token)
const title = files.length > 1 ? `Open ${files.length} files` : `Open ${props.files[0].name}`
const workspace = useWorkspace()
const jobs = useJobs()

const options = ref<ReadOptions>({})
const selection = ref<Selection>({})
const {
  data: preview,
  error,
  loading,
} = useQuery(() => callMain('library.preview', { files, options: options.value }), [], { quiet: true })
watch(options, () => (selection.value = {}))

const content = computed(() => preview.value?.content)
const dataset = computed(() => (content.value?.kind === 'dataset' ? content.value : undefined))
const opening = computed(() => jobs.jobs.findLast(({ title }) => title.startsWith('Opening')))
const siblings = computed(() => (dataset.value ? workspace.datasets : workspace.recordings))
const typedName = ref<string>()
const stem = props.files[0].name.replace(/(?<=.)(\.tar)?\.[a-z][\w-]*$/i, '').slice(0, 150)
const name = computed(
  () =>
    typedName.value ??
    findUnusedName(files.length > 1 ? `${stem} and ${files.length - 1} more` : stem, siblings.value),
)
const nameIsTaken = computed(() => siblings.value.some((other) => other.name === name.value.trim()))
const count = computed(() => dataset.value && countSelectedFrames(dataset.value, selection.value))
const ready = computed(
  () =>
    content.value &&
    !loading.value &&
    count.value !== 0 &&
    name.value.trim() &&
    !nameIsTaken.value &&
    preview.value?.questions.every(({ value }) => value !== null),
)

/** The import goes on in the job bar, and needs what the preview unpacked until it ends. */
let pendingImport: Promise<Routes['library']> | undefined
const release = () => callMain('library.release', { files })
onUnmounted(() => (pendingImport ? pendingImport.then(release, release) : release()))

function submit() {
  const request = { files, options: options.value, name: name.value }
  pendingImport = dataset.value
    ? callMain('library.import', { ...request, selection: selection.value }).then(({ id }) => ({
        datasetId: id,
      }))
    : callMain('recordings.add', request).then(({ id }) => ({ recordingId: id }))
  emit('submit', pendingImport)
}

const isPlainRecording = () => content.value?.kind === 'recording' && ready.value
if (props.direct) watch(preview, () => isPlainRecording() && submit(), { once: true, flush: 'post' })
</script>

<template>
  <DialogFrame :title="title" :width="1180" :height="820" @close="emit('close')">
    <SplitLayout>
      <template #controls>
        <FormField v-if="content" label="Name">
          <NInput
            :value="name"
            :maxlength="200"
            :status="nameIsTaken ? 'error' : undefined"
            placeholder="Name"
            @update:value="typedName = $event"
          />
          <span v-if="nameIsTaken" class="danger small">That name is taken.</span>
        </FormField>
        <ReadOptionsForm v-if="preview" v-model="options" :preview="preview" can-cut />
        <FormField v-if="dataset && dataset.snrs.length > 1" label="SNRs to import">
          <SnrRangePicker
            :model-value="selection.snr ?? null"
            :snrs="dataset.snrs"
            @update:model-value="selection.snr = $event ?? undefined"
          />
        </FormField>
        <NCheckbox v-if="dataset?.aliases.length" v-model:checked="selection.mergeAliases">
          Merge {{ dataset.aliases.map((names) => names.join(' and ')).join('; ') }}
        </NCheckbox>
      </template>
      <DatasetImportPreview v-if="dataset" v-model="selection" :dataset="dataset" />
      <RecordingSummary v-else-if="content?.kind === 'recording'" :recording="content" />
      <EmptyState
        v-else-if="preview?.problem?.answerable"
        :icon="CircleHelp"
        title="A choice is needed"
        :text="preview.problem.reason"
      />
      <EmptyState
        v-else-if="!loading"
        role="alert"
        :icon="FileX"
        title="It cannot be opened"
        :text="preview?.problem?.reason ?? error ?? ''"
      >
        <NButton v-if="Object.keys(options).length > 0" @click="options = {}">Undo my choices</NButton>
      </EmptyState>
    </SplitLayout>
    <template #status>
      <JobLine v-if="loading && opening" :job="opening" />
      <template v-else-if="dataset">
        {{ dataset.format }} · {{ formatCount(count ?? 0) }} of {{ formatCount(dataset.frames) }} frames, each
        of {{ formatCount(dataset.frameLength) }} samples
      </template>
      <template v-else-if="content?.kind === 'recording'">
        {{ content.format }}, {{ content.datatype }} · The file stays where it is, and is only read.
      </template>
    </template>
    <template #actions>
      <NButton v-if="files.length > 1" @click="emit('separate')">Open one by one</NButton>
      <NButton type="primary" :disabled="hasInvalidField || !ready" @click="submit">{{
        content?.kind === 'recording' ? 'Add recording' : 'Import'
      }}</NButton>
    </template>
  </DialogFrame>
</template>
