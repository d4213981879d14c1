<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed, useTemplateRef } from 'vue'
import type { FrameRow } from '../../../src-preload/contract/types/frames.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { formatLogEntry } from '../../../src-preload/shared/labelText.ts'
import ClassTag from '../ClassTag.vue'
import FrameGrid from '../frames/FrameGrid.vue'
import FrameThumb from '../frames/FrameThumb.vue'
import LabelTag from '../frames/LabelTag.vue'
import ThumbnailSelect from '../frames/ThumbnailSelect.vue'
import PanelCard from '../PanelCard.vue'
import { useReviewSession } from './session.ts'

const session = useReviewSession()
const { itemName, formatItemCount } = session
const {
  scope,
  frames,
  cursor,
  selectionMask,
  extent,
  selected,
  skippedCount,
  currentFrame,
  progress,
  overlay,
  enqueueAction,
} = session
const grid = useTemplateRef('members')
defineExpose({ grid })

const target = computed(() => {
  const { length } = selected.value
  if (extent.value === 'frame') return `${itemName} ${currentFrame.value}`
  if (extent.value === 'marked') return `${formatCount(length)} marked`
  return skippedCount.value
    ? `The ${formatCount(length - skippedCount.value)} unlabelled`
    : `All ${formatItemCount(length)}`
})

const isSelected = (position: number, row?: FrameRow) =>
  selectionMask.value[position] === 1 && !(skippedCount.value > 0 && row?.label)

const BUTTONS = [
  { key: 'L', text: 'Label…', action: () => (overlay.value = 'label') },
  { key: 'N', text: 'Noise', action: () => session.label({ kind: 'noise', name: '' }) },
  { key: 'U', text: 'Unsure', action: () => session.label({ kind: 'unsure', name: '' }) },
  { key: 'Del', text: 'Clear', action: () => session.label(null) },
  { key: 'S', text: 'Similar', action: () => session.findSimilar() },
]

function pick(position: number, { shiftKey, ctrlKey, metaKey }: MouseEvent) {
  const adds = ctrlKey || metaKey
  if (adds && extent.value === 'frame' && cursor.value !== position) session.toggleMark()
  if (!adds && !shiftKey) session.selectAll()
  session.moveTo(position, shiftKey)
  if (adds) session.toggleMark()
}
</script>

<template>
  <PanelCard flush aria-label="Members">
    <div class="members">
      <header class="row">
        <strong class="truncate" aria-label="Selection">{{ target }}</strong>
        <NButton
          v-if="extent !== 'list'"
          text
          type="primary"
          size="small"
          title="Esc"
          @click="enqueueAction(session.selectAll)"
          >All</NButton
        >
        <span class="grow" />
        <NButton
          v-for="({ key, text, action }, index) in BUTTONS"
          :key="key"
          size="small"
          :type="index === 0 ? 'primary' : 'default'"
          secondary
          :disabled="frames.length === 0"
          @click="enqueueAction(action)"
        >
          {{ text }} <span class="key" aria-hidden="true">{{ key }}</span>
        </NButton>
      </header>
      <FrameGrid
        ref="members"
        v-slot="{ frame, row }"
        v-bind="{ scope, frames, cursor, isSelected }"
        :tile-width="88"
        :tile-height="scope.reveal ? 100 : 86"
        @pick="(position, event) => enqueueAction(() => pick(position, event))"
      >
        <div class="member">
          <FrameThumb :samples="row?.samples" :width="80" :height="62" />
          <LabelTag v-if="row?.label" :label="row.label" />
          <span v-else class="muted number">{{ row?.burst ? `Burst ${row.burst.number}` : frame }}</span>
          <span v-if="row?.trueClass" class="row truth" title="True class"
            >= <ClassTag :name="row.trueClass"
          /></span>
        </div>
      </FrameGrid>
      <footer class="row small muted">
        <span class="truncate grow" role="status" aria-label="Last change">
          {{
            progress?.latest.length
              ? formatLogEntry(progress.latest)
              : 'J and K step through the clusters, L labels, and ? lists every key.'
          }}
        </span>
        <ThumbnailSelect />
      </footer>
    </div>
  </PanelCard>
</template>

<style scoped>
.members {
  display: grid;
  grid-template: 38px minmax(0, 1fr) 28px / minmax(0, 1fr);
  height: 100%;
}

header,
footer {
  gap: 6px;
  padding: 0 6px 0 var(--gap);
}

header {
  border-bottom: 1px solid var(--border);
}

footer {
  border-top: 1px solid var(--border);
}

strong {
  font-weight: 600;
}

.key {
  margin-left: 6px;
  font-size: 10px;
  opacity: 0.65;
}

.member {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  justify-items: center;
  padding: 4px 4px 0;
  font-size: 11px;
  line-height: 15px;
}

.member > * {
  max-width: 100%;
}

.truth {
  gap: 4px;
}

/* The title says what the buttons act on, so it gets a line of its own. */
@media (width < 1300px) {
  .members {
    grid-template-rows: auto minmax(0, 1fr) auto;
  }

  header {
    flex-wrap: wrap;
    row-gap: 2px;
    padding-block: 3px;
  }

  header > strong {
    flex-basis: 100%;
  }
}
</style>
