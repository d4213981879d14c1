<script setup lang="ts">
import { NInput } from 'naive-ui'
import { onBeforeUnmount, ref, watch } from 'vue'
import { callMain } from '../api.ts'
import { useWorkspace } from '../stores/workspace.ts'

const workspace = useWorkspace()
/** What was typed, until the workspace has it. */
const draft = ref<string>()
watch(
  () => workspace.analyst,
  (saved) => saved === draft.value?.trim() && (draft.value = undefined),
)

function save() {
  const name = draft.value?.trim()
  if (name && name !== workspace.analyst) void callMain('system.setAnalyst', { name })
  else draft.value = undefined
}

// A shortcut can leave the screen without a change event.
onBeforeUnmount(save)
</script>

<template>
  <NInput
    :value="draft ?? workspace.analyst"
    :maxlength="200"
    placeholder="Your name"
    @update:value="draft = $event"
    @change="save"
  />
</template>
