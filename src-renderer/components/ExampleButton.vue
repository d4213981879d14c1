<script setup lang="ts">
import { Sparkles } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { ref } from 'vue'
import { callMain } from '../api.ts'
import { useNavigation } from '../stores/navigation.ts'

const navigation = useNavigation()
const generating = ref(false)

async function start() {
  generating.value = true
  const trainingId = await callMain('runs.example', {}).finally(() => (generating.value = false))
  navigation.navigateTo('runs', { trainingId })
}
</script>

<template>
  <NButton type="primary" secondary :loading="generating" :disabled="generating" @click="start">
    <template #icon><Sparkles :size="15" /></template>
    Train an example
  </NButton>
</template>
