<script setup lang="ts">
import { ChevronLeft, ChevronRight, Keyboard, Play, Square, X } from '@lucide/vue'
import { NButton, NModal, NRadioButton, NRadioGroup } from 'naive-ui'
import { computed, onMounted, useTemplateRef } from 'vue'
import { AUDIO_MODES, type BurstReference } from '../../../src-preload/contract/types/inspector.ts'
import { formatBurstFrequency, formatSampleTime } from '../../../src-preload/shared/tuning.ts'
import { useShortcuts } from '../../composables/useShortcuts.ts'
import { useInspector } from '../../stores/inspector.ts'
import PanelCard from '../PanelCard.vue'
import IconButton from '../recordings/IconButton.vue'
import ShortcutSheet from '../review/ShortcutSheet.vue'
import DemodulationPanel from './DemodulationPanel.vue'
import PacketPanel from './PacketPanel.vue'
import { listSmallPlots } from './plots.ts'
import { provideInspectorSession } from './session.ts'
import { createInspectorShortcuts } from './shortcuts.ts'
import SmallPlot from './SmallPlot.vue'
import TraceCanvas from './TraceCanvas.vue'

const { bursts } = defineProps<{ bursts: BurstReference[] }>()
const { closeInspector } = useInspector()
const session = provideInspectorSession(bursts)
const { entries, omittedCount, current, burst, result, overlay, audioMode, playback } = session
const packetPanel = useTemplateRef('packetPanel')
const shortcuts = createInspectorShortcuts(session, () => packetPanel.value?.focusSearch())
useShortcuts(session, shortcuts)
const root = useTemplateRef('root')
onMounted(() => root.value?.focus())

const position = computed(() => entries.indexOf(current.value))
const plots = computed(() => (burst.value ? listSmallPlots(burst.value, result.value) : []))
const summary = computed(() => {
  if (!burst.value) return ''
  const { recordingName, tuning, box, centre, segments } = burst.value
  const frequency = formatBurstFrequency(tuning, box.sampleStart, centre, (box.upper - box.lower) / 100)
  const segment =
    segments.length > 1 ? [`bits of segment ${current.value.segment + 1} of ${segments.length}`] : []
  const omitted = omittedCount > 0 ? [`${omittedCount} more selected bursts are left out`] : []
  return [recordingName, frequency, formatSampleTime(tuning, box.sampleCount), ...segment, ...omitted].join(
    ' · ',
  )
})
</script>

<template>
  <section ref="root" class="inspector" aria-label="Signal inspector" tabindex="-1">
    <header class="row">
      <h1>Burst {{ current.reference.number }}</h1>
      <template v-if="entries.length > 1">
        <IconButton
          :icon="ChevronLeft"
          name="Previous burst"
          keys="K"
          :disabled="position === 0"
          @click="session.stepBurst(-1)"
        />
        <span class="small number">{{ position + 1 }} of {{ entries.length }}</span>
        <IconButton
          :icon="ChevronRight"
          name="Next burst"
          keys="J"
          :disabled="position === entries.length - 1"
          @click="session.stepBurst(1)"
        />
      </template>
      <span class="muted truncate grow">{{ summary }}</span>
      <NRadioGroup
        v-model:value="audioMode"
        size="small"
        name="audio-mode"
        role="radiogroup"
        aria-label="Audio mode"
      >
        <NRadioButton v-for="mode in AUDIO_MODES" :key="mode" :value="mode">{{ mode }}</NRadioButton>
      </NRadioGroup>
      <IconButton
        :icon="playback ? Square : Play"
        :name="playback ? 'Stop' : 'Listen'"
        keys="Space"
        @click="session.toggleAudio"
      />
      <NButton size="small" @click="session.enqueueAction(session.saveAudio)">Save WAV</NButton>
      <IconButton :icon="Keyboard" name="The inspector's keys" keys="?" @click="overlay = 'shortcuts'" />
      <IconButton :icon="X" name="Close the inspector" keys="Esc" @click="closeInspector" />
    </header>
    <PanelCard flush class="traces" aria-label="Traces">
      <TraceCanvas v-if="burst" :key="position" :burst="burst" />
    </PanelCard>
    <div class="side stack">
      <DemodulationPanel v-if="burst && result" :burst="burst" :result="result" class="demodulation" />
      <PanelCard v-if="burst" class="plot-panel" aria-label="Plots">
        <div class="plots"><SmallPlot v-for="plot in plots" :key="plot.title" :data="plot" /></div>
      </PanelCard>
    </div>
    <PacketPanel ref="packetPanel" />
    <NModal
      :show="overlay === 'shortcuts'"
      preset="card"
      size="small"
      title="The inspector's keys"
      style="width: min(760px, 94vw)"
      @update:show="overlay = undefined"
    >
      <ShortcutSheet :shortcuts="shortcuts" />
      <p class="muted hint">Drag the dashed threshold to override it. Shift+drag sets the cursors.</p>
    </NModal>
  </section>
</template>

<style scoped>
.inspector {
  display: grid;
  grid-template: auto minmax(0, 1fr) minmax(130px, 26%) / minmax(0, 1fr) 320px;
  gap: 8px;
  padding: 8px var(--gap);
  background: var(--background);
  outline: none;
}

header {
  grid-column: span 2;
}

h1 {
  font-size: 16px;
  font-weight: 600;
  white-space: nowrap;
}

.side {
  grid-row: span 2;
  gap: 8px;
  min-height: 0;
}

.demodulation {
  flex: 0 1 auto;
  max-height: 60%;
}

.plot-panel {
  flex: 1 1 0;
}

.plots {
  display: flex;
  flex-direction: column;
  gap: 4px;
  height: 100%;
}

.hint {
  margin-top: var(--gap);
}
</style>
