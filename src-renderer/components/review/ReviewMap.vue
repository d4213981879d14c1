<script setup lang="ts">
import { Maximize2, Minimize2 } from '@lucide/vue'
import { refDebounced, watchDebounced } from '@vueuse/core'
import { NButton, NCheckbox } from 'naive-ui'
import { useTemplateRef } from 'vue'
import type { Point } from '../../../src-preload/shared/charts/measurements.ts'
import EmbeddingMap from '../frames/EmbeddingMap.vue'
import PanelCard from '../PanelCard.vue'
import { useReviewSession } from './session.ts'
import { useScreenState } from '../../composables/useScreenState.ts'

const large = defineModel<boolean>('large')

/** Debounces map updates, so that they never block key input. */
const DEBOUNCE_MS = 250

const { review, reveal, frames, progress, currentFrame, enqueueAction, open, selectOnly, findSimilar } =
  useReviewSession()
const shown = refDebounced(frames, DEBOUNCE_MS)
const map = useTemplateRef('map')
watchDebounced(progress, () => map.value?.reload(), { debounce: DEBOUNCE_MS })
const rejectsOnly = useScreenState('review.rejectsOnly', true)

const lasso = (outline: Point[]) =>
  enqueueAction(() => open({ of: 'lasso', outline, rejectsOnly: rejectsOnly.value }))
const pick = (frame: number) =>
  enqueueAction(() =>
    frames.value.includes(frame) ? selectOnly(frames.value.indexOf(frame)) : findSimilar(frame),
  )
</script>

<template>
  <PanelCard title="Map" flush>
    <template #actions>
      <NCheckbox
        v-model:checked="rejectsOnly"
        size="small"
        title="Whether a lasso, dragged on the map, takes only rejects. Triangles are rejects."
      >
        Rejects only
      </NCheckbox>
      <NButton
        quaternary
        size="tiny"
        title="Enlarge or shrink (M)"
        aria-label="Resize the map"
        @click="large = !large"
      >
        <component :is="large ? Minimize2 : Maximize2" :size="13" />
      </NButton>
    </template>
    <EmbeddingMap
      ref="map"
      :scoring-id="review.scoringId"
      :acceptance="review.acceptance"
      :reveal="reveal"
      :selected="shown"
      :current="currentFrame"
      :legend="large"
      @lasso="lasso"
      @pick="pick"
    />
  </PanelCard>
</template>
