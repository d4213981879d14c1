<script setup lang="ts">
import { NCheckbox } from 'naive-ui'
import { computed } from 'vue'
import type { Deletion } from '../../src-preload/contract/deletion.ts'

const { deletion } = defineProps<{ deletion: Deletion }>()
defineEmits<{ agree: [agreed: boolean] }>()
const isBlocked = computed(() => deletion.blockers.length > 0)
const lines = computed(() => (isBlocked.value ? deletion.blockers : deletion.losses))
</script>

<template>
  <div class="stack">
    <p>{{ isBlocked ? 'To delete it, first delete:' : deletion.effect }}</p>
    <ul v-if="lines.length > 0">
      <li v-for="(line, index) in lines" :key="index">{{ line }}</li>
    </ul>
    <NCheckbox v-if="deletion.labels && !isBlocked" @update:checked="$emit('agree', $event)">
      Also delete {{ deletion.labels.description }}. This cannot be undone.
    </NCheckbox>
  </div>
</template>

<style scoped>
ul {
  margin: 0;
  padding-left: 18px;
  overflow-wrap: anywhere;
}
</style>
