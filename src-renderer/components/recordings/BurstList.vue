<script setup lang="ts">
import { Combine, Tag, Trash2, TriangleAlert } from '@lucide/vue'
import { useVirtualList } from '@vueuse/core'
import { NButton, NDropdown, NSelect } from 'naive-ui'
import { computed, watch } from 'vue'
import { getRecordingJobTag } from '../../../src-preload/contract/shell.ts'
import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import type { Box, Sensitivity } from '../../../src-preload/contract/types/bursts.ts'
import { formatCount, MISSING } from '../../../src-preload/shared/format.ts'
import {
  formatBurstFrequency,
  formatNormalizedRate,
  formatSampleTime,
} from '../../../src-preload/shared/tuning.ts'
import JobLine from '../../shell/JobLine.vue'
import { useJobs } from '../../stores/jobs.ts'
import LabelTag from '../frames/LabelTag.vue'
import VerdictTag from '../frames/VerdictTag.vue'
import PanelCard from '../PanelCard.vue'
import type { BurstColumn } from './burstTable.ts'
import IconButton from './IconButton.vue'
import { useRecordingSession } from './session.ts'
import { getBoxBandwidth, getBoxCentre } from './viewport.ts'

const ROW_HEIGHT = 24
const NUMERIC_COLUMNS: BurstColumn[] = [
  'Burst',
  'Start',
  'Duration',
  'Frequency',
  'Bandwidth',
  'SNR',
  'Score',
]
const COLUMNS: BurstColumn[] = [...NUMERIC_COLUMNS, 'Verdict', 'Label']
const SENSITIVITY_NAMES: Record<Sensitivity, string> = {
  low: 'Low sensitivity: strong signals only',
  normal: 'Normal sensitivity',
  high: 'High sensitivity: weak signals too, and more false boxes',
}

const session = useRecordingSession()
const { facts, rows, lists, filter, order, current, selected, selectedNumbers, overlay, enqueueAction } =
  session
const { busy, halted, waiting, unscanned, failure } = session
const jobs = useJobs()
const job = computed(() => jobs.jobs.find(({ tag }) => tag === getRecordingJobTag(session.recordingId)))
const { list: shown, containerProps, wrapperProps } = useVirtualList(rows, { itemHeight: ROW_HEIGHT })

const filters = computed(() =>
  lists.value.map(({ key, name, bursts }) => ({
    value: key,
    label: `${name} (${formatCount(bursts.length)})`,
  })),
)
const scans = computed(() =>
  Object.entries(SENSITIVITY_NAMES).map(([key, name]) => ({
    key,
    label: key === session.list.value?.sensitivity ? `${name} (the last scan)` : name,
  })),
)

/** Every row has the decimals that the smallest burst needs. */
const resolution = computed(() => {
  const findMinimum = (getSize: (box: Box) => number) =>
    session.bursts.value.reduce((size, { box }) => Math.min(size, getSize(box)), Infinity)
  return { samples: findMinimum((box) => box.sampleCount) / 10, cycles: findMinimum(getBoxBandwidth) / 10 }
})

function formatNumericCells({ number, box, prediction }: ListedBurst): string[] {
  const { sampleStart, sampleCount } = box
  const texts = [
    String(number),
    formatSampleTime(facts, sampleStart, resolution.value.samples),
    formatSampleTime(facts, sampleCount),
    formatBurstFrequency(facts, sampleStart, getBoxCentre(box).cycles, resolution.value.cycles),
    formatNormalizedRate(facts, getBoxBandwidth(box)),
    typeof prediction?.snrDb === 'number' ? `${prediction.snrDb.toFixed(0)} dB` : MISSING,
    prediction?.score.toFixed(2) ?? MISSING,
  ]
  // These units are too long for a cell, so the list states them once.
  return texts.map((text) => text.replace(/ (samples|cycles\/sample)$/, ''))
}

function selectBurst(burst: ListedBurst, { shiftKey, ctrlKey, metaKey }: MouseEvent) {
  session.pick(burst, shiftKey ? 'extend' : ctrlKey || metaKey ? 'toggle' : 'only')
  session.reveal(burst.box)
}

const currentIndex = computed(() => rows.value.findIndex((row) => row === current.value))
const isDrawn = computed(() => shown.value.some(({ index }) => index === currentIndex.value))
watch(
  currentIndex,
  (index) => {
    const box = containerProps.ref.value
    if (box && index >= 0)
      box.scrollTop = Math.max(
        Math.min(box.scrollTop, index * ROW_HEIGHT),
        (index + 1) * ROW_HEIGHT - box.clientHeight,
      )
  },
  { flush: 'post' },
)
</script>

