<script setup lang="ts">
import { NButton } from 'naive-ui'
import type { Component } from 'vue'

/** With `pressed`, it is a switch. */
const { keys = '', pressed = undefined } = defineProps<{
  icon: Component
  name: string
  keys?: string
  pressed?: boolean
}>()
</script>

<template>
  <NButton
    size="small"
    :quaternary="!pressed"
    :secondary="pressed"
    :type="pressed ? 'primary' : 'default'"
    :title="keys ? `${name} (${keys})` : name"
    :aria-label="name"
    :aria-pressed="pressed"
    style="padding: 0 6px"
  >
    <component :is="icon" :size="15" />
  </NButton>
</template>
