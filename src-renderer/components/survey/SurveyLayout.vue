<script setup lang="ts">
import { ref } from 'vue'
import type { Survey } from '../../../src-preload/contract/types/surveys.ts'
import { useNavigation } from '../../stores/navigation.ts'
import CapturesTab from './CapturesTab.vue'
import ScanStatus from './ScanStatus.vue'
import { provideSurveySession } from './session.ts'
import SignalsTab from './SignalsTab.vue'

/** Give it the survey's id as its key. */
const props = defineProps<{
  surveyId: number
  number?: number
  surveys: Survey[]
  isShowingCaptures: boolean
}>()
const { surveyId } = props
const { overview } = provideSurveySession(surveyId, props.number)
const { navigateTo } = useNavigation()
const onlyProblems = ref(false)

function showFailures(): void {
  onlyProblems.value = true
  navigateTo('survey', { surveyId, tab: 'captures' })
}
</script>

<template>
  <div class="stack">
    <ScanStatus @show-failures="showFailures" />
    <SignalsTab v-if="!isShowingCaptures" class="grow" :surveys="surveys" />
    <CapturesTab
      v-else-if="overview"
      v-model:only-problems="onlyProblems"
      class="grow"
      :overview="overview"
    />
  </div>
</template>
