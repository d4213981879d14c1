<script setup lang="ts">
import { Info, TriangleAlert } from '@lucide/vue'
import type { Finding } from '../../../src-preload/contract/types/formats.ts'
import { stripCliFlags } from './text.ts'

defineProps<{ findings: Pick<Finding, 'kind' | 'message'>[] }>()
</script>

<template>
  <ul aria-label="Findings">
    <li v-for="{ kind, message } in findings" :key="message" class="small">
      <Info v-if="kind === 'file' || kind === 'bursts'" class="muted" :size="14" />
      <TriangleAlert v-else class="warning" :size="14" />
      <span>{{ stripCliFlags(message) }}</span>
    </li>
  </ul>
</template>

<style scoped>
ul {
  display: grid;
  gap: 8px;
  margin: 0;
  padding: 0;
}

li {
  display: grid;
  grid-template-columns: 14px minmax(0, 1fr);
  gap: 8px;
  overflow-wrap: anywhere;
}

svg {
  margin-top: 2px;
}
</style>
