<script setup lang="ts">
import { Play } from '@lucide/vue'
import { NButton, NInput, NSelect } from 'naive-ui'
import { computed, watch } from 'vue'
import type { StudyRequest } from '../../../src-preload/contract/studies.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import { callMain } from '../../api.ts'
import { hasInvalidField } from '../../composables/useInvalidFields.ts'
import { useEstimate } from '../../composables/useEstimate.ts'
import { useQuery } from '../../composables/useQuery.ts'
import BudgetPicker from '../BudgetPicker.vue'
import DatasetSelect from '../DatasetSelect.vue'
import { ACCEPTANCE_SPEC } from '../../../src-preload/shared/typedNumbers.ts'
import FormField from '../FormField.vue'
import PanelCard from '../PanelCard.vue'
import NumberInput from '../NumberInput.vue'
import PickList from '../PickList.vue'
import ProtocolSelect from '../ProtocolSelect.vue'
import SnrRangePicker from '../SnrRangePicker.vue'
import ListField from './ListField.vue'
import { useScreenState } from '../../composables/useScreenState.ts'

const props = defineProps<{ dataset: Dataset }>()
const emit = defineEmits<{ chooseDataset: [id: number]; started: [id: number] }>()
const kindId = useScreenState('study.kind', 'methods')
const datasetId = computed(() => props.dataset.id)
const request = useScreenState<StudyRequest | undefined>('study.request', undefined)
const name = useScreenState('study.name', '')

const { data: catalogue } = useQuery(() => callMain('studies.kinds', {}))
const { data: options } = useQuery(() => callMain('experiments.options', { datasetId: datasetId.value }))
const { data: proposal } = useQuery(() =>
  callMain('studies.propose', { kind: kindId.value, datasetId: datasetId.value }),
)
watch(proposal, (proposed) => {
  if (proposed?.kind === request.value?.kind && proposed?.datasetId === request.value?.datasetId) return
  const { budget, protocol } = request.value ?? proposed ?? {}
  if (proposed && budget && protocol) request.value = { ...structuredClone(proposed), budget, protocol }
})

const kind = computed(() => catalogue.value?.kinds.find(({ id }) => id === kindId.value))
const listClassOptions = (taken: string[]) =>
  props.dataset.classes.map((value) => ({ value, label: value, disabled: taken.includes(value) }))
const { data: check } = useQuery(() =>
  request.value?.datasetId !== datasetId.value
    ? undefined
    : callMain('studies.check', { request: request.value }),
)
const { estimate, pending } = useEstimate(
  () => (check.value?.value && request.value?.budget !== 'smoke' ? request.value : undefined),
  (debounced) => callMain('studies.estimate', { request: debounced }),
)

const createSeeds = (count: number) => Array.from({ length: count }, (_, index) => index + 1)

async function start(chosen: StudyRequest) {
  emit(
    'started',
    await callMain('studies.start', { request: { ...chosen, name: name.value.trim() || chosen.name } }),
  )
}
</script>

<template>
  <div v-if="catalogue && request && options" class="form">
    <PanelCard title="Start from" flush>
      <PickList
        :items="catalogue.kinds.map(({ id, name: title, source }) => ({ id, title, subtitle: source }))"
        :selected-id="kindId"
        @select="kindId = $event"
      />
    </PanelCard>
    <PanelCard :title="kind?.name">
      <template #actions>
        <span v-if="check?.value" class="muted small truncate" data-testid="estimate">
          {{
            [`${check.value} ${check.value === 1 ? 'training' : 'trainings'}`, estimate]
              .filter(Boolean)
              .join(' · ')
          }}
        </span>
        <NButton
          type="primary"
          :disabled="hasInvalidField || !check?.value || (pending && request.budget === 'paper')"
          @click="start(request)"
        >
          <template #icon><Play :size="14" /></template>
          Start study
        </NButton>
      </template>
      <div class="stack">
        <p class="muted">{{ kind?.description }}</p>
        <p v-if="check?.problem" class="danger" role="alert">{{ check.problem }}</p>
        <div class="fields">
          <FormField label="Dataset">
            <DatasetSelect
              :model-value="dataset.id"
              @update:model-value="$event && emit('chooseDataset', $event)"
            />
          </FormField>
          <ProtocolSelect v-model="request.protocol" />
          <BudgetPicker v-model="request.budget" />
          <FormField label="Name"
            ><NInput v-model:value="name" :placeholder="request.name" :maxlength="200"
          /></FormField>
          <FormField label="Acceptance δ"
            ><NumberInput v-model="request.acceptance" :spec="ACCEPTANCE_SPEC" live
          /></FormField>
          <FormField label="Seeds" hint="Each cell is trained this many times, each on another split">
            <NumberInput
              :model-value="request.seeds.length"
              :spec="{ kind: 'integer', min: 1, max: 50 }"
              live
              @update:model-value="request.seeds = createSeeds($event)"
            />
          </FormField>
        </div>
        <FormField label="Methods">
          <NSelect
            v-model:value="request.methods"
            multiple
            :options="catalogue.methods.map(({ id, name: label }) => ({ value: id, label }))"
          />
        </FormField>
        <ListField
          v-slot="{ item, update }"
          v-model="request.unknownSets"
          label="Unknown classes"
          noun="an unknown set"
          item-width="calc(100% - 54px)"
        >
          <NSelect
            :value="item"
            multiple
            :options="listClassOptions(request.leftOut)"
            placeholder="None: a closed set"
            @update:value="update"
          />
        </ListField>
        <ListField
          v-slot="{ item, update }"
          v-model="request.snrBands"
          label="SNR bands"
          noun="an SNR band"
          item-width="235px"
        >
          <SnrRangePicker :model-value="item" :snrs="options.snrs" @update:model-value="update" />
        </ListField>
        <ListField
          v-slot="{ item, update }"
          v-model="request.trainingFractions"
          label="Training fractions"
          noun="a training fraction"
          item-width="120px"
        >
          <NumberInput
            :model-value="item"
            :spec="{ kind: 'fraction', exclusiveMin: 0 }"
            placeholder="All"
            optional
            live
            @update:model-value="update"
          />
        </ListField>
        <FormField label="Left out">
          <NSelect
            v-model:value="request.leftOut"
            multiple
            :options="listClassOptions(request.unknownSets.flat())"
            placeholder="None"
          />
        </FormField>
      </div>
    </PanelCard>
  </div>
</template>

<style scoped>
.form {
  display: grid;
  grid-template: minmax(0, 1fr) / 240px minmax(0, 1fr);
  gap: var(--gap);
}

.fields {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 280px)) max-content;
  gap: var(--gap);
}
</style>
