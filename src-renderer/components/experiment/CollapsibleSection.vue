<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import { ref } from 'vue'

defineProps<{ title: string; summary?: string }>()
const isOpen = ref(false)
</script>

<template>
  <details @toggle="isOpen = $event.newState === 'open'">
    <summary class="row">
      <ChevronRight :size="14" />
      <span class="grow">{{ title }}</span>
      <span class="muted">{{ summary }}</span>
    </summary>
    <div v-if="isOpen" class="stack"><slot /></div>
  </details>
</template>

<style scoped>
details {
  border-top: 1px solid var(--border);
}

summary {
  padding: 9px 2px;
  cursor: pointer;
}

[open] > summary svg {
  rotate: 90deg;
}

.stack {
  padding-bottom: var(--gap);
}
</style>
