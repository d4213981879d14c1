<script setup lang="ts">
import { Activity, Plus } from '@lucide/vue'
import { NButton, NInput } from 'naive-ui'
import { computed, watchEffect } from 'vue'
import { MAX_COMPARED_RUNS } from '../../src-preload/contract/shell.ts'
import { callMain } from '../api.ts'
import NeedsRun from '../components/NeedsRun.vue'
import PageFrame from '../components/PageFrame.vue'
import RunDetail from '../components/runs/RunDetail.vue'
import RunTable from '../components/runs/RunTable.vue'
import TrainingDetail from '../components/runs/TrainingDetail.vue'
import TrainingList from '../components/runs/TrainingList.vue'
import { useQuery } from '../composables/useQuery.ts'
import { useNavigation, type Routes } from '../stores/navigation.ts'
import { useWorkspace } from '../stores/workspace.ts'
import { useScreenState } from '../composables/useScreenState.ts'

const props = defineProps<Routes['runs']>()
const { navigateTo } = useNavigation()
const workspace = useWorkspace()
const { data: trainings } = useQuery(() => callMain('trainings.list', {}), ['trainings', 'datasets'])
const filter = useScreenState('runs.filter', '')
const checkedItems = useScreenState<number[]>('runs.checked', [])
const checkedIds = computed(() =>
  checkedItems.value.filter((id) => workspace.runs.some((run) => run.id === id)),
)

const { data: followed } = useQuery(
  () => (props.trainingId ? callMain('trainings.get', { id: props.trainingId }) : undefined),
  ['trainings', 'datasets'],
  { quiet: true },
)
// A training that finishes while it is being watched is replaced by its run.
watchEffect(() => {
  const { id, runId } = followed.value ?? {}
  if (id === props.trainingId && runId) navigateTo('runs', { runId })
})

const run = computed(() => workspace.runs.find(({ id }) => id === props.runId))
const training = computed(() => (run.value ? undefined : (followed.value ?? trainings.value?.at(0))))
const shownRun = computed(() => run.value ?? (training.value ? undefined : workspace.runs.at(0)))
const isEmpty = computed(() => workspace.runs.length === 0 && !training.value)

async function importModel() {
  const runId = await callMain('models.import', {})
  if (runId) navigateTo('runs', { runId })
}
</script>

<template>
  <PageFrame title="Runs">
    <template v-if="workspace.runs.length > 0" #controls>
      <NInput
        v-model:value="filter"
        placeholder="Filter by name, dataset or class"
        clearable
        style="width: 250px"
      />
    </template>
    <template v-if="isEmpty" #actions><NButton @click="importModel">Import a model…</NButton></template>
    <template v-else #actions>
      <NButton
        :disabled="checkedIds.length < 2 || checkedIds.length > MAX_COMPARED_RUNS"
        title="Tick two to four runs"
        @click="navigateTo('compare', { runIds: checkedIds })"
      >
        Compare ticked
      </NButton>
      <NButton :disabled="checkedIds.length === 0" @click="navigateTo('reports', { runIds: checkedIds })"
        >Report on ticked</NButton
      >
      <NButton @click="importModel">Import a model…</NButton>
      <NButton type="primary" @click="navigateTo('experiment')">
        <template #icon><Plus :size="15" /></template>
        New run
      </NButton>
    </template>

    <NeedsRun
      v-if="trainings && isEmpty"
      :icon="Activity"
      title="No runs yet"
      text="A run is a trained model with its test results. Choose known and unknown classes and train one, or let the built-in example do it."
    />
    <div v-else-if="trainings" class="layout">
      <div class="stack">
        <TrainingList
          v-if="trainings.length > 0"
          :trainings="trainings"
          :selected-id="training?.id"
          @select="navigateTo('runs', { trainingId: $event })"
        />
        <RunTable
          v-model:ticked="checkedItems"
          :filter="filter"
          :selected-id="shownRun?.id"
          class="runs"
          @select="navigateTo('runs', { runId: $event })"
        />
      </div>
      <div class="scrolls">
        <TrainingDetail v-if="training" :key="training.id" :training="training" />
        <RunDetail v-else-if="shownRun" :key="shownRun.id" :run="shownRun" />
      </div>
    </div>
  </PageFrame>
</template>

<style scoped>
.layout {
  display: grid;
  grid-template: minmax(0, 1fr) / clamp(500px, 42%, 760px) minmax(0, 1fr);
  gap: var(--gap);
  height: 100%;
}

.runs {
  flex: 1;
  min-height: 0;
}
</style>
