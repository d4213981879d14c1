<script setup lang="ts">
defineProps<{ label: string; hint?: string }>()
</script>

<template>
  <div class="field" role="group" :aria-label="label" :title="hint">
    <span class="muted small truncate">{{ label }}</span>
    <slot />
  </div>
</template>

<style scoped>
.field {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 3px;
}
</style>
