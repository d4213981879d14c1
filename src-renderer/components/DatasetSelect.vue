<script setup lang="ts">
import { NSelect } from 'naive-ui'
import { useLabelledDatasets } from '../composables/useLabelledDatasets.ts'

const datasetId = defineModel<number>()
const datasets = useLabelledDatasets()
</script>

<template>
  <NSelect
    v-model:value="datasetId"
    :options="datasets.map(({ id, name }) => ({ value: id, label: name }))"
    :consistent-menu-width="false"
    aria-label="Dataset"
  />
</template>
