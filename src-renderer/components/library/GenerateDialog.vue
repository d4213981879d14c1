<script setup lang="ts">
import { NButton, NCheckbox, NCheckboxGroup, NInput } from 'naive-ui'
import { computed, reactive, ref } from 'vue'
import { generatorRequestSchema } from '../../../src-preload/contract/library.ts'
import type { GeneratorSettings } from '../../../src-preload/contract/types/generator.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { findUnusedName } from '../../../src-preload/shared/names.ts'
import {
  parseTypedNumber,
  splitNumberList,
  type NumberSpec,
} from '../../../src-preload/shared/typedNumbers.ts'
import { hasInvalidField } from '../../composables/useInvalidFields.ts'
import { callMain } from '../../api.ts'
import type { Routes } from '../../stores/navigation.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import FormField from '../FormField.vue'
import NumberInput from '../NumberInput.vue'
import DialogFrame from './DialogFrame.vue'

const props = defineProps<{ classes: string[]; defaults: GeneratorSettings }>()
const emit = defineEmits<{ close: []; submit: [added: Promise<Routes['library']>] }>()
const workspace = useWorkspace()

const FIELDS = {
  frames: 'Total frames',
  frameLength: 'Samples per frame',
  seed: 'Seed',
  samplesPerSymbol: 'Samples per symbol',
  rollOff: 'Roll-off',
  carrierOffset: 'Carrier offset, up to (cycles/sample)',
  clockOffsetPpm: 'Clock offset, up to (ppm)',
}
const SPECS: Partial<Record<keyof typeof FIELDS, NumberSpec>> = {
  frames: { kind: 'integer' },
  frameLength: { kind: 'integer' },
  seed: { kind: 'integer' },
  clockOffsetPpm: { unit: 'ppm' },
}
const LABELS: Record<PropertyKey, string> = {
  ...FIELDS,
  name: 'Name',
  classes: 'Classes',
  snrs: 'True SNRs (dB)',
}

const form = reactive({ ...props.defaults, name: findUnusedName('Generated', workspace.datasets) })
const snrText = ref(props.defaults.snrs.join(', '))
const snrs = computed(() =>
  splitNumberList(snrText.value).map((text) => parseTypedNumber(text, { unit: 'dB' })),
)
const request = computed(() => ({
  ...form,
  classes: props.classes.filter((name) => form.classes.includes(name)),
  snrs: snrs.value.flatMap(({ value }) => value ?? []),
}))
const errorMessage = computed(() => {
  if (workspace.datasets.some(({ name }) => name === form.name.trim())) return 'That name is taken.'
  const snrError = snrs.value.find(({ error }) => error)?.error
  if (snrError) return `${LABELS.snrs}: ${snrError}`
  const issue = generatorRequestSchema.safeParse(request.value).error?.issues[0]
  return issue && `${LABELS[issue.path[0]]}: ${issue.message}`
})

const submit = () =>
  emit(
    'submit',
    callMain('library.generate', request.value).then(({ id }) => ({ datasetId: id })),
  )
</script>

<template>
  <DialogFrame title="Generate a dataset" :width="700" @close="emit('close')">
    <div class="form">
      <FormField :label="LABELS.name" class="two"
        ><NInput v-model:value="form.name" :maxlength="200" placeholder="Name"
      /></FormField>
      <FormField :label="LABELS.snrs" hint="Signal power over noise power in the whole sampled band">
        <NInput v-model:value="snrText" placeholder="0, 6, 12" />
      </FormField>
      <FormField :label="LABELS.classes" class="three">
        <NCheckboxGroup v-model:value="form.classes" class="classes">
          <NCheckbox v-for="name in classes" :key="name" :value="name" :label="name" />
        </NCheckboxGroup>
      </FormField>
      <FormField v-for="(label, key) in FIELDS" :key="key" :label="label">
        <NumberInput v-model="form[key]" :spec="SPECS[key]" live />
      </FormField>
      <NCheckbox v-model:checked="form.multipath" class="fading">Multipath fading</NCheckbox>
    </div>
    <template #status>
      <span v-if="errorMessage" class="danger">{{ errorMessage }}</span>
      <template v-else>
        About {{ formatCount(Math.round(form.frames / form.classes.length)) }} frames per class,
        {{ formatCount(Math.ceil((8 * form.frames * form.frameLength) / 1e6)) }} MB
      </template>
    </template>
    <template #actions
      ><NButton type="primary" :disabled="!!errorMessage || hasInvalidField" @click="submit"
        >Generate</NButton
      ></template
    >
  </DialogFrame>
</template>

<style scoped>
.form {
  display: grid;
  grid-template-columns: repeat(3, minmax(0, 1fr));
  gap: var(--gap);
  padding: var(--gap);
}

.two {
  grid-column: span 2;
}

.three {
  grid-column: span 3;
}

.classes {
  display: grid;
  grid-template-columns: repeat(6, 1fr);
  gap: 6px;
}

.fading {
  align-self: end;
  margin-bottom: 5px;
}
</style>
