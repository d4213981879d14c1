<script setup lang="ts">
import { NButton } from 'naive-ui'
import type { Component } from 'vue'
import { useNavigation } from '../stores/navigation.ts'
import EmptyState from './EmptyState.vue'
import ExampleButton from './ExampleButton.vue'

const props = defineProps<{ icon: Component; title: string; text: string }>()
const { navigateTo } = useNavigation()
</script>

<template>
  <EmptyState v-bind="props">
    <NButton type="primary" @click="navigateTo('experiment')">Set up an experiment</NButton>
    <ExampleButton />
  </EmptyState>
</template>
