<script setup lang="ts">
import { Columns2 } from '@lucide/vue'
import { NButton, NSelect, NSlider, useDialog } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import { MAX_COMPARED_RUNS } from '../../src-preload/contract/shell.ts'
import type { Run } from '../../src-preload/contract/types/runs.ts'
import { callMain } from '../api.ts'
import CompareLayout from '../components/compare/CompareLayout.vue'
import EmptyState from '../components/EmptyState.vue'
import NeedsRun from '../components/NeedsRun.vue'
import PageFrame from '../components/PageFrame.vue'
import { useNavigation } from '../stores/navigation.ts'
import { useNotices } from '../stores/notices.ts'
import { useWorkspace } from '../stores/workspace.ts'
import { useScreenState } from '../composables/useScreenState.ts'

const props = defineProps<{ runIds?: number[] }>()
const { navigateTo } = useNavigation()
const { showSuccess } = useNotices()
const workspace = useWorkspace()

const tested = computed(() => workspace.runs.filter((run) => run.testScoringId !== null))

/** The newest run, after the one before it on the same experiment if there is one. */
function suggestRuns([newest, ...older]: Run[]): Run[] {
  if (!newest) return []
  const previousRun = older.find(
    (run) => JSON.stringify(run.experiment) === JSON.stringify(newest.experiment),
  )
  return previousRun ? [previousRun, newest] : [newest]
}

/** Fixed while it is shown, so that a run that finishes meanwhile does not replace it. */
const suggestedIds = ref<number[]>([])
const findTestedRuns = (ids: number[]) => ids.flatMap((id) => tested.value.filter((run) => run.id === id))
function updateSuggestion() {
  suggestedIds.value = suggestRuns(tested.value).map(({ id }) => id)
}
watch(tested, () => findTestedRuns(suggestedIds.value).length > 0 || updateSuggestion(), { immediate: true })
watch(() => props.runIds, updateSuggestion)

const chosen = computed(() => findTestedRuns(props.runIds ?? suggestedIds.value).slice(0, MAX_COMPARED_RUNS))
const untestedNames = computed(() =>
  workspace.runs
    .filter((run) => run.testScoringId === null && props.runIds?.includes(run.id))
    .map(({ id, name }) => `#${id} ${name}`)
    .join(', '),
)
const chosenIds = computed(() => chosen.value.map((run) => run.id))
const options = computed(() =>
  tested.value.map(({ id, name }) => ({
    value: id,
    label: `#${id} ${name}`,
    disabled: chosenIds.value.length === MAX_COMPARED_RUNS && !chosenIds.value.includes(id),
  })),
)

const acceptance = useScreenState('compare.acceptance', 0.95)
const acceptanceRunId = useScreenState<number | undefined>('compare.acceptanceRunId', undefined)
watch(
  () => chosen.value.at(0),
  (first) => {
    if (!first || first.id === acceptanceRunId.value) return
    acceptance.value = first.acceptance
    acceptanceRunId.value = first.id
  },
  { immediate: true },
)
const isSaved = computed(() => chosen.value.every((run) => run.acceptance === acceptance.value))

async function save() {
  const point = { runIds: chosenIds.value, acceptance: acceptance.value }
  await callMain('compare.saveOperatingPoint', point)
  showSuccess(
    `Review, reports and exported models now use δ = ${point.acceptance} for ${point.runIds.length > 1 ? 'these runs' : 'this run'}.`,
  )
}

const dialog = useDialog()
function openReport() {
  const showReport = () => navigateTo('reports', { runIds: chosenIds.value })
  if (isSaved.value) return showReport()
  dialog.info({
    title: `Save δ = ${acceptance.value} for the report?`,
    content: 'A report gives each run at its saved δ, which differs from the one shown here.',
    positiveText: 'Save and report',
    negativeText: 'Cancel',
    onPositiveClick: () => save().then(showReport),
  })
}
</script>

<template>
  <PageFrame title="Compare">
    <template v-if="tested.length > 0" #controls>
      <NSelect
        class="runs"
        :value="chosenIds"
        :options="options"
        multiple
        filterable
        max-tag-count="responsive"
        placeholder="Choose up to four runs"
        aria-label="Runs"
        @update:value="navigateTo('compare', { runIds: $event })"
      />
      <span v-if="untestedNames" class="warning small truncate" role="status" :title="untestedNames"
        >No test results to compare: {{ untestedNames }}</span
      >
    </template>
    <template v-if="chosen.length > 0" #actions>
      <div
        class="row"
        role="group"
        aria-label="Acceptance rate"
        title="δ: the share of known frames that the thresholds should accept"
      >
        <span class="muted">Accept</span>
        <NSlider
          v-model:value="acceptance"
          class="slider"
          :min="0.5"
          :max="0.999"
          :step="0.001"
          :tooltip="false"
        />
        <output class="number">δ = {{ acceptance.toFixed(3) }}</output>
      </div>
      <NButton :disabled="isSaved" title="Make this δ the operating point of the runs shown" @click="save"
        >Save δ</NButton
      >
      <NButton @click="openReport">Report…</NButton>
    </template>

    <CompareLayout
      v-if="chosen.length > 0"
      :key="chosenIds.join()"
      :chosen="chosen"
      :acceptance="acceptance"
    />
    <EmptyState
      v-else-if="tested.length > 0"
      :icon="Columns2"
      title="Choose runs to compare"
      text="Up to four runs show side by side. Those tested on the same frames can be ranked."
      ><NButton type="primary" @click="navigateTo('compare', {})">Show the newest</NButton></EmptyState
    >
    <NeedsRun
      v-else
      :icon="Columns2"
      title="Nothing to compare yet"
      text="Train two methods on one experiment, and see here where each of them goes wrong."
    />
  </PageFrame>
</template>

<style scoped>
.runs {
  flex: 20 1 0;
  min-width: 0;
  max-width: 720px;
}

.slider {
  width: clamp(160px, 15vw, 340px);
}

output {
  min-width: 64px;
  font-weight: 600;
  white-space: nowrap;
}
</style>
