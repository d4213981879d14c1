<script setup lang="ts">
import { useElementSize, useScroll } from '@vueuse/core'
import { computed, useTemplateRef, watch } from 'vue'
import { formatHex, isColumnConstant } from '../../../src-preload/shared/bitPatterns.ts'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import { clamp } from '../recordings/viewport.ts'
import { useInspectorSession } from './session.ts'

/** In pixels. Only the cells in view are rendered. */
const [ROW_HEIGHT, CELL_WIDTH, BYTE_GAP, HEADER_WIDTH] = [20, 9, 6, 174]

const { rows, isHex, pattern, selection, current } = useInspectorSession()
const container = useTemplateRef('container')
const { x: scrollLeft, y: scrollTop } = useScroll(container)
const { width, height } = useElementSize(container)

const cellBits = computed(() => (isHex.value ? 4 : 1))
const byteWidth = computed(() => (8 / cellBits.value) * CELL_WIDTH + BYTE_GAP)
const columnCount = computed(() =>
  rows.value.reduce((most, { bits, offset }) => Math.max(most, offset + bits.length), 0),
)
const getColumnX = (column: number) =>
  HEADER_WIDTH + (column >> 3) * byteWidth.value + Math.floor((column % 8) / cellBits.value) * CELL_WIDTH

const visibleColumns = computed(() => {
  const first = 8 * Math.floor(scrollLeft.value / byteWidth.value)
  const end = Math.min(columnCount.value, first + 8 * Math.ceil(width.value / byteWidth.value))
  return Array.from({ length: Math.max(0, Math.ceil((end - first) / cellBits.value)) }, (_, index) => {
    const column = first + index * cellBits.value
    const states = Array.from({ length: cellBits.value }, (_, bit) =>
      isColumnConstant(rows.value, column + bit),
    )
    return {
      column,
      left: `${getColumnX(column)}px`,
      differs: states.includes(false),
      constant: !states.includes(false) && states.includes(true),
    }
  })
})
const rulerColumns = computed(() =>
  visibleColumns.value.filter(({ column }) => column % (isHex.value ? 16 : 8) === 0),
)

const visibleRows = computed(() => {
  const first = Math.floor(scrollTop.value / ROW_HEIGHT)
  return rows.value.slice(first, first + Math.ceil(height.value / ROW_HEIGHT) + 1).map((row, position) => {
    const rowIndex = first + position
    const { anchor = NaN, focus = NaN } = selection.value?.row === rowIndex ? selection.value : {}
    const firstIndex = (visibleColumns.value[0]?.column ?? 0) - row.offset
    const patternLength = pattern.value?.length ?? 0
    const lastIndex = firstIndex + visibleColumns.value.length * cellBits.value
    const matches = row.matches.filter((start) => start + patternLength > firstIndex && start < lastIndex)
    const cells = visibleColumns.value.flatMap(({ column, left, differs, constant }) => {
      const [start, end] = [column - row.offset, column - row.offset + cellBits.value]
      if (end <= 0 || start >= row.bits.length) return []
      const bits = '0'.repeat(Math.max(0, -start)) + row.bits.slice(Math.max(0, start), end)
      const classes = {
        differs,
        constant,
        preamble: end <= row.preambleLength,
        match: matches.some((match) => match < end && match + patternLength > start),
        selected: column + cellBits.value > Math.min(anchor, focus) && column <= Math.max(anchor, focus),
      }
      return { column, left, classes, text: isHex.value ? formatHex(bits) : bits }
    })
    return { ...row, rowIndex, cells }
  })
})

function selectRow(row: number) {
  const { offset, bits } = rows.value[row]
  selection.value = { row, anchor: offset, focus: offset + bits.length - 1 }
}

function selectCell(event: PointerEvent, row: number, column: number, isDragging: boolean) {
  if (!(event.buttons & 1)) return
  const previous = selection.value
  if (isDragging && !previous) return
  const anchor =
    previous && (isDragging || event.shiftKey) ? previous.anchor - (previous.anchor % cellBits.value) : column
  const last = cellBits.value - 1
  const selectedRow = isDragging && previous ? previous.row : row
  selection.value =
    column >= anchor
      ? { row: selectedRow, anchor, focus: column + last }
      : { row: selectedRow, anchor: anchor + last, focus: column }
}

