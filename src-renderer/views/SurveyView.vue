<script setup lang="ts">
import { FolderOpen, RadioTower, Redo2, Undo2 } from '@lucide/vue'
import { NButton, NRadioButton, NRadioGroup, NSelect } from 'naive-ui'
import { computed, defineAsyncComponent as lazy, ref } from 'vue'
import { callMain } from '../api.ts'
import EmptyState from '../components/EmptyState.vue'
import PageFrame from '../components/PageFrame.vue'
import IconButton from '../components/recordings/IconButton.vue'
import { useSurveyIntake } from '../components/survey/intake.ts'
import { HISTORY_SHORTCUTS } from '../components/survey/shortcuts.ts'
import SurveyActions from '../components/survey/SurveyActions.vue'
import { useActionQueue } from '../composables/useActionQueue.ts'
import { useQuery } from '../composables/useQuery.ts'
import { releaseFocus, useShortcuts } from '../composables/useShortcuts.ts'
import { useNavigation, type Routes } from '../stores/navigation.ts'

const SurveyLayout = lazy(() => import('../components/survey/SurveyLayout.vue'))
const LibraryTab = lazy(() => import('../components/survey/LibraryTab.vue'))

const TAB_NAMES = { signals: 'Signals', captures: 'Captures', library: 'Signal library' }

const props = defineProps<Routes['survey']>()
const navigation = useNavigation()
const intake = useSurveyIntake()
const { data: surveys, loading } = useQuery(() => callMain('surveys.list', {}), ['surveys'])
const { data: history } = useQuery(() => callMain('signals.history', {}), ['signalTypes'])
const survey = computed(() => surveys.value?.find(({ id }) => id === props.surveyId) ?? surveys.value?.at(0))
const enqueueAction = useActionQueue()
useShortcuts({ enqueueAction, overlay: ref() }, HISTORY_SHORTCUTS)

function show(changes: Routes['survey']): void {
  releaseFocus()
  navigation.navigateTo('survey', { surveyId: survey.value?.id, tab: props.tab, ...changes })
}

const isAddingExample = ref(false)
async function addExample(): Promise<void> {
  isAddingExample.value = true
  const surveyId = await callMain('surveys.example', {}).finally(() => (isAddingExample.value = false))
  if (navigation.screen === 'survey') show({ surveyId })
}
</script>

<template>
  <PageFrame title="Survey">
    <template #controls>
      <NSelect
        v-if="survey"
        class="picker"
        :value="survey.id"
        :options="surveys?.map(({ id, name }) => ({ value: id, label: name }))"
        :consistent-menu-width="false"
        aria-label="Survey"
        @update:value="show({ surveyId: $event })"
      />
      <NRadioGroup
        :value="tab ?? 'signals'"
        name="tab"
        aria-label="View"
        @update:value="show({ tab: $event })"
      >
        <NRadioButton
          v-for="(name, id) in TAB_NAMES"
          :key="id"
          :value="id"
          :disabled="id === 'captures' && !survey"
          >{{ name }}</NRadioButton
        >
      </NRadioGroup>
    </template>
    <template #actions>
      <IconButton
        :icon="Undo2"
        :name="history?.undo ? `Undo: ${history.undo}` : 'Undo'"
        keys="Ctrl+Z"
        :disabled="!history?.undo"
        @click="enqueueAction(() => callMain('signals.undo', {}))"
      />
      <IconButton
        :icon="Redo2"
        :name="history?.redo ? `Redo: ${history.redo}` : 'Redo'"
        keys="Ctrl+Y"
        :disabled="!history?.redo"
        @click="enqueueAction(() => callMain('signals.redo', {}))"
      />
      <SurveyActions v-if="survey" :survey="survey" />
    </template>

    <LibraryTab v-if="tab === 'library'" class="content" />
    <SurveyLayout
      v-else-if="surveys && survey && !isAddingExample"
      :key="survey.id"
      class="content"
      :survey-id="survey.id"
      :number="number"
      :surveys="surveys"
      :is-showing-captures="tab === 'captures'"
    />
    <EmptyState
      v-else-if="surveys || !loading"
      :icon="RadioTower"
      title="Drop a directory of captures on the window"
      text="Wavesift finds every burst, groups the bursts by transmitter type, and tells the signals that you have named from those that are new. The files stay where they are."
    >
      <NButton type="primary" @click="intake.pickFiles(true)">
        <template #icon><FolderOpen :size="15" /></template>
        Survey a directory
      </NButton>
      <NButton :loading="isAddingExample" :disabled="isAddingExample" @click="addExample"
        >Try an example survey</NButton
      >
    </EmptyState>
  </PageFrame>
</template>

<style scoped>
.picker {
  flex: 20 1 0;
  min-width: 0;
  max-width: 260px;
}

.content {
  height: 100%;
}
</style>
