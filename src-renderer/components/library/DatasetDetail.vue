<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed, ref } from 'vue'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import { formatCount, formatTime } from '../../../src-preload/shared/format.ts'
import { callMain } from '../../api.ts'
import { useQuery } from '../../composables/useQuery.ts'
import { useNavigation } from '../../stores/navigation.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import PanelCard from '../PanelCard.vue'
import ClassGrid from './ClassGrid.vue'
import EntryMenu from './EntryMenu.vue'
import FindingList from './FindingList.vue'
import FramePlots from './FramePlots.vue'
import { formatSnrColumn } from './text.ts'

const props = defineProps<{ dataset: Dataset }>()
const { id } = props.dataset
const { navigateTo } = useNavigation()
const workspace = useWorkspace()
const { data: content } = useQuery(() => callMain('library.describe', { id }))

const picked = ref<{ cell: number; frameIndex: number }>()
const shown = computed(() => {
  if (!content.value) return undefined
  const { grid, classes } = content.value
  const width = grid.snrs.length
  const rowEnd = (Math.floor(grid.counts.findIndex((count) => count > 0) / width) + 1) * width
  const highestSnrCell = grid.counts.subarray(0, rowEnd).findLastIndex((count) => count > 0)
  const { cell, frameIndex = grid.counts[cell] >> 1 } = picked.value ?? { cell: highestSnrCell }
  const title = `${classes[Math.floor(cell / width)] ?? 'No label'}, ${formatSnrColumn(grid, cell % width)}`
  return { cell, frameIndex, count: grid.counts[cell], title }
})
const { data: frame } = useQuery(
  () =>
    shown.value && callMain('library.frame', { id, cell: shown.value.cell, place: shown.value.frameIndex }),
)

function stepFrame(delta: number) {
  if (!shown.value) return
  const { cell, frameIndex, count } = shown.value
  picked.value = { cell, frameIndex: (frameIndex + delta + count) % count }
}
</script>

<template>
  <div class="detail">
    <PanelCard
      :title="dataset.name"
      :hint="`${formatCount(dataset.frameCount)} frames of ${formatCount(dataset.frameLength)} samples · ${dataset.classes.length} ${dataset.classes.length === 1 ? 'class' : 'classes'}`"
      flush
    >
      <template #actions>
        <NButton
          v-if="dataset.classes.length > 1"
          size="small"
          type="primary"
          @click="navigateTo('experiment', { datasetId: id })"
        >
          Set up an experiment
        </NButton>
        <NButton
          v-if="workspace.runs.length > 0"
          size="small"
          @click="navigateTo('review', { datasetId: id })"
          >Apply a model</NButton
        >
        <EntryMenu :id="id" kind="datasets" :name="dataset.name" />
      </template>
      <div class="split">
        <div class="grid">
          <ClassGrid
            v-if="content && shown"
            :model-value="shown.cell"
            :content="content"
            @update:model-value="picked = { cell: $event, frameIndex: content.grid.counts[$event] >> 1 }"
          />
        </div>
        <aside class="stack scrolls">
          <h3>Audit</h3>
          <FindingList v-if="dataset.findings.length > 0" :findings="dataset.findings" />
          <p v-else class="muted small">
            No duplicates, overlap, noise-only classes, amplitude leakage, imbalance, NaN or clipping were
            found.
          </p>
          <h3>Source</h3>
          <p class="muted small">{{ dataset.origin }}<br />Added {{ formatTime(dataset.createdAt) }}</p>
        </aside>
      </div>
    </PanelCard>
    <PanelCard v-if="shown && frame" :title="shown.title" :hint="`Frame ${frame.frame} of the dataset`">
      <template #actions>
        <span class="muted small number"
          >{{ formatCount(shown.frameIndex + 1) }} of {{ formatCount(shown.count) }}</span
        >
        <NButton size="small" aria-label="Previous frame" @click="stepFrame(-1)"
          ><ChevronLeft :size="15"
        /></NButton>
        <NButton size="small" aria-label="Next frame" @click="stepFrame(1)"
          ><ChevronRight :size="15"
        /></NButton>
      </template>
      <FramePlots :frame="frame.values" :share="0.25" />
    </PanelCard>
  </div>
</template>

<style scoped>
.detail {
  display: grid;
  grid-template: minmax(0, 1fr) auto / minmax(0, 1fr);
  gap: var(--gap);
}

.split {
  display: grid;
  grid-template: 100% / minmax(0, 1fr) minmax(280px, 30%);
  height: 100%;
}

.grid {
  overflow: auto;
}

aside {
  gap: 8px;
  padding: var(--gap);
  border-left: 1px solid var(--border);
  overflow-wrap: anywhere;
}

h3 {
  font-size: 12px;
  font-weight: 600;
}
</style>
