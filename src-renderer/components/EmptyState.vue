<script setup lang="ts">
import type { Component } from 'vue'

/** The slot holds the buttons for the next step. */
defineProps<{ icon: Component; title: string; text: string }>()
</script>

<template>
  <div class="empty">
    <component :is="icon" class="muted" :size="36" :stroke-width="1.25" />
    <h2>{{ title }}</h2>
    <p class="muted">{{ text }}</p>
    <div class="row"><slot /></div>
  </div>
</template>

<style scoped>
.empty {
  display: grid;
  place-content: center;
  justify-items: center;
  gap: 8px;
  height: 100%;
  padding: 24px;
  text-align: center;
}

h2 {
  font-size: 16px;
  font-weight: 600;
}

p {
  max-width: 460px;
  margin-bottom: 8px;
}
</style>
