<script setup lang="ts">
import { Cpu, Gpu } from '@lucide/vue'
import { onKeyStroke } from '@vueuse/core'
import { NButton, NPopover } from 'naive-ui'
import { computed, ref } from 'vue'
import { callMain } from '../api.ts'
import DeviceChooser from '../components/DeviceChooser.vue'
import { useQuery } from '../composables/useQuery.ts'

const { data: device, error } = useQuery(() => callMain('system.device', {}), ['device'], { quiet: true })
const isOpen = ref(false)
onKeyStroke('Escape', () => (isOpen.value = false))
const kind = computed(() => device.value?.device.split(':')[0])
const versions = computed(() =>
  Object.entries(device.value?.versions ?? {})
    .map((pair) => pair.join(' '))
    .join(' · '),
)
</script>

<template>
  <NPopover
    v-model:show="isOpen"
    trigger="click"
    placement="top-end"
    :disabled="!device && !error"
    style="width: 440px"
  >
    <template #trigger>
      <NButton
        size="tiny"
        quaternary
        :type="error ? 'error' : device?.isWarning ? 'warning' : 'default'"
        data-testid="device"
      >
        <template #icon><component :is="kind === 'GPU' ? Gpu : Cpu" :size="14" /></template>
        {{ error ? 'The engine cannot start' : (kind ?? 'Finding the device…') }}
        <span v-if="device" class="muted">&nbsp;· {{ device.precision }}</span>
      </NButton>
    </template>
    <div class="stack" role="dialog" aria-label="Device">
      <div v-if="device" class="stack" style="gap: 4px">
        <strong>{{ device.device }}</strong>
        <span :class="{ warning: device.isWarning }">{{ device.reason }}</span>
        <span class="muted small">{{ versions }}</span>
      </div>
      <span v-else class="danger">{{ error }}</span>
      <DeviceChooser class="below" />
    </div>
  </NPopover>
</template>

<style scoped>
.below {
  padding-top: var(--gap);
  border-top: 1px solid var(--border);
}
</style>
