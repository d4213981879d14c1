<script setup lang="ts">
import { Check, Microscope, Radar, X } from '@lucide/vue'
import { NButton, NButtonGroup } from 'naive-ui'
import { computed } from 'vue'
import type { Signal, SignalMember } from '../../../src-preload/contract/types/surveys.ts'
import { MISSING } from '../../../src-preload/shared/format.ts'
import { formatSightingTime, formatSignalFrequency } from '../../../src-preload/shared/signalText.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import PanelCard from '../PanelCard.vue'
import IconButton from '../recordings/IconButton.vue'
import { useBurstLinks } from './burstLinks.ts'
import BurstThumbnail from './BurstThumbnail.vue'
import { useSurveySession } from './session.ts'

const props = defineProps<{ signal: Signal; member: SignalMember }>()
const { overlay, members, enqueueAction, moveMembers } = useSurveySession()
const links = useBurstLinks()
const { data, requested } = useLiveQuery('surveys.explain', () => ({
  surveyId: props.signal.surveyId,
  number: props.signal.number,
  burstId: props.member.id,
}))
const explanation = computed(() => (requested.value?.burstId === props.member.id ? data.value : undefined))
/** Those that differ come first. One that neither burst has says nothing. */
const parameters = computed(() =>
  (explanation.value?.parameters ?? [])
    .filter(({ burstValue, exampleValue }) => burstValue !== MISSING || exampleValue !== MISSING)
    .sort((a, b) => Number(a.agrees) - Number(b.agrees)),
)
const selectedCount = computed(() => members.selected.value.length)
const isClutter = computed(() => props.signal.status === 'clutter')
</script>

<template>
  <PanelCard title="Burst" :hint="`${member.captureName} #${member.number}`">
    <template #actions>
      <IconButton
        :icon="Microscope"
        name="Open in the inspector"
        keys="I"
        @click="links.openInInspector(members.selected.value)"
      />
      <IconButton
        :icon="Radar"
        name="Open in its recording"
        keys="O"
        @click="links.openInRecording(member)"
      />
    </template>
    <div class="details">
      <div class="row">
        <NButtonGroup size="small">
          <NButton v-if="!isClutter" title="Y" @click="enqueueAction(() => moveMembers('own'))"
            >Confirm</NButton
          >
          <NButton title="X" @click="enqueueAction(() => moveMembers('newGroup'))">Move out</NButton>
          <NButton title="V" @click="overlay = 'move'">Move to…</NButton>
          <NButton v-if="!isClutter" title="C" @click="enqueueAction(() => moveMembers('clutter'))"
            >Clutter</NButton
          >
        </NButtonGroup>
      </div>
      <p v-if="selectedCount > 1" class="warning small">
        These apply to all {{ selectedCount }} selected bursts.
      </p>
      <div class="row">
        <BurstThumbnail :burst-id="member.id" style="width: 126px" />
        <div class="facts small number">
          <span
            >{{ formatSignalFrequency(member)
            }}{{ member.snrDb === null ? '' : ` · SNR ${member.snrDb.toFixed(0)} dB` }}</span
          >
          <span>{{ formatSightingTime(member.time) }}</span>
          <span class="muted">{{
            explanation?.timeSource ? `Time from ${explanation.timeSource}` : '&nbsp;'
          }}</span>
        </div>
      </div>
      <template v-if="explanation">
        <p>{{ explanation.reason }}</p>
        <div
          v-if="explanation.examples.length > 0"
          class="examples"
          role="group"
          aria-label="Nearest examples"
        >
          <span class="muted small caption">Nearest examples</span>
          <button
            v-for="({ score, origin, burst }, index) in explanation.examples"
            :key="index"
            class="small number"
            :title="origin"
            :disabled="!burst"
            @click="burst && links.openInInspector([member, burst])"
          >
            <BurstThumbnail :burst-id="burst?.id" />
            Score {{ score.toFixed(2) }}
          </button>
        </div>
        <table v-if="parameters.length > 0" class="small number" aria-label="Parameters">
          <thead class="muted">
            <tr>
              <th style="width: 46%">Parameter</th>
              <th>This burst</th>
              <th>Example</th>
            </tr>
          </thead>
          <tbody>
            <tr
              v-for="{ name, burstValue, exampleValue, agrees } in parameters"
              :key="name"
              :class="{ warning: !agrees }"
            >
              <th scope="row" class="truncate">
                <component
                  :is="agrees ? Check : X"
                  :size="12"
                  role="img"
                  :aria-label="agrees ? 'Agrees' : 'Differs'"
                  :class="{ agrees }"
                />
                {{ name }}
              </th>
              <td class="truncate" :title="burstValue">{{ burstValue }}</td>
              <td class="truncate" :title="exampleValue">{{ exampleValue }}</td>
            </tr>
          </tbody>
        </table>
        <p v-if="explanation.nearestOtherType" class="muted small">
          Nearest {{ signal.status === 'known' ? 'other ' : '' }}type in the library:
          {{ explanation.nearestOtherType.name }}, score {{ explanation.nearestOtherType.score.toFixed(2) }}.
        </p>
      </template>
    </div>
  </PanelCard>
</template>

<style scoped>
.details,
.facts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
}

.details {
  gap: 8px;
}

table {
  width: 100%;
  table-layout: fixed;
  border-collapse: collapse;
}

th,
td {
  padding: 1px 8px 1px 0;
  font-weight: 400;
  text-align: left;
  vertical-align: top;
}

thead th {
  border-bottom: 1px solid var(--border);
}

th svg {
  vertical-align: -2px;
}

.agrees {
  color: var(--success);
}

.examples {
  display: grid;
  grid-template-columns: repeat(3, minmax(0, 1fr));
  gap: 3px 6px;
}

.caption {
  grid-column: 1 / -1;
}

.examples button {
  padding: 0;
  border: 0;
  background: none;
  color: var(--muted);
  font-family: inherit;
  cursor: pointer;
}
</style>
