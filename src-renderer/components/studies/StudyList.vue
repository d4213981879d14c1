<script setup lang="ts">
import { computed } from 'vue'
import type { Study } from '../../../src-preload/contract/types/runs.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import PanelCard from '../PanelCard.vue'
import PickList from '../PickList.vue'
import { STATE_NAMES } from '../runs/trainingStates.ts'

const props = defineProps<{ studies: Study[]; selectedId?: number }>()
defineEmits<{ select: [id: number] }>()
const workspace = useWorkspace()

const items = computed(() =>
  props.studies.map(({ id, name, state, finished, total, datasetId }) => {
    const status = state === 'queued' ? `${finished} of ${total}` : STATE_NAMES[state]
    const dataset = workspace.datasets.find((other) => other.id === datasetId)
    return { id, title: name, subtitle: `${status} · ${dataset?.name}` }
  }),
)
</script>

<template>
  <PanelCard title="In this workspace" flush>
    <PickList :items="items" :selected-id="selectedId" @select="$emit('select', $event)" />
  </PanelCard>
</template>
