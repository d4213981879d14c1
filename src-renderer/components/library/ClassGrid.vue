<script setup lang="ts">
import { computed } from 'vue'
import type { DatasetContent } from '../../../src-preload/contract/types/formats.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import ClassTag from '../ClassTag.vue'
import { formatSnrColumn } from './text.ts'

/** Frame counts by class and SNR. `dimmed` marks the cells that are left out. */
const { content, dimmed = () => false } = defineProps<{
  content: DatasetContent
  dimmed?: (row: number, column: number) => boolean
}>()
const cell = defineModel<number>({ required: true })
const MAX_ROWS = 300

const width = computed(() => content.grid.snrs.length)
const maxCount = computed(() => content.grid.counts.reduce((a, b) => Math.max(a, b), 1))
const rows = computed(() =>
  [...content.classes, null]
    .map((name, row) => {
      const counts = [...content.grid.counts.subarray(row * width.value, (row + 1) * width.value)]
      return { name, row, counts, total: counts.reduce((a, b) => a + b, 0) }
    })
    .filter(({ total }) => total > 0),
)
const getCellColour = (count: number) =>
  `color-mix(in srgb, var(--accent) ${(16 * count) / maxCount.value}%, transparent)`
</script>

<template>
  <table class="data" aria-label="Frames by class and SNR">
    <thead>
      <tr>
        <th class="class"><slot name="heading">Class</slot></th>
        <th class="number total">Frames</th>
        <th
          v-for="(snr, column) in content.grid.snrs"
          :key="column"
          class="snr"
          :title="formatSnrColumn(content.grid, column)"
        >
          {{ Number.isNaN(snr) ? 'No SNR' : width > 12 && column > 0 ? snr : `${snr} dB` }}
        </th>
      </tr>
    </thead>
    <tbody>
      <tr v-for="{ name, row, counts, total } in rows.slice(0, MAX_ROWS)" :key="row">
        <th scope="row" class="class">
          <span v-if="name === null" class="muted">No label</span>
          <slot v-else name="class" :class-name="name"><ClassTag :name="name" /></slot>
        </th>
        <td class="number total">{{ formatCount(total) }}</td>
        <td
          v-for="(count, column) in counts"
          :key="column"
          class="snr"
          :class="{ dimmed: dimmed(row, column) }"
        >
          <button
            v-if="count > 0"
            class="small"
            :style="{ background: getCellColour(count) }"
            :aria-label="`${name ?? 'No label'}, ${formatSnrColumn(content.grid, column)}: ${count} frames`"
            :aria-pressed="cell === row * width + column"
            @click="cell = row * width + column"
          >
            {{ formatCount(count) }}
          </button>
        </td>
      </tr>
      <tr v-if="rows.length > MAX_ROWS">
        <td :colspan="width + 2" class="muted">and {{ formatCount(rows.length - MAX_ROWS) }} more classes</td>
      </tr>
    </tbody>
  </table>
</template>

<style scoped>
table.data tbody th,
table.data tbody td {
  padding-block: 0;
  font-weight: 400;
}

table.data thead th.class {
  z-index: 2;
}

table.data .class {
  position: sticky;
  left: 0;
  background: var(--surface);
  width: 170px;
  min-width: 130px;
  max-width: 220px;
}

table.data .total {
  width: 70px;
}

table.data .snr {
  padding-inline: 0;
  text-align: center;
}

table.data thead .snr {
  padding-inline: 4px;
}

.dimmed {
  opacity: 0.25;
}

button {
  display: block;
  width: 100%;
  height: 25px;
  padding: 0 4px;
  border: 0;
  color: inherit;
  font-family: inherit;
  font-variant-numeric: tabular-nums;
  cursor: pointer;
}

button:hover {
  box-shadow: inset 0 0 0 1px var(--accent);
}

button[aria-pressed='true'] {
  box-shadow: inset 0 0 0 2px var(--accent);
}
</style>
