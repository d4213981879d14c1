<script setup lang="ts">
import type { Label } from '../../../src-preload/contract/types/labels.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'
import ClassTag from '../ClassTag.vue'

defineProps<{ label: Label | null }>()
</script>

<template>
  <ClassTag v-if="label?.kind === 'class'" :name="label.name" />
  <em v-else class="truncate" :class="{ muted: !label }">{{ formatLabel(label) }}</em>
</template>

<style scoped>
em {
  /* Room for the slant of the last letter. */
  padding-right: 2px;
}
</style>
