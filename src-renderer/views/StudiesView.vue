<script setup lang="ts">
import { Plus } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import { callMain } from '../api.ts'
import NeedsDataset from '../components/NeedsDataset.vue'
import PageFrame from '../components/PageFrame.vue'
import StudyDetail from '../components/studies/StudyDetail.vue'
import StudyForm from '../components/studies/StudyForm.vue'
import StudyList from '../components/studies/StudyList.vue'
import { useLabelledDatasets } from '../composables/useLabelledDatasets.ts'
import { useQuery } from '../composables/useQuery.ts'
import { useNavigation, type Routes } from '../stores/navigation.ts'

const props = defineProps<Routes['studies']>()
const { navigateTo } = useNavigation()
const datasets = useLabelledDatasets()
const { data: studies } = useQuery(() => callMain('studies.list', {}), ['trainings', 'datasets'])

/** A dataset among the parameters asks for the form. */
const formDataset = computed(() => datasets.value.find(({ id }) => id === props.datasetId))
const study = computed(() =>
  formDataset.value
    ? undefined
    : (studies.value?.find(({ id }) => id === props.studyId) ?? studies.value?.at(0)),
)
</script>

<template>
  <PageFrame title="Studies" subtitle="Many trainings, one result">
    <template v-if="study" #actions>
      <NButton type="primary" @click="navigateTo('studies', { datasetId: study.datasetId })">
        <template #icon><Plus :size="15" /></template>
        New study
      </NButton>
    </template>
    <NeedsDataset v-if="datasets.length === 0" />
    <div v-else-if="studies" class="layout">
      <StudyList
        v-if="studies.length > 0"
        class="list"
        :studies="studies"
        :selected-id="study?.id"
        @select="navigateTo('studies', { studyId: $event })"
      />
      <StudyDetail v-if="study" :key="study.id" :study="study" class="grow" />
      <StudyForm
        v-else
        :dataset="formDataset ?? datasets[0]"
        class="grow"
        @choose-dataset="navigateTo('studies', { datasetId: $event })"
        @started="navigateTo('studies', { studyId: $event })"
      />
    </div>
  </PageFrame>
</template>

<style scoped>
.layout {
  display: flex;
  gap: var(--gap);
  height: 100%;
}

.list {
  flex: 0 0 220px;
}
</style>
