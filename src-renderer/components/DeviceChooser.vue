<script setup lang="ts">
import { NButton, NRadio, NRadioGroup } from 'naive-ui'
import { computed, ref, useId } from 'vue'
import { formatTime } from '../../src-preload/shared/format.ts'
import { callMain } from '../api.ts'
import { useQuery } from '../composables/useQuery.ts'

const { data: list, error } = useQuery(() => callMain('system.devices', {}), ['device'], { quiet: true })
const group = useId()
const testing = ref(false)

const options = computed(() => {
  const { candidates = [], automatic } = list.value ?? {}
  const fastest = candidates.find(({ id }) => id === automatic)?.name
  return [
    {
      id: 'auto',
      name: 'Automatic',
      reason: `The fastest that passes the self-test. Now ${fastest}.`,
      fault: null,
      state: null,
    },
    ...candidates,
  ]
})

const choose = (choice: string) => callMain('system.chooseDevice', { choice })

async function testAgain() {
  testing.value = true
  await callMain('system.testDevices', {}).finally(() => (testing.value = false))
}
</script>

<template>
  <div class="stack">
    <NRadioGroup
      v-if="list"
      :value="list.choice"
      :name="group"
      role="radiogroup"
      aria-label="Device"
      @update:value="choose"
    >
      <div class="stack options">
        <NRadio
          v-for="{ id, name, reason, fault: errorMessage, state } in options"
          :key="id"
          :value="id"
          :disabled="!!errorMessage"
        >
          <div :class="{ muted: errorMessage }">{{ name }}</div>
          <div class="small" :class="state === 'failed' ? 'warning' : 'muted'">{{ reason }}</div>
        </NRadio>
      </div>
    </NRadioGroup>
    <p v-else :class="error ? 'danger' : 'muted'">{{ error ?? 'Finding and testing the devices…' }}</p>
    <div class="row">
      <span class="muted small grow">{{ list && `Tested ${formatTime(list.testedAt)}` }}</span>
      <NButton v-if="error" size="small" @click="choose('auto')">Choose automatically</NButton>
      <NButton size="small" :loading="testing" @click="testAgain">Test again</NButton>
    </div>
  </div>
</template>

<style scoped>
.options {
  gap: 8px;
  line-height: 1.45;
}
</style>
