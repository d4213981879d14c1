<script setup lang="ts">
import { NButton, NCheckbox, NCheckboxGroup, NInput } from 'naive-ui'
import { computed, ref } from 'vue'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { findUnusedName } from '../../../src-preload/shared/names.ts'
import { callMain } from '../../api.ts'
import { useQuery } from '../../composables/useQuery.ts'
import { useNavigation } from '../../stores/navigation.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import FormField from '../FormField.vue'
import DialogFrame from '../library/DialogFrame.vue'

const { recordingId } = defineProps<{ recordingId: number }>()
defineEmits<{ close: [] }>()
const workspace = useWorkspace()
const { navigateTo } = useNavigation()

const { data: labelled } = useQuery(() => callMain('bursts.labelled', {}))
const name = ref(findUnusedName('Labelled bursts', workspace.datasets))
const checkedItems = ref([recordingId])
const recordingIds = computed(() =>
  checkedItems.value.filter((id) => labelled.value?.some((other) => other.id === id)),
)
const isCreating = ref(false)

async function createDataset() {
  isCreating.value = true
  const request = { name: name.value, recordingIds: recordingIds.value }
  navigateTo('library', {
    datasetId: await callMain('bursts.makeDataset', request).finally(() => (isCreating.value = false)),
  })
}
</script>

<template>
  <DialogFrame title="Make a dataset of labelled bursts" :width="520" @close="$emit('close')">
    <p v-if="labelled?.length === 0" class="content muted">
      No burst has a label yet. Select some and press L.
    </p>
    <div v-else class="content stack">
      <FormField label="Name"><NInput v-model:value="name" :maxlength="200" placeholder="Name" /></FormField>
      <FormField label="From these recordings">
        <NCheckboxGroup
          :value="recordingIds"
          class="stack recordings"
          @update:value="checkedItems = $event.map(Number)"
        >
          <NCheckbox v-for="recording in labelled" :key="recording.id" :value="recording.id">
            {{ recording.name }} <span class="muted">· {{ formatCount(recording.bursts) }} labelled</span>
          </NCheckbox>
        </NCheckboxGroup>
      </FormField>
    </div>
    <template #status>A burst's frames stay on one side of a split.</template>
    <template #actions>
      <NButton
        type="primary"
        :loading="isCreating"
        :disabled="isCreating || recordingIds.length === 0 || !name.trim()"
        @click="createDataset"
        >Make the dataset</NButton
      >
    </template>
  </DialogFrame>
</template>

<style scoped>
.content {
  padding: var(--gap);
}

.recordings {
  gap: 6px;
  max-height: 40vh;
  overflow: auto;
}
</style>
