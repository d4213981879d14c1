<script setup lang="ts">
import { Database } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { useNavigation } from '../stores/navigation.ts'
import EmptyState from './EmptyState.vue'
import ExampleButton from './ExampleButton.vue'

const navigation = useNavigation()
</script>

<template>
  <EmptyState
    :icon="Database"
    title="No labelled dataset yet"
    text="Training needs frames of at least two classes. Import or generate some, or start with the built-in example."
  >
    <NButton type="primary" @click="navigation.navigateTo('library')">Go to the library</NButton>
    <ExampleButton />
  </EmptyState>
</template>
