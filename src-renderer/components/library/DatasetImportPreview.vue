<script setup lang="ts">
import { NCheckbox, NInput } from 'naive-ui'
import { computed, ref } from 'vue'
import type { DatasetPreview, Selection } from '../../../src-preload/contract/types/formats.ts'
import ClassGrid from './ClassGrid.vue'
import FindingList from './FindingList.vue'
import FramePlots from './FramePlots.vue'
import { isCellSelected } from './selection.ts'
import { formatSnrColumn } from './text.ts'

/** A file's frames, in which classes can be left out and renamed. */
const { dataset } = defineProps<{ dataset: DatasetPreview }>()
const selection = defineModel<Selection>({ required: true })

const pickedRow = ref(0)
const width = computed(() => dataset.grid.snrs.length)
const example = computed(
  () => dataset.examples.find(({ row }) => row === pickedRow.value) ?? dataset.examples[0],
)
const includedClasses = computed(() => selection.value.classes ?? dataset.classes)
const newNames = computed(() => new Map(selection.value.rename))
const getMergedName = (name: string) =>
  (selection.value.mergeAliases && dataset.aliases.find((names) => names.includes(name))?.[0]) || name

function setClassIncluded(name: string, isIncluded: boolean) {
  const classes = dataset.classes.filter((other) =>
    other === name ? isIncluded : includedClasses.value.includes(other),
  )
  selection.value = {
    ...selection.value,
    classes: classes.length === dataset.classes.length ? undefined : classes,
  }
}

function rename(name: string, text: string) {
  const others = [...newNames.value].filter(([other]) => other !== name)
  selection.value = { ...selection.value, rename: text.trim() ? [...others, [name, text]] : others }
}
</script>

<template>
  <div class="choice">
    <div class="stack scrolls">
      <FindingList v-if="dataset.findings.length > 0" :findings="dataset.findings" />
      <p v-if="!dataset.audited" class="muted small">A file of this size is audited as it is imported.</p>
      <ClassGrid
        :model-value="example.row * width + example.column"
        :content="dataset"
        :dimmed="(row, column) => !isCellSelected(dataset, selection, row, column)"
        @update:model-value="pickedRow = Math.floor($event / width)"
      >
        <template v-if="dataset.classes.length > 1" #heading>
          <NCheckbox
            size="small"
            :checked="!selection.classes"
            :indeterminate="!!selection.classes?.length"
            @update:checked="selection = { ...selection, classes: $event ? undefined : [] }"
          >
            All classes
          </NCheckbox>
        </template>
        <template #class="{ className }">
          <div class="row">
            <NCheckbox
              :checked="includedClasses.includes(className)"
              :aria-label="`Import ${className}`"
              @update:checked="setClassIncluded(className, $event)"
            />
            <NInput
              class="name"
              size="tiny"
              :bordered="false"
              :maxlength="200"
              :value="newNames.get(className) ?? ''"
              :placeholder="getMergedName(className)"
              :input-props="{ 'aria-label': `Name of ${className}` }"
              @update:value="rename(className, $event)"
            />
          </div>
        </template>
      </ClassGrid>
    </div>
    <p class="row muted small">
      <span class="grow truncate"
        >A frame of {{ dataset.classes[example.row] ?? 'no label' }},
        {{ formatSnrColumn(dataset.grid, example.column) }}</span
      >
      <span v-if="dataset.classes.length > 0"
        >Type over a name to change it. Classes with one name are merged.</span
      >
    </p>
    <FramePlots :frame="example.values" :share="0.2" />
  </div>
</template>

<style scoped>
.choice {
  display: grid;
  grid-template: minmax(0, 1fr) auto auto / minmax(0, 1fr);
  gap: 6px;
  height: 100%;
}

.name :deep(.n-input__placeholder) {
  color: var(--text);
}
</style>
