<script setup lang="ts">
import { computed } from 'vue'
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { formatCountedNoun } from '../../../src-preload/shared/signalText.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import LabelPrompt from '../review/LabelPrompt.vue'
import { useSurveySession } from './session.ts'

const props = defineProps<{ signal: Signal }>()
const { overlay, allSignals, members, enqueueAction, nameSignal, mergeSignal, moveMembers } =
  useSurveySession()
const { data: libraryTypes } = useLiveQuery('signalTypes.list', () => ({}))

const others = computed(() =>
  allSignals.value.filter(
    ({ surveyId, number, status }) =>
      surveyId === props.signal.surveyId && number !== props.signal.number && status !== 'clutter',
  ),
)
const createSuggestion = (name: string, meaning: string) => ({
  label: { kind: 'class' as const, name },
  meaning,
})
const signalSuggestions = computed(() =>
  others.value.map(({ name, modulation, burstCount }) =>
    createSuggestion(name, [modulation, formatCountedNoun(burstCount, 'burst')].filter(Boolean).join(', ')),
  ),
)
const typeSuggestions = computed(() =>
  (libraryTypes.value ?? [])
    .filter(({ id }) => id !== props.signal.typeId)
    .map(({ name }) => createSuggestion(name, 'In the library')),
)
const findNumber = (name: string) => others.value.find((other) => other.name === name)?.number

const prompt = computed(() => {
  const { name: ownName, status } = props.signal
  if (overlay.value === 'move')
    return {
      title: `Move ${formatCountedNoun(members.selected.value.length, 'burst')} to`,
      suggestions: [
        ...signalSuggestions.value,
        ...typeSuggestions.value.filter(({ label }) => findNumber(label.name) === undefined),
      ],
      newMeaning: 'A new type',
      apply: (name: string, number = findNumber(name)) =>
        moveMembers(number === undefined ? { name } : { number }),
    }
  if (overlay.value === 'merge')
    return {
      title: `Merge ${ownName} into`,
      suggestions: [...signalSuggestions.value, createSuggestion('Clutter', 'Hide it')],
      apply: (name: string) => mergeSignal(findNumber(name) ?? 0),
    }
  return status === 'known'
    ? { title: `Rename ${ownName}`, suggestions: [], newMeaning: 'Its new name', apply: nameSignal }
    : {
        title: `Name ${ownName}`,
        suggestions: typeSuggestions.value,
        newMeaning: 'A new type',
        apply: nameSignal,
      }
})

function choose({ name }: { name: string }): void {
  const { apply } = prompt.value
  overlay.value = undefined
  enqueueAction(() => apply(name))
}
</script>

<template>
  <LabelPrompt
    :title="prompt.title"
    :suggestions="prompt.suggestions"
    :new-meaning="prompt.newMeaning"
    input-label="Signal name"
    @choose="choose"
    @cancel="overlay = undefined"
  />
</template>
