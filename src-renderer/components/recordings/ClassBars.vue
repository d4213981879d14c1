<script setup lang="ts">
import { computed } from 'vue'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { useTheme } from '../../stores/theme.ts'
import ClassTag from '../ClassTag.vue'

/** With `total`, the bars are shares of it and not of their own sum. */
const { counts, total = undefined } = defineProps<{
  counts: { name: string; count: number }[]
  total?: number
}>()
const theme = useTheme()
const whole = computed(() => total ?? counts.reduce((sum, { count }) => sum + count, 0))
</script>

<template>
  <div v-for="{ name, count } in counts" :key="name" class="bar">
    <ClassTag :name="name" />
    <span class="track"
      ><i :style="{ width: `${(100 * count) / whole}%`, background: theme.chart.classColor(name) }"
    /></span>
    <span class="number">{{ formatCount(count) }}</span>
  </div>
</template>

<style scoped>
.bar {
  display: grid;
  grid-template-columns: 110px minmax(0, 1fr) 40px;
  align-items: center;
  gap: 8px;
}

.track,
i {
  display: block;
  height: 5px;
  border-radius: 3px;
  background: var(--hover);
}

.number {
  text-align: right;
}
</style>
