<script setup lang="ts">
import type { Figure } from '../../../src-preload/contract/types/charts.ts'
import FigureView from './FigureView.vue'

const SIZES = {
  small: { height: 170, columns: 'repeat(4, minmax(0, 1fr))' },
  medium: { height: 250, columns: 'repeat(auto-fit, minmax(310px, 1fr))' },
  large: { height: 350, columns: 'repeat(auto-fill, minmax(340px, 1fr))' },
  wide: { height: 370, columns: 'minmax(0, 1fr)' },
}

defineProps<{ figures: Figure[]; size: keyof typeof SIZES }>()
</script>

<template>
  <div class="figures" :style="{ gridTemplateColumns: SIZES[size].columns }">
    <FigureView
      v-for="(figure, index) in figures"
      :key="index"
      :figure="figure"
      :height="SIZES[size].height"
    />
  </div>
</template>

<style scoped>
.figures {
  display: grid;
  gap: var(--gap);
  padding: 8px var(--gap) var(--gap);
}
</style>
