<script setup lang="ts">
defineProps<{ fraction?: number; label: string }>()
</script>

<template>
  <progress :value="fraction ?? 0" :aria-label="label" />
</template>

<style scoped>
progress {
  width: 100%;
  height: 6px;
  border-radius: 3px;
  overflow: hidden;
  appearance: none;
}

progress::-webkit-progress-bar {
  background: var(--border);
}

progress::-webkit-progress-value {
  background: var(--accent);
  transition: width 0.2s;
}
</style>
