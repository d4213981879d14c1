<script setup lang="ts">
import { until } from '@vueuse/core'
import { NModal, NSelect } from 'naive-ui'
import { computed } from 'vue'
import type { Label } from '../../../src-preload/contract/types/labels.ts'
import type { RecordingMetadata } from '../../../src-preload/contract/types/library.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { releaseFocus, useShortcuts } from '../../composables/useShortcuts.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import PageFrame from '../PageFrame.vue'
import LabelPrompt from '../review/LabelPrompt.vue'
import ShortcutSheet from '../review/ShortcutSheet.vue'
import { listLabelSuggestions } from '../review/suggestions.ts'
import BurstList from './BurstList.vue'
import BurstPanel from './BurstPanel.vue'
import DatasetDialog from './DatasetDialog.vue'
import RecordingActions from './RecordingActions.vue'
import RecordingPanel from './RecordingPanel.vue'
import { provideSession } from './session.ts'
import { createRecordingShortcuts } from './shortcuts.ts'
import SpectrogramPanel from './SpectrogramPanel.vue'

/** Remounted for each recording. It opens on `burst`, if that is given. */
const props = defineProps<{ recordingId: number; facts: RecordingMetadata; burst?: number }>()

const STARTER = 0

const session = provideSession(props.recordingId, props.facts)
const { list, bursts, current, selected, overlay, enqueueAction } = session
const workspace = useWorkspace()
const shortcuts = createRecordingShortcuts(session)
useShortcuts(session, shortcuts)

void until(list)
  .toBeTruthy()
  .then(() => {
    session.picked.value = props.burst ? [props.burst] : []
    session.frameSelection()
  })

const models = computed(() => [
  ...(list.value?.starterRunId ? [] : [{ value: STARTER, label: 'Starter model' }]),
  ...workspace.runs.map(({ id, name }) => ({ value: id, label: `#${id} ${name}` })),
])
const runId = computed(() => list.value?.runId ?? list.value?.starterRunId ?? STARTER)

function chooseModel(id: number) {
  releaseFocus()
  return session.chooseModel(id === STARTER ? null : id)
}

const suggestions = computed(() => {
  const used = bursts.value.flatMap(({ label }) => (label?.kind === 'class' ? [label.name] : []))
  return listLabelSuggestions(
    [...new Set(used)],
    workspace.runs.find(({ id }) => id === runId.value)?.classes ?? [],
  )
})

function label(input: Label, note: string) {
  overlay.value = undefined
  enqueueAction(() => session.label(input, note))
}
</script>

<template>
  <PageFrame title="Recordings">
    <template #controls>
      <slot name="picker" />
      <span class="muted">with</span>
      <NSelect
        class="model"
        :value="runId"
        :options="models"
        :consistent-menu-width="false"
        aria-label="Model"
        @update:value="chooseModel"
      />
    </template>
    <template #actions>
      <RecordingActions><slot name="open" /></RecordingActions>
    </template>

    <div class="desk">
      <SpectrogramPanel />
      <BurstList />
      <BurstPanel v-if="current" class="side" :burst="current" />
      <RecordingPanel v-else class="side" />
    </div>

    <LabelPrompt
      v-if="overlay === 'label'"
      :title="
        selected.length > 1
          ? `Label ${formatCount(selected.length)} bursts`
          : `Label burst ${current?.number}`
      "
      :suggestions="suggestions"
      new-meaning="create this class"
      with-note
      @choose="label"
      @cancel="overlay = undefined"
    />
    <DatasetDialog
      v-else-if="overlay === 'dataset'"
      :recording-id="recordingId"
      @close="overlay = undefined"
    />
    <NModal
      v-else-if="overlay === 'shortcuts'"
      show
      preset="card"
      size="small"
      title="Keyboard shortcuts"
      aria-label="Keyboard shortcuts"
      style="width: min(940px, 94vw)"
      @update:show="overlay = undefined"
    >
      <ShortcutSheet :shortcuts="shortcuts" />
    </NModal>
  </PageFrame>
</template>

<style scoped>
.desk {
  display: grid;
  grid-template: minmax(0, 1fr) clamp(150px, 29%, 340px) / minmax(0, 1fr) clamp(320px, 24%, 420px);
  grid-auto-flow: column;
  gap: var(--gap);
  height: 100%;
}

.side {
  grid-row: span 2;
}

.model {
  flex: 20 1 0;
  min-width: 0;
  max-width: 240px;
}
</style>
