<script setup lang="ts">
import { Play } from '@lucide/vue'
import { NButton, NInput } from 'naive-ui'
import { storeToRefs } from 'pinia'
import { computed, watch } from 'vue'
import { callMain } from '../api.ts'
import { hasInvalidField } from '../composables/useInvalidFields.ts'
import DatasetSelect from '../components/DatasetSelect.vue'
import ClassBoard from '../components/experiment/ClassBoard.vue'
import MethodPanel from '../components/experiment/MethodPanel.vue'
import PresetButtons from '../components/experiment/PresetButtons.vue'
import SplitPanel from '../components/experiment/SplitPanel.vue'
import NeedsDataset from '../components/NeedsDataset.vue'
import PageFrame from '../components/PageFrame.vue'
import { useEstimate } from '../composables/useEstimate.ts'
import { useLabelledDatasets } from '../composables/useLabelledDatasets.ts'
import { useQuery } from '../composables/useQuery.ts'
import { useDraft } from '../stores/draft.ts'
import { useNavigation, type Routes } from '../stores/navigation.ts'
import { useWorkspace } from '../stores/workspace.ts'
import { useScreenState } from '../composables/useScreenState.ts'

const props = defineProps<Routes['experiment']>()
const navigation = useNavigation()
const datasets = useLabelledDatasets()
const { experiment, recipe, proposed } = storeToRefs(useDraft())
const name = useScreenState('experiment.name', '')

const model = useWorkspace().runs.find(({ id }) => id === props.likeRunId)
if (model?.experiment) {
  experiment.value = structuredClone(model.experiment)
  recipe.value = structuredClone(model.recipe)
  navigation.navigateTo('experiment', { datasetId: model.experiment.datasetId })
}

const chosenId = computed(() => {
  const requestedId = model?.id === props.likeRunId && model ? model.experiment?.datasetId : props.datasetId
  return (
    datasets.value.find(({ id }) => id === (requestedId ?? experiment.value?.datasetId)) ??
    datasets.value.at(0)
  )?.id
})
const { data: options } = useQuery(() =>
  chosenId.value ? callMain('experiments.options', { datasetId: chosenId.value }) : undefined,
)
watch(options, (loaded) => {
  if (!loaded) return
  if (loaded.initial.datasetId !== experiment.value?.datasetId) {
    experiment.value = structuredClone(loaded.initial)
    if (loaded.method !== proposed.value) recipe.value = undefined
  }
  proposed.value = loaded.method
})

const current = computed(() =>
  experiment.value?.datasetId === chosenId.value ? experiment.value : undefined,
)
const { data: preview } = useQuery(
  () => current.value && callMain('experiments.preview', { experiment: current.value }),
)
const { data: check } = useQuery(() => recipe.value && callMain('methods.check', { recipe: recipe.value }))
const problem = computed(() => preview.value?.counts.problem ?? check.value?.problem)
const plan = computed(() =>
  current.value && recipe.value && preview.value && !problem.value
    ? { experiment: current.value, recipe: recipe.value }
    : undefined,
)
const { estimate, pending } = useEstimate(
  () => (plan.value?.recipe.budget === 'smoke' ? undefined : plan.value),
  (request) => callMain('experiments.estimate', request),
)

async function train() {
  if (!plan.value) return
  const trainingId = await callMain('trainings.start', {
    ...plan.value,
    name: name.value.trim() || undefined,
  })
  name.value = ''
  navigation.navigateTo('runs', { trainingId })
}
</script>

<template>
  <PageFrame title="Experiment">
    <template v-if="chosenId" #controls>
      <DatasetSelect
        :model-value="chosenId"
        style="width: 220px"
        @update:model-value="navigation.navigateTo('experiment', { datasetId: $event })"
      />
      <PresetButtons v-if="options" :options="options" @pick="experiment = $event" />
    </template>
    <template v-if="chosenId" #actions>
      <span class="muted small truncate" data-testid="estimate" :title="estimate">{{ estimate }}</span>
      <NInput
        v-model:value="name"
        :placeholder="check?.value ?? ''"
        :maxlength="200"
        :input-props="{ 'aria-label': 'Run name' }"
        title="The run's name"
        style="flex: 0 0 170px"
      />
      <NButton
        type="primary"
        :disabled="hasInvalidField || !plan || (pending && recipe?.budget === 'paper')"
        @click="train"
      >
        <template #icon><Play :size="14" /></template>
        Train
      </NButton>
    </template>

    <NeedsDataset v-if="!chosenId" />
    <div v-else-if="experiment && current && options && preview" class="layout">
      <ClassBoard
        v-model:known="experiment.known"
        v-model:unknown="experiment.unknown"
        :preview="preview"
        :findings="datasets.find(({ id }) => id === chosenId)?.findings ?? []"
      />
      <MethodPanel v-model="recipe" class="method" :proposed="options.method" :problem="check?.problem" />
      <SplitPanel v-model="experiment" :snrs="options.snrs" :counts="preview.counts" />
    </div>
  </PageFrame>
</template>

<style scoped>
.layout {
  display: grid;
  grid-template: minmax(240px, 1fr) max-content / minmax(0, 1fr) clamp(370px, 30%, 520px);
  gap: var(--gap);
  height: 100%;
}

.method {
  grid-row: span 2;
}
</style>
