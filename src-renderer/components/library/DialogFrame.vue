<script setup lang="ts">
import { NButton, NModal } from 'naive-ui'

defineProps<{ title: string; width: number; height?: number }>()
defineEmits<{ close: [] }>()
</script>

<template>
  <NModal show :mask-closable="false" @esc="$emit('close')">
    <div
      role="dialog"
      aria-modal="true"
      :aria-label="title"
      :style="{ width: `min(${width}px, 96vw)`, height: height ? `min(${height}px, 94vh)` : undefined }"
    >
      <h2 class="truncate">{{ title }}</h2>
      <div class="body"><slot /></div>
      <footer class="row">
        <div class="grow muted small"><slot name="status" /></div>
        <NButton @click="$emit('close')">Cancel</NButton>
        <slot name="actions" />
      </footer>
    </div>
  </NModal>
</template>

<style scoped>
[role='dialog'] {
  display: grid;
  grid-template: auto minmax(0, 1fr) auto / minmax(0, 1fr);
  border: 1px solid var(--border);
  border-radius: 8px;
  background: var(--surface);
  color: var(--text);
}

h2,
footer {
  padding: 10px var(--gap);
}

h2 {
  font-size: 14px;
  font-weight: 600;
}

.body {
  border-block: 1px solid var(--border);
}
</style>
