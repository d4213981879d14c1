<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { computed } from 'vue'

/** Null stands for every frame, also those without an SNR label. */
const range = defineModel<[number, number] | null>({ required: true })
const { snrs } = defineProps<{ snrs: number[] }>()

const ends = computed(() => range.value ?? [snrs[0], snrs[snrs.length - 1]])
const options = computed(() =>
  [...new Set([...snrs, ...ends.value])]
    .sort((a, b) => a - b)
    .map((value) => ({ value, label: `${Number(value.toFixed(2))} dB` })),
)

function update(low: number, high: number) {
  range.value = low <= snrs[0] && high >= snrs[snrs.length - 1] ? null : [low, high]
}
</script>

<template>
  <div v-if="snrs.length > 0" class="row">
    <NSelect
      :value="ends[0]"
      :options="options"
      aria-label="Lowest SNR"
      @update:value="update($event, Math.max($event, ends[1]))"
    />
    <span class="muted">to</span>
    <NSelect
      :value="ends[1]"
      :options="options"
      aria-label="Highest SNR"
      @update:value="update(Math.min($event, ends[0]), $event)"
    />
  </div>
  <NSelect v-else disabled placeholder="No SNR labels" />
</template>
