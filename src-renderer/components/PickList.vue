<script setup lang="ts" generic="Id extends string | number">
defineProps<{ items: { id: Id; title: string; subtitle: string }[]; selectedId?: Id }>()
defineEmits<{ select: [id: Id] }>()
</script>

<template>
  <button
    v-for="{ id, title, subtitle } in items"
    :key="id"
    :aria-current="id === selectedId || undefined"
    @click="$emit('select', id)"
  >
    <div class="truncate">{{ title }}</div>
    <div class="truncate muted small">{{ subtitle }}</div>
  </button>
</template>

<style scoped>
button {
  display: block;
  width: 100%;
  padding: 6px var(--gap);
  border: 0;
  border-bottom: 1px solid var(--border);
  background: none;
  color: inherit;
  font: inherit;
  text-align: left;
  cursor: pointer;
}

button:hover {
  background: var(--hover);
}

button[aria-current] {
  background: var(--selected);
}
</style>
