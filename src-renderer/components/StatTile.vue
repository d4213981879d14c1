<script setup lang="ts">
defineProps<{ label: string; value: string; unit?: string; hint?: string }>()
</script>

<template>
  <div class="tile" role="group" :aria-label="label" :title="hint">
    <span class="muted small">{{ label }}</span>
    <span class="value number"
      >{{ value }}<small v-if="unit" class="muted"> {{ unit }}</small></span
    >
  </div>
</template>

<style scoped>
.tile {
  display: grid;
  white-space: nowrap;
}

.value {
  font-size: 19px;
  font-weight: 550;
  line-height: 1.3;
}

small {
  font-size: 12px;
  font-weight: 400;
}
</style>
