<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import type { Label } from '../../../src-preload/contract/types/labels.ts'
import { formatFrames } from '../../../src-preload/shared/format.ts'
import { formatGroupName } from './groups.ts'
import LabelPrompt from './LabelPrompt.vue'
import { useReviewSession } from './session.ts'
import { createClassSuggestions, listLabelSuggestions } from './suggestions.ts'

const session = useReviewSession()
const { overlay, run, classNames, group, cluster, extent, selected, skippedCount, enqueueAction } = session

const newClasses = computed(() => classNames.value.filter((name) => !run.value.classes.includes(name)))
const labels = computed(() => listLabelSuggestions(classNames.value, run.value.classes))
const target = computed(() => {
  const frames = formatFrames(selected.value.length - skippedCount.value)
  return extent.value === 'list' ? `${frames} of ${formatGroupName(group.value)}` : frames
})

/** The class in view, or else the one that the analyst is asked for first. */
const renamed = ref<string>()
const mergeTargets = computed(() => [
  ...createClassSuggestions(
    newClasses.value.filter((name) => name !== renamed.value),
    'merge',
  ),
  ...createClassSuggestions(
    run.value.classes.filter((name) => name !== renamed.value),
    'merge into the known class',
  ),
])
watch(overlay, () => {
  if (overlay.value !== 'rename') return
  const inView = group.value.of === 'label' ? group.value.label : cluster.value?.label
  renamed.value = inView?.kind === 'class' ? inView.name : undefined
})

const close = () => (overlay.value = undefined)

function label(input: Label, note: string) {
  close()
  enqueueAction(() => session.label(input, note))
}

function rename(from: string, { name }: Label) {
  close()
  enqueueAction(() => session.rename(from, name))
}
</script>

<template>
  <LabelPrompt
    v-if="overlay === 'label'"
    :title="`Label ${target}`"
    :suggestions="labels"
    new-meaning="create this class"
    with-note
    @choose="label"
    @cancel="close"
  />
  <LabelPrompt
    v-else-if="overlay === 'rename' && renamed === undefined"
    :title="classNames.length ? 'Rename or merge which class?' : 'No frame has a class to rename yet'"
    :suggestions="createClassSuggestions(classNames, '')"
    @choose="renamed = $event.name"
    @cancel="close"
  />
  <LabelPrompt
    v-else-if="overlay === 'rename' && renamed !== undefined"
    :title="`Rename or merge ${renamed}`"
    :suggestions="mergeTargets"
    new-meaning="rename"
    @choose="rename(renamed, $event)"
    @cancel="close"
  />
</template>
