<script setup lang="ts">
import { CircleHelp } from '@lucide/vue'
import { NButton, NSelect } from 'naive-ui'
import { ref } from 'vue'
import type { FormatQuestion } from '../../../src-preload/contract/types/surveys.ts'
import { getDirectoryName } from '../../../src-preload/shared/format.ts'
import { formatCountedNoun } from '../../../src-preload/shared/signalText.ts'
import { SAMPLE_RATE_SPEC } from '../../../src-preload/shared/typedNumbers.ts'
import { callMain } from '../../api.ts'
import NumberInput from '../NumberInput.vue'

const { surveyId, question } = defineProps<{ surveyId: number; question: FormatQuestion }>()
const choice = ref<string | null>(null)
const rate = ref<number | null>(null)

function submit() {
  const value = choice.value ?? rate.value
  return (
    value !== null &&
    callMain('surveys.answer', { surveyId, extension: question.extension, option: question.option, value })
  )
}
</script>

<template>
  <div class="row" role="group" :aria-label="`${question.title} of ${question.extension} files`">
    <CircleHelp class="warning" :size="16" style="flex: none" />
    <span class="truncate" :title="question.examplePath">
      {{ question.title }} not stated in
      {{ formatCountedNoun(question.captureCount, `${question.extension} file`.trim()) }}
      <span class="muted">· such as {{ getDirectoryName(question.examplePath) }}</span>
    </span>
    <div class="answer">
      <NSelect
        v-if="question.choices.length > 0"
        v-model:value="choice"
        size="small"
        :options="question.choices"
        :placeholder="question.title"
        :aria-label="question.title"
      />
      <NumberInput
        v-else
        v-model="rate"
        size="small"
        :spec="SAMPLE_RATE_SPEC"
        placeholder="Such as 2.4M"
        :label="question.title"
        optional
        live
      />
    </div>
    <NButton size="small" :disabled="(choice ?? rate) === null" @click="submit">Apply to all</NButton>
  </div>
</template>

<style scoped>
.answer {
  flex: 0 0 220px;
}
</style>
