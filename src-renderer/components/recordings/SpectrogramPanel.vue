<script setup lang="ts">
import {
  Crosshair,
  Eye,
  Maximize,
  MessageSquareText,
  MousePointer2,
  SquareDashed,
  ZoomIn,
  ZoomOut,
} from '@lucide/vue'
import { NButton, NSelect, NSlider } from 'naive-ui'
import { computed } from 'vue'
import { LEVEL_COLOURS } from '../../../src-preload/shared/charts/waterfall.ts'
import PanelCard from '../PanelCard.vue'
import IconButton from './IconButton.vue'
import OverviewStrip from './OverviewStrip.vue'
import ReadOut from './ReadOut.vue'
import { useRecordingSession } from './session.ts'
import SpectrogramCanvas from './SpectrogramCanvas.vue'

const { tool, tile, fftSize, manualContrast, showsBoxes, showsAnnotations, annotations, zoom, show, whole } =
  useRecordingSession()

const TOOLS = [
  { id: 'select', icon: MousePointer2, name: 'Select and pan', keys: 'V' },
  { id: 'draw', icon: SquareDashed, name: 'Draw a box', keys: 'D, or drag with Shift' },
  { id: 'cursors', icon: Crosshair, name: 'Cursors', keys: 'C' },
] as const
const AUTOMATIC = 0
const RAMP = `linear-gradient(to right, ${LEVEL_COLOURS.filter((_, index) => index % 51 === 0).map((colour) => `rgb(${colour})`)})`

const fftSizes = computed(() => [
  { value: AUTOMATIC, label: fftSize.value || !tile.value ? 'Auto' : `Auto, ${tile.value.fftSize}` },
  ...Array.from({ length: 13 }, (_, index) => ({ value: 16 << index, label: String(16 << index) })),
])
const automatic = computed(() => [tile.value?.floorDb ?? -100, tile.value?.peakDb ?? 0].map(Math.round))
const contrast = computed(() => manualContrast.value ?? automatic.value)
const range = computed(() => [
  Math.min(automatic.value[0] - 40, contrast.value[0]),
  Math.max(automatic.value[1] + 20, contrast.value[1]),
])
const setContrast = (ends: number[]) => (manualContrast.value = [Math.min(...ends), Math.max(...ends)])
</script>

<template>
  <PanelCard flush aria-label="View">
    <div class="view">
      <div class="row tools small">
        <IconButton
          v-for="{ id, ...button } in TOOLS"
          :key="id"
          v-bind="button"
          :pressed="tool === id"
          @click="tool = id"
        />
        <i />
        <IconButton :icon="ZoomIn" name="Zoom in" keys="+" @click="zoom(0.5, 1)" />
        <IconButton :icon="ZoomOut" name="Zoom out" keys="−" @click="zoom(2, 1)" />
        <IconButton :icon="Maximize" name="Show the whole recording" keys="0" @click="show(whole)" />
        <i />
        <IconButton
          :icon="Eye"
          name="Show the boxes"
          keys="H"
          :pressed="showsBoxes"
          @click="showsBoxes = !showsBoxes"
        />
        <IconButton
          v-if="annotations.length > 0"
          :icon="MessageSquareText"
          name="Show the file's annotations"
          keys="A"
          :pressed="showsAnnotations"
          @click="showsAnnotations = !showsAnnotations"
        />
        <span class="grow" />
        <span class="muted">FFT</span>
        <NSelect
          class="fft"
          size="small"
          aria-label="FFT size"
          :value="fftSize ?? AUTOMATIC"
          :options="fftSizes"
          @update:value="fftSize = $event || undefined"
        />
        <div class="contrast" role="group" aria-label="Contrast" title="Contrast">
          <NSlider
            range
            :value="contrast"
            :min="range[0]"
            :max="range[1]"
            :tooltip="false"
            @update:value="setContrast"
          />
        </div>
        <span class="scale muted number">
          {{ contrast[0] }} to {{ contrast[1] }} dBFS
          <b :style="{ background: RAMP }" />
        </span>
        <NButton
          size="small"
          quaternary
          :disabled="!manualContrast"
          aria-label="Auto contrast"
          @click="manualContrast = undefined"
          >Auto</NButton
        >
      </div>
      <SpectrogramCanvas />
      <div class="strip"><OverviewStrip /></div>
      <ReadOut />
    </div>
  </PanelCard>
</template>

<style scoped>
.view {
  display: grid;
  grid-template: 36px minmax(0, 1fr) 24px 28px / minmax(0, 1fr);
  height: 100%;
  overflow: hidden;
}

.tools {
  gap: 2px;
  padding: 0 6px;
  border-bottom: 1px solid var(--border);
  white-space: nowrap;
}

i {
  height: 16px;
  margin: 0 4px;
  border-left: 1px solid var(--border);
}

.fft {
  flex: none;
  width: 108px;
  margin: 0 12px 0 4px;
}

.contrast {
  flex: 0 1 130px;
  min-width: 60px;
  margin-right: 8px;
}

.scale {
  display: grid;
  flex: 0 0 108px;
  font-size: 11px;
  text-align: center;
}

b {
  height: 4px;
  border-radius: 2px;
}

.strip {
  display: grid;
  grid-template: 100% / 100%;
  padding: 0 12px 0 84px;
}
</style>
