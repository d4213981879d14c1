<script setup lang="ts">
defineProps<{ title: string; subtitle?: string }>()
</script>

<template>
  <section class="page">
    <header class="row">
      <h1>{{ title }}</h1>
      <span class="muted truncate">{{ subtitle }}</span>
      <slot name="controls" />
      <span class="grow" />
      <slot name="actions" />
    </header>
    <div class="body scrolls"><slot /></div>
  </section>
</template>

<style scoped>
.page {
  display: grid;
  grid-template: 48px minmax(0, 1fr) / minmax(0, 1fr);
  height: 100%;
}

header {
  padding: 0 var(--gap) 0 16px;
  border-bottom: 1px solid var(--border);
  background: var(--surface);
}

h1 {
  margin-right: 4px;
  font-size: 15px;
  font-weight: 600;
}

.body {
  padding: var(--gap);
}
</style>
