<script setup lang="ts">
import { ChevronLeft, ChevronRight, ScanSearch, TriangleAlert } from '@lucide/vue'
import { refDebounced } from '@vueuse/core'
import { NButton } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useInspector } from '../../stores/inspector.ts'
import LabelHistory from '../frames/LabelHistory.vue'
import LabelTag from '../frames/LabelTag.vue'
import SignalPlots from '../frames/SignalPlots.vue'
import VerdictTag from '../frames/VerdictTag.vue'
import PanelCard from '../PanelCard.vue'
import BurstMeasurements from './BurstMeasurements.vue'
import ClassBars from './ClassBars.vue'
import IconButton from './IconButton.vue'
import { useRecordingSession } from './session.ts'

const props = defineProps<{ burst: ListedBurst }>()
const { recordingId, list, overlay, selected, frameSelection } = useRecordingSession()
const { openInspector } = useInspector()

/** Debounces the plots, so that they never block key input. */
const DEBOUNCE_MS = 150

const { data } = useLiveQuery('bursts.detail', () => ({ recordingId, number: props.burst.number }))
const detail = computed(() => (data.value?.number === props.burst.number ? data.value : undefined))
const decision = computed(() => detail.value?.decision)

const subject = computed(() => {
  const { number, box, overrides, prediction } = props.burst
  return JSON.stringify({ number, box, overrides, runId: list.value?.runId, nearest: prediction?.label })
})
const debounced = refDebounced(subject, DEBOUNCE_MS)
const {
  data: frames,
  error,
  loading,
} = useLiveQuery('bursts.frames', () => ({ recordingId, number: JSON.parse(debounced.value).number }))
const frameIndex = ref(0)
watch(frames, (all) => (frameIndex.value = (all?.length ?? 0) >> 1))
const frame = computed(() => frames.value?.[frameIndex.value])
</script>

<template>
  <PanelCard
    :title="`Burst ${burst.number}`"
    :hint="detail && !detail.found ? 'Drawn' : ''"
    aria-label="Burst"
  >
    <template #actions>
      <NButton
        size="small"
        secondary
        title="Traces, pulses and bits (I)"
        @click="openInspector(selected.map(({ number }) => ({ recordingId, number })))"
        >Inspect</NButton
      >
      <IconButton :icon="ScanSearch" name="Zoom to the selection" keys="Z" @click="frameSelection" />
    </template>
    <div class="sections small">
      <section aria-label="Verdict">
        <div class="row verdict">
          <VerdictTag
            v-if="burst.prediction"
            :verdict="burst.prediction.verdict"
            :nearest="burst.prediction.label"
          />
          <span v-else class="muted">Waiting for the model</span>
          <span class="grow" />
          <span
            v-if="burst.prediction"
            class="small muted number"
            title="Calibrated on bursts, from 0 to 1; higher is more known"
          >
            Score {{ burst.prediction.score.toFixed(3) }}
          </span>
        </div>
        <p>{{ decision?.reason }}</p>
        <p v-for="warning in decision?.warnings" :key="warning" class="warning note">
          <TriangleAlert :size="13" aria-hidden="true" />{{ warning }}
        </p>
        <div class="row">
          <span class="row grow"><LabelTag :label="burst.label" /></span>
          <NButton size="small" secondary type="primary" @click="overlay = 'label'">Label…</NButton>
        </div>
      </section>
      <section aria-label="Measurements">
        <h3>Measurements <span class="muted">· type a value to override it</span></h3>
        <BurstMeasurements :key="burst.number" :burst="burst" :measured="decision?.measurements" />
      </section>
      <section v-if="decision?.votes.length" aria-label="Votes">
        <h3>Votes <span class="muted">· frames nearest to each class</span></h3>
        <ClassBars
          :counts="decision.votes.map(({ className, frames }) => ({ name: className, count: frames }))"
        />
      </section>
      <section aria-label="Signal plots">
        <h3>Model input</h3>
        <p v-if="error" class="muted">{{ error }}</p>
        <SignalPlots
          v-else-if="frame && frames"
          :samples="frame.samples"
          :symbols="frame.symbols"
          :class="{ stale: loading || debounced !== subject }"
        >
          <div class="stepper">
            <span class="number">Frame {{ frameIndex + 1 }} of {{ frames.length }}</span>

            <span>
              <IconButton
                :icon="ChevronLeft"
                name="Previous frame"
                :disabled="frameIndex === 0"
                @click="frameIndex--"
              />
              <IconButton
                :icon="ChevronRight"
                name="Next frame"
                :disabled="frameIndex === frames.length - 1"
                @click="frameIndex++"
              />
            </span>
          </div>
        </SignalPlots>
        <p v-else class="muted">Preparing…</p>
      </section>
      <LabelHistory :history="detail?.history ?? []" />
    </div>
  </PanelCard>
</template>

<style scoped>
.sections,
section,
.stepper {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
}

.sections > * + * {
  margin-top: 6px;
  padding-top: 8px;
  border-top: 1px solid var(--border);
}

.verdict {
  font-size: 16px;
  font-weight: 600;
}

h3 {
  font-size: 12px;
  font-weight: 600;
}

h3 .muted,
.verdict .muted {
  font-weight: 400;
}

.note {
  display: grid;
  grid-template-columns: 18px minmax(0, 1fr);
}

.note svg {
  margin-top: 2px;
}

.stepper {
  margin: 20px 0 0 4px;
}

.stale {
  opacity: 0.45;
}
</style>
