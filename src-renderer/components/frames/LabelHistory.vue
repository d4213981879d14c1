<script setup lang="ts">
import type { LogLine } from '../../../src-preload/contract/types/labels.ts'
import { formatTime } from '../../../src-preload/shared/format.ts'
import { ACTION_NAMES, formatLabel } from '../../../src-preload/shared/labelText.ts'

defineProps<{ history: LogLine[] }>()
</script>

<template>
  <section v-if="history.length > 0" class="small" aria-label="Label history">
    <h3>Label history</h3>
    <p v-for="line in history.toReversed()" :key="line.entryId">
      {{ ACTION_NAMES[line.action] }}: {{ formatLabel(line.from) }} → {{ formatLabel(line.to) }}
      <span class="muted">· {{ line.author }}, {{ formatTime(line.createdAt) }}</span>
      <q v-if="line.note">{{ line.note }}</q>
    </p>
  </section>
</template>

<style scoped>
h3 {
  font-size: 12px;
  font-weight: 600;
}

q {
  display: block;
  overflow-wrap: anywhere;
}
</style>
