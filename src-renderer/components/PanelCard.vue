<script setup lang="ts">
/** `flush` drops the padding, for tables and lists. The body scrolls if the panel is given a height. */
defineProps<{ title?: string; hint?: string; flush?: boolean }>()
</script>

<template>
  <section class="panel" :aria-label="title">
    <header v-if="title" class="row">
      <h2 class="truncate">{{ title }}</h2>
      <span class="muted small truncate grow" :title="hint">{{ hint }}</span>
      <slot name="actions" />
    </header>
    <div class="content scrolls" :class="{ flush }"><slot /></div>
  </section>
</template>

<style scoped>
.panel {
  display: flex;
  flex-direction: column;
  min-width: 0;
  border: 1px solid var(--border);
  border-radius: 7px;
  background: var(--surface);
  overflow: hidden;
}

header {
  flex: none;
  min-height: 36px;
  padding: 4px var(--gap);
  border-bottom: 1px solid var(--border);
}

h2 {
  font-size: 13px;
  font-weight: 600;
}

.content {
  flex: 1 1 auto;
  min-height: 0;
  padding: var(--gap);
}

.flush {
  padding: 0;
}
</style>
