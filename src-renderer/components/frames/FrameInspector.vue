<script setup lang="ts">
import { Maximize2 } from '@lucide/vue'
import { refDebounced } from '@vueuse/core'
import { NButton, NModal, NRadioButton, NRadioGroup } from 'naive-ui'
import { computed } from 'vue'
import { useFrameRows, type FrameScope } from '../../composables/useFrameRows.ts'
import PanelCard from '../PanelCard.vue'
import FrameDetails from './FrameDetails.vue'
import { inspectorPage } from './inspectorPage.ts'

const props = defineProps<{ scope: FrameScope; frame?: number }>()
const enlarged = defineModel<boolean>('enlarged')

/** Debounces the plots and explanations, so that they never block key or slider input. */
const DEBOUNCE_MS = 120

const debounced = refDebounced(
  computed(() => ({ ...props })),
  DEBOUNCE_MS,
)
const rows = useFrameRows(
  () => debounced.value.scope,
  () => (debounced.value.frame === undefined ? [] : [debounced.value.frame]),
)
const row = computed(() => [...rows.value.values()].at(0))
const title = computed(() => (row.value ? `Frame ${row.value.frame}` : 'Frame'))
</script>

<template>
  <PanelCard :title="title" aria-label="Inspector">
    <template #actions>
      <NRadioGroup v-model:value="inspectorPage" name="inspector" size="small" title="W switches">
        <NRadioButton value="plots">Plots</NRadioButton>
        <NRadioButton value="reasons">Reasons</NRadioButton>
      </NRadioGroup>
      <NButton
        quaternary
        size="small"
        title="Enlarge (I)"
        aria-label="Enlarge"
        :disabled="!row"
        @click="enlarged = true"
      >
        <Maximize2 :size="14" />
      </NButton>
    </template>
    <FrameDetails v-if="row && !enlarged" :scope="debounced.scope" :row="row" :shows="inspectorPage" />
    <p v-else-if="frame === undefined" class="muted">
      Pick a frame to see its plots and each verdict's reason.
    </p>
    <NModal
      v-model:show="enlarged"
      preset="card"
      :title="title"
      size="small"
      style="width: min(1280px, 94vw)"
    >
      <FrameDetails v-if="row" :scope="debounced.scope" :row="row" shows="both" />
    </NModal>
  </PanelCard>
</template>
