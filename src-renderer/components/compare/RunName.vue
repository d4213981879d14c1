<script setup lang="ts">
import { useTheme } from '../../stores/theme.ts'

defineProps<{ name: string; position: number }>()
const theme = useTheme()
</script>

<template>
  <span class="row name" :title="name">
    <i :style="{ background: theme.chart.runColor(position) }" />
    <span class="truncate">{{ name }}</span>
  </span>
</template>

<style scoped>
.name {
  gap: 6px;
  min-width: 0;
}

i {
  flex: none;
  width: 4px;
  height: 14px;
  border-radius: 2px;
}
</style>
