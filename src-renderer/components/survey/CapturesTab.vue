<script setup lang="ts">
import { NButton, NCheckbox, NPagination } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import type { SurveyOverview } from '../../../src-preload/contract/types/surveys.ts'
import { formatCount, formatWithSiPrefix, MISSING } from '../../../src-preload/shared/format.ts'
import {
  formatCountedNoun,
  formatMeasurement,
  formatSightingTime,
} from '../../../src-preload/shared/signalText.ts'
import { callMain } from '../../api.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import FormField from '../FormField.vue'
import NumberInput from '../NumberInput.vue'
import PanelCard from '../PanelCard.vue'
import { useBurstLinks } from './burstLinks.ts'
import NotesField from './NotesField.vue'

const PAGE_SIZE = 100
const MAX_LISTED_SOURCES = 20

const props = defineProps<{ overview: SurveyOverview }>()
const onlyProblems = defineModel<boolean>('onlyProblems', { required: true })
const surveyId = props.overview.survey.id
const { openInRecording } = useBurstLinks()
const page = ref(1)
watch(onlyProblems, () => (page.value = 1))
const { data } = useLiveQuery(
  'surveys.captures',
  () => ({
    surveyId,
    onlyProblems: onlyProblems.value,
    offset: (page.value - 1) * PAGE_SIZE,
    limit: PAGE_SIZE,
  }),
  ['surveys'],
)
const totalCount = computed(() => data.value?.totalCount ?? 0)
const shortenPath = (path: string) => path.split(/[\\/]/).slice(-2).join('/')
const formatHertz = (value: number | null) => (value === null ? MISSING : formatWithSiPrefix(value, 'Hz'))
const saveNotes = (notes: string) => callMain('surveys.update', { surveyId, notes })
</script>

<template>
  <div class="tab">
    <PanelCard title="Captures" :hint="formatCountedNoun(totalCount, 'file')" flush>
      <template #actions>
        <NCheckbox v-model:checked="onlyProblems" size="small">Only failures and warnings</NCheckbox>
        <NPagination
          v-if="totalCount > PAGE_SIZE"
          v-model:page="page"
          :page-count="Math.ceil(totalCount / PAGE_SIZE)"
          :page-slot="6"
          size="small"
        />
      </template>
      <table class="data">
        <thead>
          <tr>
            <th>File</th>
            <th>Start</th>
            <th>Time from</th>
            <th class="number">Centre</th>
            <th class="number">Sample rate</th>
            <th class="number">Duration</th>
            <th class="number">Bursts</th>
          </tr>
        </thead>
        <tbody>
          <tr
            v-for="{ id, path, recordingId, startTime, samples, sampleRate, ...capture } in data?.captures"
            :key="id"
          >
            <td class="file" :title="path">
              <NButton v-if="recordingId" text type="primary" @click="openInRecording({ recordingId })">{{
                shortenPath(path)
              }}</NButton>
              <template v-else>{{ shortenPath(path) }}</template>
              <p v-if="capture.message" class="danger small">{{ capture.message }}</p>
              <p v-else-if="capture.state === 'pending'" class="muted small">Not scanned yet</p>
              <p v-for="warning in capture.warnings" :key="warning" class="warning small">{{ warning }}</p>
            </td>
            <td class="time">{{ startTime === null ? MISSING : formatSightingTime(startTime) }}</td>
            <td class="time">{{ capture.timeSource ?? MISSING }}</td>
            <td class="number">{{ formatHertz(capture.centerFrequency) }}</td>
            <td class="number">{{ formatHertz(sampleRate) }}</td>
            <td class="number">
              {{ formatMeasurement(samples && sampleRate && samples / sampleRate, 's') }}
            </td>
            <td class="number">{{ recordingId ? formatCount(capture.burstCount) : MISSING }}</td>
          </tr>
        </tbody>
      </table>
    </PanelCard>
    <PanelCard title="This survey">
      <div class="stack">
        <FormField label="Notes for the report"
          ><NotesField :notes="overview.survey.notes" label="Notes on this survey" :save="saveNotes"
        /></FormField>
        <FormField
          label="Acceptance rate δ of signal types"
          hint="The share of a type's own bursts to accept. A lower δ rejects more."
        >
          <NumberInput
            :model-value="overview.survey.acceptance"
            :spec="{ kind: 'fraction', min: 0.5, max: 0.999 }"
            size="small"
            @update:model-value="callMain('surveys.update', { surveyId, acceptance: $event })"
          />
        </FormField>
        <FormField label="Sources">
          <p v-for="source in overview.sources.slice(0, MAX_LISTED_SOURCES)" :key="source" class="file small">
            {{ source }}
          </p>
          <p v-if="overview.sources.length > MAX_LISTED_SOURCES" class="muted small">
            and {{ formatCount(overview.sources.length - MAX_LISTED_SOURCES) }} more
          </p>
        </FormField>
      </div>
    </PanelCard>
  </div>
</template>

<style scoped>
.tab {
  display: grid;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr) 280px;
  gap: var(--gap);
  min-height: 0;
}

td {
  vertical-align: top;
}

.file {
  overflow-wrap: anywhere;
}

.time {
  font-variant-numeric: tabular-nums;
  white-space: nowrap;
}
</style>
