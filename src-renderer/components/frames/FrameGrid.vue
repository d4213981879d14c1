<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, ref, useTemplateRef, watch } from 'vue'
import type { FrameRow } from '../../../src-preload/contract/types/frames.ts'
import { useFrameRows, type FrameScope } from '../../composables/useFrameRows.ts'

/** Draws only the tiles in view. Without `tileWidth`, each frame takes a whole line. */
const props = defineProps<{
  scope: FrameScope
  frames: Int32Array
  /** A position in `frames`. */
  cursor: number | null
  isSelected?: (position: number, row?: FrameRow) => boolean
  tileWidth?: number
  tileHeight: number
}>()
defineEmits<{ pick: [position: number, event: MouseEvent] }>()
defineSlots<{ default(tile: { frame: number; row?: FrameRow }): unknown }>()

/** Browsers cap an element's height, so beyond this height the scroll offset is scaled. */
const MAX_ELEMENT_HEIGHT_PX = 8_000_000

const viewport = useTemplateRef('viewport')
const { width, height } = useElementSize(viewport)
const scrollTop = ref(0)

const columns = computed(() => Math.max(1, Math.floor(width.value / (props.tileWidth ?? Infinity))))
const linesInView = computed(() => Math.max(1, Math.floor(height.value / props.tileHeight)))
const fullHeight = computed(() => Math.ceil(props.frames.length / columns.value) * props.tileHeight)
const scrollScale = computed(() =>
  fullHeight.value > MAX_ELEMENT_HEIGHT_PX
    ? (fullHeight.value - height.value) / (MAX_ELEMENT_HEIGHT_PX - height.value)
    : 1,
)
const offset = computed(() => scrollTop.value * scrollScale.value)
const firstLine = computed(() => Math.floor(offset.value / props.tileHeight))
const first = computed(() => firstLine.value * columns.value)
const shown = computed(() => [
  ...props.frames.subarray(first.value, first.value + (linesInView.value + 2) * columns.value),
])
const rows = useFrameRows(
  () => props.scope,
  () => shown.value,
)

function revealCursor() {
  if (!viewport.value) return
  const top = Math.floor((props.cursor ?? 0) / columns.value) * props.tileHeight
  const targetOffset = Math.min(Math.max(offset.value, top + props.tileHeight - height.value), top)
  viewport.value.scrollTop = targetOffset / scrollScale.value
  scrollTop.value = viewport.value.scrollTop
}
watch(() => [props.cursor, props.frames], revealCursor, { flush: 'post' })

defineExpose({ columns, linesInView, focus: () => viewport.value?.focus() })
</script>

<template>
  <div
    ref="viewport"
    class="viewport"
    role="listbox"
    aria-label="Frames"
    tabindex="0"
    @scroll="scrollTop = viewport?.scrollTop ?? 0"
  >
    <div class="spacer" :style="{ height: `${Math.min(fullHeight, MAX_ELEMENT_HEIGHT_PX)}px` }">
      <div
        class="tiles"
        :style="{
          top: `${scrollTop - offset + firstLine * tileHeight}px`,
          gridTemplateColumns: `repeat(${columns}, minmax(0, 1fr))`,
          gridAutoRows: `${tileHeight}px`,
        }"
      >
        <div
          v-for="(frame, index) in shown"
          :key="index"
          class="tile"
          role="option"
          :aria-current="first + index === cursor"
          :aria-selected="isSelected?.(first + index, rows.get(frame)) ?? false"
          @click="$emit('pick', first + index, $event)"
        >
          <slot :frame="frame" :row="rows.get(frame)" />
        </div>
      </div>
    </div>
  </div>
</template>

<style scoped>
.viewport {
  height: 100%;
  overflow: hidden scroll;
  overflow-anchor: none;
  user-select: none;
}

.spacer {
  position: relative;
  overflow: hidden;
}

.tiles {
  position: absolute;
  display: grid;
  width: 100%;
}

.tile {
  border-right: 1px solid var(--border);
  border-bottom: 1px solid var(--border);
  overflow: hidden;
  cursor: pointer;
}

.tile:hover {
  background: var(--hover);
}

.tile[aria-selected='true'] {
  background: var(--selected);
}

.tile[aria-current='true'] {
  outline: 2px solid var(--accent);
  outline-offset: -2px;
}
</style>
