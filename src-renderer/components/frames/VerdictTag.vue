<script setup lang="ts">
import type { Verdict } from '../../../src-preload/contract/types/evaluation.ts'
import ClassTag from '../ClassTag.vue'

/** `plain` omits the icons, for narrow layouts. */
defineProps<{ verdict: Verdict; nearest: string; plain?: boolean }>()

const NAMES = { unknown: 'Rejected', noise: 'Noise', undecidable: 'Undecidable' }
</script>

<template>
  <span v-if="verdict === 'known' && plain" class="truncate">{{ nearest }}</span>
  <ClassTag v-else-if="verdict === 'known'" :name="nearest" />
  <span v-else class="truncate" :class="verdict" :title="`Nearest known class: ${nearest}`">
    {{ plain ? '' : '✕' }} {{ NAMES[verdict] }}
  </span>
</template>

<style scoped>
span.unknown {
  color: var(--unknown);
}

span.noise,
span.undecidable {
  color: var(--muted);
}
</style>
