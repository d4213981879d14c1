<script setup lang="ts">
import { NInput } from 'naive-ui'
import { onBeforeUnmount, ref } from 'vue'
import { useNotices } from '../../stores/notices.ts'

/** Give it a key for each subject. It saves when it loses the focus or is removed. */
const props = defineProps<{ notes: string; label: string; save: (notes: string) => Promise<unknown> }>()
const { showError } = useNotices()
const draft = ref<string>()
let savedDraft: string | undefined

async function saveDraft(): Promise<void> {
  const text = draft.value
  if (text === undefined || text === savedDraft) return
  savedDraft = text
  try {
    await props.save(text)
    if (draft.value === text) draft.value = undefined
  } catch (error) {
    showError(error)
  }
  savedDraft = undefined
}
onBeforeUnmount(saveDraft)
</script>

<template>
  <NInput
    type="textarea"
    size="small"
    :value="draft ?? notes"
    :autosize="{ minRows: 1, maxRows: 5 }"
    :maxlength="10_000"
    :placeholder="label"
    :input-props="{ 'aria-label': label }"
    @update:value="draft = $event"
    @blur="saveDraft"
  />
</template>
