<script setup lang="ts" generic="Value extends number | null">
import { NInput } from 'naive-ui'
import { computed, ref, useId, watch } from 'vue'
import {
  formatTypedNumber,
  parseTypedNumber,
  type NumberSpec,
} from '../../src-preload/shared/typedNumbers.ts'
import { useFieldValidity } from '../composables/useInvalidFields.ts'

/**
 * The field for every number. It commits on Enter or blur, and with `live` also on each valid keystroke.
 * Refused text stays, with the reason below it. Emptying an `optional` field gives null.
 */
const value = defineModel<Value>({ required: true })
const {
  spec = {},
  placeholder = '',
  label = undefined,
  size = undefined,
  optional,
  live,
} = defineProps<{
  spec?: NumberSpec
  placeholder?: string
  /** The accessible name, where no FormField gives one. */
  label?: string
  size?: 'tiny' | 'small'
  optional?: boolean
  live?: boolean
  disabled?: boolean
}>()

const errorId = useId()
const draft = ref<string>()
const error = ref<string>()
const formatted = computed(() => (value.value === null ? '' : formatTypedNumber(value.value, spec)))
const parseText = (text: string) =>
  optional && !text.trim() ? { value: null, error: undefined } : parseTypedNumber(text, spec)
useFieldValidity(() => error.value !== undefined)

function discardDraft() {
  draft.value = error.value = undefined
}

watch(value, (next) => {
  if (draft.value !== undefined && error.value !== undefined && parseText(draft.value).value !== next)
    discardDraft()
})

function updateDraft(text: string) {
  draft.value = text
  const parsed = parseText(text)
  if (parsed.error !== undefined) return
  error.value = undefined
  if (live) value.value = parsed.value as Value
}

function commitDraft() {
  if (draft.value === undefined) return
  const parsed = parseText(draft.value)
  error.value = parsed.error
  if (parsed.error !== undefined) return
  discardDraft()
  if (parsed.value !== value.value) value.value = parsed.value as Value
}

function handleKey(event: KeyboardEvent) {
  if (event.key === 'Enter') commitDraft()
  if (event.key !== 'Escape' || draft.value === undefined) return
  event.stopPropagation()
  discardDraft()
}
</script>

<template>
  <div class="number-input">
    <NInput
      :value="draft ?? formatted"
      :size="size"
      :disabled="disabled"
      :placeholder="placeholder"
      :status="error ? 'error' : undefined"
      :input-props="{
        'aria-label': label,
        'aria-invalid': error !== undefined,
        'aria-describedby': error && errorId,
        spellcheck: false,
      }"
      @update:value="updateDraft"
      @blur="commitDraft"
      @keydown="handleKey"
    >
      <template v-if="spec.unit" #suffix>
        <span class="muted">{{ spec.unit }}</span>
      </template>
    </NInput>
    <p v-if="error" :id="errorId" class="danger small" role="alert">{{ error }}</p>
  </div>
</template>

<style scoped>
.number-input {
  min-width: 0;
}

p {
  margin-top: 3px;
  overflow-wrap: anywhere;
}
</style>
