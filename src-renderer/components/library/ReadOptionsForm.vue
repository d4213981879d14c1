<script setup lang="ts">
import { NCheckbox, NInput, NSelect } from 'naive-ui'
import { computed } from 'vue'
import type { Preview, Question, ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { CENTER_FREQUENCY_SPEC, SAMPLE_RATE_SPEC } from '../../../src-preload/shared/typedNumbers.ts'
import FormField from '../FormField.vue'
import NumberInput from '../NumberInput.vue'

/** A control for all that can be chosen about reading a file. `canCut` offers to cut a recording into frames. */
const { preview } = defineProps<{ preview: Preview; canCut?: boolean }>()
const options = defineModel<ReadOptions>({ required: true })

const recording = computed(() => (preview.content?.kind === 'recording' ? preview.content : undefined))
const hasQuestion = (option: keyof ReadOptions) =>
  preview.questions.some((question) => question.option === option)
const hasNumberedClasses = computed(
  () => preview.content?.kind === 'dataset' && preview.content.classes.some((name) => /^\d+$/.test(name)),
)

/** The options that are reset when an option changes. */
const DEPENDENTS: Partial<Record<keyof ReadOptions, (keyof ReadOptions)[]>> = {
  member: ['samples', 'layout', 'labels', 'snrs', 'groups', 'channel'],
  samples: ['layout', 'labels', 'snrs', 'groups'],
  layout: ['labels', 'snrs', 'groups'],
}

function setOption(option: keyof ReadOptions, value: unknown) {
  const kept = Object.entries(options.value).filter(
    ([name]) => name !== option && !DEPENDENTS[option]?.some((other) => other === name),
  )
  options.value = Object.fromEntries(value === null ? kept : [...kept, [option, value]])
}

const answerQuestion = ({ option }: Question, value: string | null) =>
  setOption(option, value !== null && (option === 'rate' || option === 'frameLength') ? Number(value) : value)

function nameClasses(text: string) {
  const names = text.split(',').map((name) => name.trim())
  setOption('classNames', text.trim() ? names : null)
}
</script>

<template>
  <FormField v-for="question in preview.questions" :key="question.option" :label="question.title">
    <NSelect
      :value="question.value"
      :options="question.choices"
      :status="question.value === null ? 'warning' : undefined"
      :consistent-menu-width="false"
      :clearable="question.option === 'frameLength'"
      placeholder="Choose"
      @update:value="answerQuestion(question, $event)"
    />
  </FormField>
  <FormField
    v-if="hasNumberedClasses || options.classNames"
    label="Class names, in the order of their numbers"
  >
    <NInput
      :default-value="options.classNames?.join(', ')"
      placeholder="BPSK, QPSK, …"
      @change="nameClasses"
    />
  </FormField>
  <template v-if="recording">
    <FormField v-if="!hasQuestion('rate')" label="Sample rate (Hz)">
      <NumberInput
        :model-value="recording.sampleRate"
        :spec="SAMPLE_RATE_SPEC"
        optional
        placeholder="Not known"
        @update:model-value="setOption('rate', $event)"
      />
    </FormField>
    <FormField label="Centre frequency (Hz)">
      <NumberInput
        :model-value="recording.captures[0].centerFrequency"
        :spec="CENTER_FREQUENCY_SPEC"
        optional
        placeholder="Not known"
        @update:model-value="setOption('center', $event)"
      />
    </FormField>
    <FormField v-if="canCut && recording.complex" label="Cut into frames, as a dataset">
      <NSelect
        :value="null"
        :options="[128, 256, 512, 1024].map((value) => ({ value, label: `${value} samples each` }))"
        placeholder="No, keep it whole"
        @update:value="setOption('frameLength', $event)"
      />
    </FormField>
  </template>
  <NCheckbox
    v-if="preview.content && recording?.complex !== false"
    :checked="options.swapIq ?? false"
    @update:checked="setOption('swapIq', $event)"
  >
    Swap I and Q
  </NCheckbox>
</template>