<template>
  <PanelCard flush aria-label="Bursts">
    <div class="bursts small">
      <div class="row tools">
        <NSelect
          v-if="filters.length > 0"
          v-model:value="filter"
          class="filter"
          size="small"
          aria-label="Bursts to list"
          :options="filters"
          :consistent-menu-width="false"
        />
        <IconButton :icon="Tag" name="Label" keys="L" :disabled="!current" @click="overlay = 'label'" />
        <IconButton
          :icon="Combine"
          name="Merge"
          keys="M"
          :disabled="selected.length < 2"
          @click="enqueueAction(session.merge)"
        />
        <IconButton
          :icon="Trash2"
          name="Delete"
          keys="Del"
          :disabled="!current"
          @click="enqueueAction(session.remove)"
        />
        <div class="row grow status" role="status">
          <JobLine v-if="job" :job="job" class="grow" />
          <template v-else-if="halted">
            <span class="truncate" :class="failure ? 'danger' : 'warning'" :title="failure">
              {{ failure ?? (unscanned ? 'Not scanned yet.' : `${formatCount(waiting)} without a verdict.`) }}
            </span>
            <NButton size="small" type="primary" @click="session.resume">{{
              unscanned ? 'Scan' : 'Classify'
            }}</NButton>
          </template>
          <span v-else-if="failure" class="truncate danger" :title="failure">{{ failure }}</span>
          <span v-else-if="selected.length > 1" class="muted"
            >{{ formatCount(selected.length) }} selected</span
          >
          <span v-else-if="!facts.sampleRate" class="muted truncate"
            >Times in samples, frequencies in cycles per sample</span
          >
        </div>
        <NDropdown trigger="click" placement="top-end" :options="scans" @select="session.scan">
          <NButton size="small" :disabled="busy" title="Your own boxes, values and labels stay"
            >Scan again</NButton
          >
        </NDropdown>
      </div>
      <div class="line head">
        <button
          v-for="column in COLUMNS"
          :key="column"
          :class="{ figure: NUMERIC_COLUMNS.includes(column) }"
          :aria-label="`Sort by ${column}`"
          @click="session.sortBy(column)"
        >
          {{ column }}{{ order.column !== column ? '' : order.descending ? ' ↓' : ' ↑' }}
        </button>
      </div>
      <div
        v-show="rows.length > 0"
        v-bind="containerProps"
        class="rows"
        role="listbox"
        aria-label="Burst list"
        aria-multiselectable="true"
        tabindex="0"
        :aria-activedescendant="isDrawn ? `burst-${current?.number}` : undefined"
        @keydown.up.exact.prevent="session.step(-1)"
        @keydown.down.exact.prevent="session.step(1)"
        @keydown.up.shift.prevent="session.step(-1, true)"
        @keydown.down.shift.prevent="session.step(1, true)"
      >
        <div v-bind="wrapperProps">
          <div
            v-for="{ data: burst, index } in shown"
            :id="`burst-${burst.number}`"
            :key="burst.number"
            class="line"
            role="option"
            :aria-selected="selectedNumbers.has(burst.number)"
            :aria-posinset="index + 1"
            :aria-setsize="rows.length"
            @click="selectBurst(burst, $event)"
            @dblclick="session.frame(burst.box)"
          >
            <span
              v-for="(text, columnIndex) in formatNumericCells(burst)"
              :key="columnIndex"
              class="figure number truncate"
              >{{ text }}</span
            >
            <span class="row">
              <VerdictTag
                v-if="burst.prediction"
                :verdict="burst.prediction.verdict"
                :nearest="burst.prediction.label"
              />
              <span v-else class="muted">Waiting</span>
              <TriangleAlert
                v-if="burst.prediction?.warnings"
                class="warning"
                :size="12"
                role="img"
                aria-label="Has warnings"
              />
            </span>
            <span class="row"><LabelTag v-if="burst.label" :label="burst.label" /></span>
          </div>
        </div>
      </div>
      <p v-if="rows.length === 0" class="muted">
        {{
          unscanned || !session.list.value
            ? halted
              ? 'Scan the recording, or draw a box.'
              : 'Looking for bursts…'
            : 'No burst was found. Scan again at a higher sensitivity, or drag with Shift to draw a box.'
        }}
      </p>
    </div>
  </PanelCard>
</template>

<style scoped>
.bursts {
  display: grid;
  grid-template: 36px 24px minmax(0, 1fr) / minmax(0, 1fr);
  height: 100%;
}

.tools {
  gap: 2px;
  padding: 0 6px;
  border-bottom: 1px solid var(--border);
}

.filter {
  flex: none;
  width: 170px;
  margin-right: 6px;
}

.status {
  margin: 0 10px;
}

.head,
.rows {
  overflow: hidden;
  scrollbar-gutter: stable;
}

.line {
  display: grid;
  grid-template-columns: 46px 1.1fr minmax(60px, 1fr) 1.8fr minmax(72px, 1.1fr) 42px 44px 1.6fr 1.2fr;
  align-items: center;
  gap: 8px;
  height: 24px;
  padding: 0 var(--gap) 0 4px;
  user-select: none;
}

.line > * {
  min-width: 0;
}

.line > :nth-child(8) {
  padding-left: 12px;
}

.line svg {
  flex: none;
}

.head {
  border-bottom: 1px solid var(--border);
}

.head button {
  padding: 0;
  border: 0;
  background: none;
  color: var(--muted);
  font: inherit;
  text-align: left;
  white-space: nowrap;
  cursor: pointer;
}

.line .figure {
  text-align: right;
}

[role='option']:hover {
  background: var(--hover);
  cursor: pointer;
}

[role='option'][aria-selected='true'] {
  background: var(--selected);
}

p {
  padding: var(--gap);
}
</style>
