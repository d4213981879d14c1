<script setup lang="ts">
import { useTheme } from '../stores/theme.ts'

defineProps<{ name: string }>()
const theme = useTheme()
</script>

<template>
  <span class="tag" :title="name">
    <i :style="{ background: theme.chart.classColor(name) }" />
    <span class="truncate">{{ name }}</span>
  </span>
</template>

<style scoped>
.tag {
  display: inline-flex;
  align-items: center;
  gap: 6px;
  min-width: 0;
  max-width: 100%;
}

i {
  flex: none;
  width: 9px;
  height: 9px;
  border-radius: 2px;
}
</style>
