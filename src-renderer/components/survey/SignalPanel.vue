<script setup lang="ts">
import { ChevronLeft, ChevronRight, Check, CircleHelp } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { useTemplateRef, watch } from 'vue'
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { callMain } from '../../api.ts'
import PanelCard from '../PanelCard.vue'
import IconButton from '../recordings/IconButton.vue'
import BurstThumbnail from './BurstThumbnail.vue'
import { MEMBER_PAGE_SIZE } from './members.ts'
import NotesField from './NotesField.vue'
import { useSurveySession } from './session.ts'
import SignalBadges from './SignalBadges.vue'
import { getSignalKey } from './signalOrder.ts'

defineProps<{ signal: Signal }>()
const { overlay, members, enqueueAction, splitSignal, toggleTriage } = useSurveySession()
const { page, current, selected, onlyDoubtful } = members

const createNotesSaver =
  ({ surveyId, number }: Signal) =>
  (notes: string) =>
    callMain('signals.annotate', { surveyId, number, notes })

const grid = useTemplateRef('grid')
watch(
  () => current.value?.id,
  () => grid.value?.querySelector('.current')?.scrollIntoView({ block: 'nearest' }),
  { flush: 'post' },
)
</script>

<template>
  <PanelCard :title="signal.name" flush data-testid="signal">
    <template #actions><SignalBadges :signal="signal" /></template>
    <div class="body">
      <template v-if="signal.status !== 'clutter'">
        <div class="row">
          <NButton
            size="small"
            :type="signal.status === 'new' ? 'primary' : 'default'"
            title="N"
            @click="overlay = 'name'"
          >
            {{ signal.status === 'new' ? 'Name…' : 'Rename…' }}
          </NButton>
          <NButton size="small" title="M" @click="overlay = 'merge'">Merge…</NButton>
          <NButton
            size="small"
            title="S"
            :disabled="signal.burstCount < 2"
            @click="enqueueAction(splitSignal)"
            >Split</NButton
          >
        </div>
        <NotesField
          :key="getSignalKey(signal)"
          :notes="signal.notes"
          label="Notes on this signal"
          :save="createNotesSaver(signal)"
        />
      </template>
      <p v-for="difference in signal.differences" :key="difference" class="warning small">{{ difference }}</p>
      <div class="row small">
        <span class="muted grow number">
          {{ onlyDoubtful ? 'Doubtful bursts' : 'Bursts' }}
          <template v-if="page.totalCount > MEMBER_PAGE_SIZE">
            {{ formatCount(page.offset + 1) }}–{{ formatCount(page.offset + page.members.length) }} of
            {{ formatCount(page.totalCount) }}
          </template>
          <template v-else>· best fit first</template>
        </span>
        <template v-if="page.totalCount > MEMBER_PAGE_SIZE">
          <IconButton :icon="ChevronLeft" name="Previous page" @click="members.turnPage(-1)" />
          <IconButton :icon="ChevronRight" name="Next page" @click="members.turnPage(1)" />
        </template>
        <NButton
          v-if="signal.doubtfulCount > 0 || onlyDoubtful"
          size="tiny"
          title="D"
          :type="onlyDoubtful ? 'primary' : 'default'"
          :aria-pressed="onlyDoubtful"
          @click="enqueueAction(toggleTriage)"
          >{{ formatCount(signal.doubtfulCount) }} doubtful</NButton
        >
      </div>
      <div
        ref="grid"
        class="members scrolls"
        role="listbox"
        aria-label="Bursts"
        aria-multiselectable="true"
        tabindex="0"
      >
        <div
          v-for="member in page.members"
          :key="member.id"
          role="option"
          :class="{ current: member === current }"
          :aria-selected="selected.includes(member)"
          :aria-label="`${member.captureName} #${member.number}${member.isDoubtful ? ', doubtful' : ''}`"
          :title="`${member.captureName} #${member.number}`"
          @click="members.pick(member.id, $event)"
        >
          <BurstThumbnail :burst-id="member.id" />
          <Check v-if="member.isConfirmed" class="mark" :size="13" color="#3fc99a" />
          <CircleHelp v-else-if="member.isDoubtful" class="mark" :size="13" color="#f0b030" />
        </div>
      </div>
    </div>
  </PanelCard>
</template>

<style scoped>
.body {
  display: flex;
  flex-direction: column;
  gap: 8px;
  height: 100%;
  padding: 10px var(--gap);
}

.body > :not(.members) {
  flex: none;
}

.members {
  display: grid;
  grid-template-columns: repeat(4, minmax(0, 1fr));
  align-content: start;
  min-height: 44px;
  margin: 0 -3px;
}

[role='option'] {
  position: relative;
  padding: 1px;
  border: 2px solid transparent;
  border-radius: 6px;
  cursor: pointer;
  user-select: none;
}

[role='option'][aria-selected='true'] {
  border-color: var(--accent);
}

.mark {
  position: absolute;
  top: 2px;
  right: 2px;
  border-radius: 7px;
  background: #080814;
}
</style>
