<script setup lang="ts">
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { CHANGE_NAMES, STATUS_NAMES } from '../../../src-preload/shared/signalText.ts'

defineProps<{ signal: Signal }>()
</script>

<template>
  <span class="badges">
    <span class="badge" :class="signal.status">{{ STATUS_NAMES[signal.status] }}</span>
    <span
      v-if="signal.change && signal.change !== 'same'"
      class="badge"
      :class="signal.change"
      :title="signal.differences.join('\n') || 'Against the baseline'"
      >{{ CHANGE_NAMES[signal.change] }}</span
    >
  </span>
</template>

<style scoped>
.badges {
  display: inline-flex;
  flex: none;
  gap: 4px;
}

.badge {
  padding: 0 5px;
  border: 1px solid color-mix(in srgb, currentColor 45%, transparent);
  border-radius: 3px;
  color: var(--muted);
  font-size: 11px;
  font-weight: 500;
  line-height: 15px;
}

.known {
  color: var(--accent);
}

.new {
  border-color: var(--unknown);
  background: var(--unknown);
  color: var(--surface);
  font-weight: 600;
}

.appeared,
.changed {
  color: var(--warning);
}
</style>
