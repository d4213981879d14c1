<script setup lang="ts">
import { Radar } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { ref } from 'vue'
import { callMain } from '../../api.ts'
import { useNavigation } from '../../stores/navigation.ts'

const { navigateTo } = useNavigation()
const generating = ref(false)

async function open() {
  generating.value = true
  navigateTo('recordings', {
    recordingId: await callMain('recordings.example', {}).finally(() => (generating.value = false)),
  })
}
</script>

<template>
  <NButton type="primary" secondary :loading="generating" :disabled="generating" @click="open">
    <template #icon><Radar :size="15" /></template>
    Scan an example recording
  </NButton>
</template>
