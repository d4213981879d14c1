<script setup lang="ts">
import { BookMarked } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed, ref } from 'vue'
import type { LibraryType } from '../../../src-preload/contract/types/surveys.ts'
import { formatTime } from '../../../src-preload/shared/format.ts'
import { formatCountedNoun, formatMeasurement } from '../../../src-preload/shared/signalText.ts'
import { callMain } from '../../api.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useNotices } from '../../stores/notices.ts'
import EmptyState from '../EmptyState.vue'
import PanelCard from '../PanelCard.vue'
import BurstThumbnail from './BurstThumbnail.vue'
import SignalTypeDetail from './SignalTypeDetail.vue'

const notices = useNotices()
const { data } = useLiveQuery('signalTypes.list', () => ({}), ['signalTypes', 'surveys'])
const { data: log } = useLiveQuery('signals.log', () => ({}), ['signalTypes'])
useLiveQuery('signalTypes.refreshSightings', () => ({}), ['signalTypes'])
const types = computed(() => data.value ?? [])
const selectedId = ref<number>()
const selected = computed(() => types.value.find(({ id }) => id === selectedId.value) ?? types.value.at(0))

const describeType = ({ parameters }: LibraryType) =>
  [
    parameters?.modulation,
    parameters?.lineCode,
    parameters?.symbolRateHz && formatMeasurement(parameters.symbolRateHz, 'Bd'),
  ]
    .filter(Boolean)
    .join(' · ')

async function importLibrary() {
  const description = await callMain('signalTypes.import', {})
  if (description) notices.showSuccess(description.replace(/^Import/, 'Imported'))
}
const exportLibrary = async () => notices.showSaved(await callMain('signalTypes.export', {}))
</script>

<template>
  <div class="tab">
    <PanelCard title="Signal types" :hint="formatCountedNoun(types.length, 'type')" flush class="types">
      <template #actions>
        <NButton size="small" @click="importLibrary">Import…</NButton>
        <NButton size="small" :disabled="types.length === 0" @click="exportLibrary">Export…</NButton>
      </template>
      <button
        v-for="type in types"
        :key="type.id"
        class="type row"
        :aria-current="type === selected"
        @click="selectedId = type.id"
      >
        <BurstThumbnail :burst-id="type.examples.find(({ burst }) => burst)?.burst?.id" style="width: 81px" />
        <span class="text">
          <strong class="truncate">{{ type.name }}</strong>
          <span class="muted small truncate">{{ describeType(type) }}</span>
        </span>
      </button>
    </PanelCard>
    <SignalTypeDetail v-if="selected" :key="selected.id" :type="selected" :types="types" />
    <PanelCard v-else>
      <EmptyState
        :icon="BookMarked"
        title="No signal types yet"
        text="Name a group in a survey, or import a library file. Every survey then recognises these types."
      />
    </PanelCard>
    <PanelCard title="Label log" hint="Newest first" flush>
      <table class="data small">
        <tbody>
          <tr v-for="{ id, createdAt, author, action, description } in log" :key="id" tabindex="0">
            <td class="muted entry">{{ formatTime(createdAt) }} · {{ author }}</td>
            <td class="description">
              {{ { edit: '', undo: 'Undo: ', redo: 'Redo: ' }[action] }}{{ description }}
            </td>
          </tr>
        </tbody>
      </table>
    </PanelCard>
  </div>
</template>

<style scoped>
.tab {
  display: grid;
  grid-template: minmax(0, 1fr) 26% / 360px minmax(0, 1fr);
  gap: var(--gap);
  min-height: 0;
}

.types {
  grid-row: span 2;
}

.type {
  width: 100%;
  padding: 5px var(--gap);
  border: 0;
  border-bottom: 1px solid var(--border);
  background: none;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}

.type:hover {
  background: var(--hover);
}

.type[aria-current='true'] {
  background: var(--selected);
}

.text {
  display: grid;
}

strong {
  font-weight: 550;
}

.entry {
  white-space: nowrap;
}

.description {
  width: 100%;
  overflow-wrap: anywhere;
}
</style>
