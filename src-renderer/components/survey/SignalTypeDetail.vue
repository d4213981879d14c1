<script setup lang="ts">
import { NButton, NDropdown } from 'naive-ui'
import { computed } from 'vue'
import type { LibraryType } from '../../../src-preload/contract/types/surveys.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import {
  formatCountedNoun,
  formatSightingTime,
  formatSignalFrequency,
  listParameterTexts,
} from '../../../src-preload/shared/signalText.ts'
import { callMain } from '../../api.ts'
import { useRenamePrompt } from '../../composables/useRenamePrompt.ts'
import { useNavigation } from '../../stores/navigation.ts'
import { useNotices } from '../../stores/notices.ts'
import PanelCard from '../PanelCard.vue'
import StatTile from '../StatTile.vue'
import { useBurstLinks } from './burstLinks.ts'
import BurstThumbnail from './BurstThumbnail.vue'
import NotesField from './NotesField.vue'

/** Give it the type's id as its key. */
const props = defineProps<{ type: LibraryType; types: LibraryType[] }>()
const typeId = props.type.id
const { navigateTo } = useNavigation()
const { showSuccess } = useNotices()
const { openInInspector } = useBurstLinks()
const promptForName = useRenamePrompt()

const mergeTargets = computed(() =>
  props.types.filter(({ id }) => id !== typeId).map(({ id, name }) => ({ key: id, label: name })),
)
const renameType = () =>
  promptForName('Rename', props.type.name, (name) => callMain('signalTypes.rename', { typeId, name }))
const saveNotes = (notes: string) => callMain('signalTypes.annotate', { typeId, notes })

async function deleteType() {
  const { name } = props.type
  await callMain('signalTypes.delete', { typeId })
  showSuccess(`Deleted "${name}". Ctrl+Z brings it back.`)
}
</script>

<template>
  <PanelCard :title="type.name" :hint="formatCountedNoun(type.labelCount, 'labelled burst')">
    <template #actions>
      <NButton size="small" @click="renameType">Rename…</NButton>
      <NDropdown
        trigger="click"
        scrollable
        :options="mergeTargets"
        :menu-props="() => ({ style: 'max-height: 400px' })"
        @select="callMain('signalTypes.merge', { typeId, targetId: $event })"
      >
        <NButton size="small" :disabled="mergeTargets.length === 0">Merge into…</NButton>
      </NDropdown>
      <NButton size="small" :disabled="type.labelCount < 2" @click="callMain('signalTypes.split', { typeId })"
        >Split</NButton
      >
      <NButton size="small" @click="deleteType">Delete</NButton>
    </template>
    <div class="stack">
      <div v-if="type.parameters" class="parameters">
        <StatTile
          v-for="[label, value] in listParameterTexts(type.parameters)"
          :key="label"
          :label="label"
          :value="value"
        />
      </div>
      <p v-else class="warning">
        It has no example, so it matches nothing. Name a group after it, or delete it.
      </p>
      <NotesField :notes="type.notes" label="Notes on this type" :save="saveNotes" />
      <h3>Examples</h3>
      <div class="examples">
        <button
          v-for="({ origin, burst }, index) in type.examples"
          :key="index"
          :title="origin"
          :disabled="!burst"
          @click="burst && openInInspector([burst])"
        >
          <BurstThumbnail v-if="burst" :burst-id="burst.id" />
          <span class="truncate small">{{ origin }}</span>
        </button>
      </div>
      <h3>Sightings</h3>
      <table v-if="type.sightings.length > 0" class="data" aria-label="Sightings">
        <thead>
          <tr>
            <th>Survey</th>
            <th
              v-for="title in ['Frequency', 'Bursts', 'Captures', 'First seen', 'Last seen']"
              :key="title"
              class="number"
            >
              {{ title }}
            </th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="sighting in type.sightings" :key="sighting.surveyId">
            <td>
              <NButton
                text
                type="primary"
                @click="navigateTo('survey', { surveyId: sighting.surveyId, number: sighting.number })"
                >{{ sighting.surveyName }}</NButton
              >
            </td>
            <td class="number">{{ formatSignalFrequency(sighting) }}</td>
            <td class="number">{{ formatCount(sighting.burstCount) }}</td>
            <td class="number">{{ formatCount(sighting.captureCount) }}</td>
            <td class="number">{{ formatSightingTime(sighting.firstSeen, 'short') }}</td>
            <td class="number">{{ formatSightingTime(sighting.lastSeen, 'short') }}</td>
          </tr>
        </tbody>
      </table>
      <p v-else class="muted">It is in no survey of this workspace.</p>
    </div>
  </PanelCard>
</template>

<style scoped>
h3 {
  margin-bottom: -6px;
  font-size: 13px;
  font-weight: 600;
}

.parameters,
.examples {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(140px, 1fr));
  gap: 8px;
}

.examples button {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  padding: 0;
  border: 0;
  background: none;
  color: var(--muted);
  font: inherit;
  text-align: left;
}

.examples button:enabled {
  cursor: pointer;
}
</style>
