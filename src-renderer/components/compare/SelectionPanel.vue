<script setup lang="ts">
import { X } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed, ref } from 'vue'
import { formatFrames } from '../../../src-preload/shared/format.ts'
import type { FrameScope } from '../../composables/useFrameRows.ts'
import { useTheme } from '../../stores/theme.ts'
import ClassTag from '../ClassTag.vue'
import FrameGrid from '../frames/FrameGrid.vue'
import FrameInspector from '../frames/FrameInspector.vue'
import FrameThumb from '../frames/FrameThumb.vue'
import { toggleInspectorPage } from '../frames/inspectorPage.ts'
import { cycleThumbnailView } from '../frames/thumbnail.ts'
import ThumbnailSelect from '../frames/ThumbnailSelect.vue'
import VerdictTag from '../frames/VerdictTag.vue'
import PanelCard from '../PanelCard.vue'
import { useComparison } from './comparison.ts'

const theme = useTheme()
const { runs, acceptance, choice, selected, cursor, currentFrame } = useComparison()
const enlarged = ref(false)

const scope = computed((): FrameScope | undefined => {
  if (!selected.value) return undefined
  const { datasetId } = selected.value
  const datasetRuns = runs.value.filter(({ run }) => run.experiment?.datasetId === datasetId)
  return { source: { datasetId }, runs: datasetRuns, acceptance: acceptance.value, reveal: true }
})
const getRunColor = (runId: number) =>
  theme.chart.runColor(runs.value.findIndex((run) => run.runId === runId))

function moveCursor(delta: number) {
  cursor.value = Math.max(Math.min(cursor.value + delta, (selected.value?.frames.length ?? 0) - 1), 0)
}
</script>

<template>
  <div v-if="choice && selected && scope" class="column">
    <PanelCard :title="choice.title" aria-label="Selected frames" flush>
      <template #actions>
        <NButton quaternary size="small" aria-label="Clear the selection" @click="choice = undefined"
          ><X :size="14"
        /></NButton>
      </template>
      <div class="list">
        <div class="row summary muted small">
          <span class="grow">{{ formatFrames(selected.frames.length) }}, mistakes first</span>
          <ThumbnailSelect />
        </div>
        <FrameGrid
          v-slot="{ frame, row }"
          :scope="scope"
          :frames="selected.frames"
          :cursor="cursor"
          :tile-height="46"
          @pick="cursor = $event"
          @keydown.down.prevent="moveCursor(1)"
          @keydown.up.prevent="moveCursor(-1)"
          @keydown.home.prevent="moveCursor(-Infinity)"
          @keydown.end.prevent="moveCursor(Infinity)"
          @keydown.v="cycleThumbnailView"
          @keydown.w="toggleInspectorPage"
          @keydown.i="enlarged = true"
          @keydown.esc="choice = undefined"
        >
          <div class="row line small">
            <FrameThumb :samples="row?.samples" :width="56" :height="42" />
            <div class="grow">
              <div class="row">
                <ClassTag v-if="row?.trueClass" :name="row.trueClass" />
                <span class="grow" />
                <span v-if="typeof row?.snr === 'number'" class="muted number"
                  >{{ Math.round(row.snr) }} dB</span
                >
                <span class="muted number">#{{ frame }}</span>
              </div>
              <div class="answers">
                <span
                  v-for="({ runId, name }, index) in scope.runs"
                  :key="runId"
                  :style="{ borderColor: getRunColor(runId) }"
                  :title="name"
                >
                  <VerdictTag
                    v-if="row?.answers[index]"
                    :verdict="row.answers[index].verdict"
                    :nearest="row.answers[index].nearest"
                    plain
                  />
                  <span v-else-if="row" class="muted truncate">Not tested</span></span
                >
              </div>
            </div>
          </div>
        </FrameGrid>
      </div>
    </PanelCard>
    <FrameInspector v-model:enlarged="enlarged" :scope="scope" :frame="currentFrame" />
  </div>
  <PanelCard v-else title="Selected frames">
    <p class="muted">
      Click a metric, a cell, a point or a bar, or lasso part of a map, to see its frames here.
    </p>
  </PanelCard>
</template>

<style scoped>
.column {
  display: grid;
  grid-template: minmax(0, 2fr) minmax(0, 3fr) / minmax(0, 1fr);
  gap: var(--gap);
  min-height: 0;
}

.list {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  height: 100%;
}

.summary {
  padding: 0 4px 0 var(--gap);
  border-bottom: 1px solid var(--border);
}

.line {
  height: 100%;
  padding: 0 8px 0 4px;
}

.answers {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: 4px;
  font-size: 11px;
}

.answers > span {
  display: flex;
  padding-left: 4px;
  border-left: 3px solid;
}
</style>