function handleKey(event: KeyboardEvent) {
  const [rowStep, columnStep] =
    { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key] ?? []
  if (rowStep === undefined) return
  event.preventDefault()
  const { row, anchor, focus } = selection.value ?? { row: -rowStep, anchor: 0, focus: -columnStep }
  const next = clamp(focus + columnStep, 0, columnCount.value - 1)
  selection.value = {
    row: clamp(row + rowStep, 0, rows.value.length - 1),
    anchor: event.shiftKey || rowStep ? anchor : next,
    focus: next,
  }
}

watch(selection, (selected) => {
  if (!selected) return
  const [x, y] = [getColumnX(selected.anchor) - HEADER_WIDTH, selected.row * ROW_HEIGHT]
  scrollLeft.value = clamp(scrollLeft.value, x + HEADER_WIDTH + 4 * CELL_WIDTH - width.value, x)
  scrollTop.value = clamp(scrollTop.value, y + 2 * ROW_HEIGHT - height.value, y)
})
</script>

<template>
  <div
    ref="container"
    class="grid scrolls"
    role="group"
    aria-label="Packet bits"
    tabindex="0"
    @keydown="handleKey"
  >
    <div
      :style="{ width: `${getColumnX(columnCount + 8)}px`, height: `${(rows.length + 1) * ROW_HEIGHT}px` }"
      class="extent"
    >
      <div class="line ruler muted" aria-hidden="true">
        <div class="header"><span>Packet</span><span>Bits</span><span>Quality</span></div>
        <span v-for="{ column, left } in rulerColumns" :key="column" :style="{ left }" class="tick">{{
          column
        }}</span>
      </div>
      <div
        v-for="{ rowIndex, name, bits, packet, entry, cells } in visibleRows"
        :key="rowIndex"
        class="line"
        data-testid="packet"
        :style="{ top: `${(rowIndex + 1) * ROW_HEIGHT}px` }"
      >
        <div
          class="header number"
          :class="entry === current ? 'current' : 'muted'"
          :title="`${entry.burst?.recordingName}, burst ${entry.reference.number}`"
          @click="selectRow(rowIndex)"
        >
          <span>{{ name }}</span><span>{{ bits.length }}</span
          ><span>{{ formatPercent(packet.quality, 0) }}%</span>
        </div>
        <span
          v-for="{ column, left, classes, text } in cells"
          :key="column"
          class="cell"
          :class="classes"
          :style="{ left }"
          @pointerdown="selectCell($event, rowIndex, column, false)"
          @pointerenter="selectCell($event, rowIndex, column, true)"
          >{{ text }}</span
        >
      </div>
    </div>
  </div>
</template>

<style scoped>
.grid {
  height: 100%;
  font-size: 12px;
  line-height: 20px;
  user-select: none;
}

.extent {
  position: relative;
  min-width: 100%;
}

.line {
  position: absolute;
  width: 100%;
  height: 20px;
}

.ruler {
  position: sticky;
  top: 0;
  z-index: 2;
  background: var(--surface);
  font-size: 11px;
}

.header {
  position: sticky;
  left: 0;
  z-index: 1;
  display: grid;
  grid-template-columns: 50px 56px 48px;
  width: 168px;
  padding-left: var(--gap);
  background: var(--surface);
  cursor: pointer;
}

.tick,
.cell {
  position: absolute;
  top: 0;
}

.cell {
  width: 9px;
  font-family: ui-monospace, monospace;
  text-align: center;
  cursor: text;
}

.constant {
  background: var(--hover);
}

.preamble {
  background: var(--selected);
  color: var(--accent);
}

.differs {
  background: none;
  color: var(--unknown);
  font-weight: 700;
}

.match {
  box-shadow: inset 0 -3px var(--success);
}

.selected {
  background: var(--text);
  color: var(--surface);
}
</style>
