<script setup lang="ts">
import { useVirtualList } from '@vueuse/core'
import { watch } from 'vue'
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { getSignalColor } from '../../../src-preload/shared/charts/activity.ts'
import { formatCount, MISSING } from '../../../src-preload/shared/format.ts'
import {
  formatMeasurement,
  formatSightingTime,
  formatSignalFrequency,
} from '../../../src-preload/shared/signalText.ts'
import { useTheme } from '../../stores/theme.ts'
import BurstThumbnail from './BurstThumbnail.vue'
import { useSurveySession } from './session.ts'
import SignalBadges from './SignalBadges.vue'
import { getSignalKey, type SortField } from './signalOrder.ts'

const ROW_HEIGHT = 46
const HEADER_HEIGHT = 42

type Field = [field: SortField, title: string, format: (signal: Signal) => string]

/** Each column shows two fields, one above the other. */
const COLUMNS: { isNumeric: boolean; fields: [Field, Field] }[] = [
  {
    isNumeric: false,
    fields: [
      ['modulation', 'Modulation', ({ modulation }) => modulation ?? MISSING],
      ['lineCode', 'Line code', ({ lineCode }) => lineCode ?? MISSING],
    ],
  },
  {
    isNumeric: true,
    fields: [
      ['frequencyHz', 'Frequency', formatSignalFrequency],
      ['bandwidthHz', 'Bandwidth', ({ bandwidthHz }) => formatMeasurement(bandwidthHz, 'Hz')],
    ],
  },
  {
    isNumeric: true,
    fields: [
      ['symbolRateHz', 'Symbol rate', ({ symbolRateHz }) => formatMeasurement(symbolRateHz, 'Bd')],
      ['snrDb', 'SNR', ({ snrDb }) => (snrDb === null ? MISSING : `${snrDb.toFixed(0)} dB`)],
    ],
  },
  {
    isNumeric: true,
    fields: [
      ['durationSeconds', 'Duration', ({ durationSeconds }) => formatMeasurement(durationSeconds, 's')],
      [
        'repeatPeriodSeconds',
        'Repeat period',
        ({ repeatPeriodSeconds }) => formatMeasurement(repeatPeriodSeconds, 's'),
      ],
    ],
  },
  {
    isNumeric: true,
    fields: [
      ['burstCount', 'Bursts', ({ burstCount }) => formatCount(burstCount)],
      ['captureCount', 'Captures', ({ captureCount }) => formatCount(captureCount)],
    ],
  },
  {
    isNumeric: true,
    fields: [
      ['firstSeen', 'First seen', ({ firstSeen }) => formatSightingTime(firstSeen, 'short')],
      ['lastSeen', 'Last seen', ({ lastSeen }) => formatSightingTime(lastSeen, 'short')],
    ],
  },
]
const HEADINGS = [
  {
    isNumeric: false,
    fields: [
      ['name', 'Signal'],
      ['status', 'Status'],
    ] as [SortField, string][],
  },
  ...COLUMNS,
]

const theme = useTheme()
const { signals, signal: selected, sort, cycleSort, selectSignal, overlay } = useSurveySession()
const { list, containerProps, wrapperProps } = useVirtualList(signals, { itemHeight: ROW_HEIGHT })

watch(
  () => signals.value.findIndex((row) => row === selected.value),
  (index) => {
    const container = containerProps.ref.value
    if (!container) return
    const lowestScroll = (index + 1) * ROW_HEIGHT + HEADER_HEIGHT - container.clientHeight
    container.scrollTop = Math.min(index * ROW_HEIGHT, Math.max(container.scrollTop, lowestScroll))
  },
  { flush: 'post' },
)
</script>

<template>
  <div
    v-bind="containerProps"
    class="table"
    role="grid"
    aria-label="Signals"
    tabindex="0"
    :aria-rowcount="signals.length + 1"
  >
    <div class="line heading small" role="row" :style="{ height: `${HEADER_HEIGHT}px` }">
      <div
        v-for="({ isNumeric, fields }, index) in HEADINGS"
        :key="index"
        role="columnheader"
        class="cell"
        :class="{ numeric: isNumeric, first: index === 0 }"
      >
        <button
          v-for="[field, title] in fields"
          :key="field"
          :class="{ sorted: sort?.field === field }"
          @click="cycleSort(field)"
        >
          {{ title }}{{ sort?.field !== field ? '' : sort.direction > 0 ? ' ↑' : ' ↓' }}
        </button>
      </div>
    </div>
    <div v-bind="wrapperProps" role="rowgroup">
      <div
        v-for="{ data: signal, index } in list"
        :key="getSignalKey(signal)"
        class="line"
        :class="{ gone: signal.change === 'gone' }"
        role="row"
        :aria-rowindex="index + 2"
        :aria-selected="signal === selected"
        :style="{ height: `${ROW_HEIGHT}px` }"
        @click="selectSignal(signal)"
        @dblclick="overlay = 'name'"
      >
        <div class="row" role="gridcell">
          <i
            :style="{
              background: signal.change === 'gone' ? 'none' : getSignalColor(theme.chart, signal.number),
            }"
          />
          <BurstThumbnail :burst-id="signal.medoidId" style="width: 81px" />
          <div class="cell grow">
            <span class="name truncate" :title="signal.name">{{ signal.name }}</span>
            <span class="row status">
              <SignalBadges :signal="signal" />
              <span v-if="signal.doubtfulCount > 0" class="muted small truncate"
                >{{ formatCount(signal.doubtfulCount) }} doubtful</span
              >
            </span>
          </div>
        </div>
        <div
          v-for="({ isNumeric, fields }, column) in COLUMNS"
          :key="column"
          role="gridcell"
          class="cell number"
          :class="{ numeric: isNumeric }"
        >
          <span class="truncate">{{ fields[0][2](signal) }}</span>
          <span class="truncate muted">{{ fields[1][2](signal) }}</span>
        </div>
      </div>
    </div>
  </div>
</template>

<style scoped>
.table {
  height: 100%;
}

.line {
  display: grid;
  grid-template-columns:
    minmax(230px, 3fr) repeat(2, minmax(88px, 1fr)) minmax(72px, 1fr) minmax(82px, 1fr)
    58px 136px;
  align-items: center;
  gap: 8px;
  min-width: 824px;
  padding: 0 var(--gap) 0 8px;
  border-bottom: 1px solid var(--border);
  cursor: pointer;
}

.line:hover {
  background: var(--hover);
}

.line[aria-selected='true'] {
  background: var(--selected);
}

.line.heading {
  position: sticky;
  top: 0;
  z-index: 1;
  background: var(--surface);
}

.cell {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  line-height: 17px;
}

.numeric {
  text-align: right;
}

.first {
  padding-left: 101px;
}

button {
  padding: 0;
  border: 0;
  background: none;
  color: var(--muted);
  font: inherit;
  font-weight: 500;
  text-align: inherit;
  white-space: nowrap;
  cursor: pointer;
}

button:hover,
button.sorted {
  color: var(--text);
}

i {
  flex: none;
  width: 4px;
  height: 36px;
  border-radius: 2px;
}

.name {
  font-weight: 550;
}

.status {
  gap: 6px;
  margin-top: 1px;
}

.gone {
  color: var(--muted);
}

.gone :deep(img) {
  opacity: 0.45;
}
</style>
