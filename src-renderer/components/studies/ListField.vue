<script setup lang="ts" generic="Item">
import { Plus, X } from '@lucide/vue'
import { NButton } from 'naive-ui'
import FormField from '../FormField.vue'

/** One list of a study's grid. The slot edits an item, and a new one starts as a copy of the last. */
const items = defineModel<Item[]>({ required: true })
defineProps<{ label: string; noun: string; itemWidth: string }>()
defineSlots<{ default(props: { item: Item; update: (item: Item) => void }): unknown }>()
</script>

<template>
  <FormField :label="label">
    <div class="row" style="flex-wrap: wrap; gap: 6px 8px">
      <div v-for="(item, index) in items" :key="index" class="row" :style="{ width: itemWidth, gap: 0 }">
        <div class="grow">
          <slot :item="item" :update="(next: Item) => (items = items.with(index, next))" />
        </div>
        <NButton
          v-if="items.length > 1"
          quaternary
          size="tiny"
          :aria-label="`Remove ${noun}`"
          @click="items = items.toSpliced(index, 1)"
        >
          <X :size="13" />
        </NButton>
      </div>
      <NButton
        dashed
        :aria-label="`Add ${noun}`"
        :title="`Add ${noun}`"
        @click="items = [...items, items[items.length - 1]]"
      >
        <Plus :size="14" />
      </NButton>
    </div>
  </FormField>
</template>
