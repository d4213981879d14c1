<script setup lang="ts">
/** One setting: its name and what it does on the left, its controls on the right. */
defineProps<{ label: string; hint?: string }>()
</script>

<template>
  <div class="setting" role="group" :aria-label="label">
    <div>
      <div>{{ label }}</div>
      <div class="muted small" style="overflow-wrap: anywhere">{{ hint }}</div>
    </div>
    <div class="row controls"><slot /></div>
  </div>
</template>

<style scoped>
.setting {
  display: grid;
  grid-template-columns: minmax(0, 1fr) minmax(0, 1fr);
  align-items: center;
  gap: 24px;
  padding: 10px var(--gap);
}

.setting + .setting {
  border-top: 1px solid var(--border);
}

.controls {
  justify-content: end;
}
</style>
