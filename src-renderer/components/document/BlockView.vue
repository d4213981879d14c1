<script setup lang="ts">
import type { Block, Cell } from '../../../src-preload/contract/documents.ts'
import { formatCell } from '../../../src-preload/shared/format.ts'
import PanelCard from '../PanelCard.vue'
import FigureGrid from './FigureGrid.vue'

defineProps<{ block: Block }>()
const MAX_ROWS = 400
const isNumber = (cell?: Cell) => typeof cell === 'object'
</script>

<template>
  <PanelCard :title="block.title" flush>
    <p v-if="block.note" class="note muted small">{{ block.note }}</p>
    <div v-if="block.type === 'text'" class="text">
      <p v-for="(paragraph, index) in block.paragraphs" :key="index">{{ paragraph }}</p>
    </div>
    <table v-else-if="block.type === 'facts'" class="data facts">
      <tbody>
        <tr v-for="([name, value], index) in block.facts" :key="index">
          <th scope="row" class="muted">{{ name }}</th>
          <td>{{ formatCell(value) }}</td>
        </tr>
      </tbody>
    </table>
    <table v-else-if="block.type === 'table'" class="data">
      <thead>
        <tr>
          <th
            v-for="(name, index) in block.columns"
            :key="index"
            :class="{ number: isNumber(block.rows[0]?.[index]) }"
          >
            {{ name }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, index) in block.rows.slice(0, MAX_ROWS)" :key="index">
          <td
            v-for="(cell, column) in row"
            :key="column"
            :class="{ number: isNumber(cell), best: typeof cell === 'object' && cell.best }"
          >
            {{ formatCell(cell) }}
          </td>
        </tr>
        <tr v-if="block.rows.length > MAX_ROWS">
          <td :colspan="block.columns.length" class="muted">
            An export holds {{ block.rows.length - MAX_ROWS }} more rows.
          </td>
        </tr>
      </tbody>
    </table>
    <FigureGrid v-else :figures="block.figures" :size="block.size" />
  </PanelCard>
</template>

<style scoped>
.note {
  padding: 6px var(--gap) 0;
}

.text {
  display: grid;
  gap: 6px;
  padding: 8px var(--gap);
  white-space: pre-wrap;
}

.text,
.facts td {
  overflow-wrap: anywhere;
}

.facts th {
  width: 170px;
  font-weight: 400;
  vertical-align: top;
}

.best {
  color: var(--accent);
  font-weight: 650;
}
</style>
