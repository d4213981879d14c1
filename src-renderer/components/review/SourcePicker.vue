<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { computed } from 'vue'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { releaseFocus } from '../../composables/useShortcuts.ts'
import type { Routes } from '../../stores/navigation.ts'
import { useWorkspace } from '../../stores/workspace.ts'

/** With neither a dataset nor a recording, it is the run's own test frames. */
export type Source = Omit<Routes['review'], 'runId'>

/** A run and what to apply it to. */
const props = defineProps<{ run: Run; source: Source }>()
const emit = defineEmits<{ choose: [runId: number, source: Source] }>()

const workspace = useWorkspace()
const runs = computed(() => workspace.runs.map(({ id, name }) => ({ value: id, label: `#${id} ${name}` })))
const option = (source: Source, label: string) => ({ value: JSON.stringify(source), label })
const sources = computed(() => {
  const own = workspace.datasets.find(({ id }) => id === props.run.experiment?.datasetId)
  return [
    ...(own ? [option({}, `Test frames of ${own.name}`)] : []),
    ...workspace.datasets.map(({ id, name }) =>
      option({ datasetId: id }, id === own?.id ? `All of ${name}` : name),
    ),
    ...workspace.recordings.map(({ id, name }) => option({ recordingId: id }, `Bursts of ${name}`)),
  ]
})
const chosen = computed(() => sources.value.find(({ value }) => value === JSON.stringify(props.source)))

function choose(runId: number, source: Source) {
  releaseFocus()
  emit('choose', runId, source)
}
</script>

<template>
  <NSelect
    class="pick"
    :value="run.id"
    :options="runs"
    :consistent-menu-width="false"
    aria-label="Run"
    @update:value="choose($event, source)"
  />
  <span class="muted">on</span>
  <NSelect
    class="pick"
    :value="chosen?.value ?? null"
    :options="sources"
    :consistent-menu-width="false"
    placeholder="Choose a dataset or recording"
    aria-label="Frames to review"
    @update:value="choose(run.id, JSON.parse($event))"
  />
</template>

<style scoped>
.pick {
  flex: 20 1 0;
  min-width: 0;
  max-width: 300px;
}
</style>
