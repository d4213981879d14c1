<script setup lang="ts">
import { ChevronDown } from '@lucide/vue'
import { NButton, NPopselect } from 'naive-ui'
import { THUMBNAIL_VIEWS, thumbnailView } from './thumbnail.ts'

const options = Object.entries(THUMBNAIL_VIEWS).map(([value, label]) => ({ value, label }))
</script>

<template>
  <NPopselect v-model:value="thumbnailView" :options="options" trigger="click" size="small">
    <NButton quaternary size="small" title="What the thumbnails show (V)">
      {{ THUMBNAIL_VIEWS[thumbnailView] }} <ChevronDown :size="13" />
    </NButton>
  </NPopselect>
</template>
