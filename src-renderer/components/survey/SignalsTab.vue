<script setup lang="ts">
import { Eye, EyeOff, Keyboard, Search } from '@lucide/vue'
import { NButton, NInput, NSelect } from 'naive-ui'
import { computed } from 'vue'
import type { Survey } from '../../../src-preload/contract/types/surveys.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { CHANGE_NAMES } from '../../../src-preload/shared/signalText.ts'
import { callMain } from '../../api.ts'
import { releaseFocus, useShortcuts } from '../../composables/useShortcuts.ts'
import DialogFrame from '../library/DialogFrame.vue'
import PanelCard from '../PanelCard.vue'
import IconButton from '../recordings/IconButton.vue'
import ShortcutSheet from '../review/ShortcutSheet.vue'
import ActivityPanel from './ActivityPanel.vue'
import { useBurstLinks } from './burstLinks.ts'
import MemberPanel from './MemberPanel.vue'
import { useSurveySession } from './session.ts'
import { createSignalShortcuts, HISTORY_SHORTCUTS } from './shortcuts.ts'
import SignalPanel from './SignalPanel.vue'
import SignalPrompts from './SignalPrompts.vue'
import SignalTable from './SignalTable.vue'

const props = defineProps<{ surveys: Survey[] }>()
const session = useSurveySession()
const { surveyId, overview, allSignals, signals, signal, filter, isClutterShown, overlay, members } = session
const shortcuts = createSignalShortcuts(session, useBurstLinks())
useShortcuts(session, shortcuts)

const summary = computed(() => {
  const present = allSignals.value.filter(({ change }) => change !== 'gone')
  const statuses = (['new', 'known'] as const).map(
    (name) => `${present.filter(({ status }) => status === name).length} ${name}`,
  )
  const changes = (['appeared', 'gone', 'changed'] as const).flatMap((name) => {
    const { length } = allSignals.value.filter(({ change }) => change === name)
    return length > 0 ? `${length} ${CHANGE_NAMES[name].toLowerCase()}` : []
  })
  return [statuses.join(', '), changes.join(', ')].filter(Boolean).join(' · ')
})
const clutterCount = computed(
  () => allSignals.value.find(({ status }) => status === 'clutter')?.burstCount ?? 0,
)
const baselines = computed(() => [
  { value: 0, label: 'No baseline' },
  ...props.surveys
    .filter(({ id }) => id !== surveyId)
    .map(({ id, name }) => ({ value: id, label: `Baseline: ${name}` })),
])
const emptyText = computed(() => {
  if (filter.value) return 'No signal matches the filter.'
  return overview.value?.captureCounts.pending === 0
    ? 'No signal was found in these captures.'
    : 'Signals appear here as the captures are scanned.'
})

function chooseBaseline(id: number) {
  releaseFocus()
  return callMain('surveys.update', { surveyId, baselineId: id || null })
}
</script>

<template>
  <div class="tab">
    <div class="main">
      <PanelCard title="Signals" :hint="summary" flush>
        <template #actions>
          <NInput
            v-model:value="filter"
            class="filter"
            size="small"
            placeholder="Filter"
            clearable
            :input-props="{ 'aria-label': 'Filter the signals' }"
            @keydown.enter="releaseFocus"
          >
            <template #prefix><Search :size="13" /></template>
          </NInput>
          <NSelect
            v-if="baselines.length > 1"
            class="baseline"
            size="small"
            aria-label="Baseline"
            :value="overview?.survey.baselineId ?? 0"
            :options="baselines"
            :consistent-menu-width="false"
            @update:value="chooseBaseline"
          />
          <NButton
            v-if="clutterCount > 0"
            size="small"
            title="H"
            :aria-pressed="isClutterShown"
            @click="isClutterShown = !isClutterShown"
          >
            <template #icon><component :is="isClutterShown ? Eye : EyeOff" :size="14" /></template>
            Clutter ({{ formatCount(clutterCount) }})
          </NButton>
          <IconButton :icon="Keyboard" name="Keys" keys="?" @click="overlay = 'shortcuts'" />
        </template>
        <SignalTable v-if="signals.length > 0" />
        <p v-else class="muted empty">{{ emptyText }}</p>
      </PanelCard>
      <ActivityPanel />
    </div>
    <div v-if="signal" class="side">
      <SignalPanel :signal="signal" />
      <MemberPanel v-if="members.current.value" :signal="signal" :member="members.current.value" />
    </div>
    <DialogFrame
      v-if="overlay === 'shortcuts'"
      title="Keys of the survey"
      :width="760"
      @close="overlay = undefined"
    >
      <ShortcutSheet :shortcuts="[...shortcuts, ...HISTORY_SHORTCUTS]" style="padding: var(--gap)" />
    </DialogFrame>
    <SignalPrompts v-else-if="overlay && signal" :signal="signal" />
  </div>
</template>

<style scoped>
.tab {
  display: flex;
  gap: var(--gap);
  min-height: 0;
}

.main,
.side {
  display: grid;
  gap: var(--gap);
  min-width: 0;
}

.main {
  flex: 1;
  grid-template: minmax(0, 1fr) clamp(170px, 36%, 380px) / minmax(0, 1fr);
}

.side {
  flex: none;
  grid-template: fit-content(40%) minmax(0, 1fr) / clamp(340px, 26vw - 28px, 460px);
}

.filter {
  flex: 0 1 130px;
}

.baseline {
  flex: 0 1 200px;
  min-width: 0;
}

.empty {
  padding: var(--gap);
}
</style>
