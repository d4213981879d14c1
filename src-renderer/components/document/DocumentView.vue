<script setup lang="ts">
import type { Document } from '../../../src-preload/contract/documents.ts'
import BlockView from './BlockView.vue'

defineProps<{ document: Document }>()
</script>

<template>
  <div class="stack">
    <template v-for="(section, index) in document.sections" :key="index">
      <h2 class="muted">{{ section.title }}</h2>
      <BlockView v-for="(block, blockIndex) in section.blocks" :key="blockIndex" :block="block" />
    </template>
  </div>
</template>

<style scoped>
h2 {
  margin: 4px 2px -4px;
  font-size: 13px;
  font-weight: 600;
}
</style>
