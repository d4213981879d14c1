<script setup lang="ts">
import { NButton, NInput } from 'naive-ui'
import { computed, ref, watch } from 'vue'
import type { PickedFile } from '../../../src-preload/contract/define.ts'
import { callMain } from '../../api.ts'
import { useQuery } from '../../composables/useQuery.ts'
import PanelCard from '../PanelCard.vue'
import SettingRow from './SettingRow.vue'
import WorkerList from './WorkerList.vue'
import { useScreenState } from '../../composables/useScreenState.ts'

const { data: saved } = useQuery(() => callMain('workers.settings', {}), ['settings'])
const server = useScreenState('queue.server', '')
const savedKey = useScreenState('queue.savedKey', '')
const password = ref('')
const picked = useScreenState<PickedFile | null>('queue.directory', null)
const problem = ref<string>()
const connecting = ref(false)

const isOn = computed(() => !!saved.value?.enabled)
const directory = computed(() => picked.value?.name ?? saved.value?.folder)
const keepsPassword = computed(() => saved.value?.hasPassword && saved.value.server === server.value)
// What was typed stays until the saved settings change.
watch(saved, (settings) => {
  const key = [settings?.server, isOn.value].join()
  if (key !== savedKey.value) server.value = settings?.server ?? ''
  savedKey.value = key
})

async function pickDirectory() {
  picked.value = (await callMain('workers.pickFolder', {})) ?? picked.value
}

async function turnOn() {
  connecting.value = true
  problem.value = undefined
  try {
    await callMain('workers.turnOn', {
      server: server.value,
      password: password.value || undefined,
      folder: picked.value?.token,
    })
    password.value = ''
  } catch (error) {
    problem.value = (error as Error).message
  }
  connecting.value = false
}
</script>

<template>
  <PanelCard
    title="Workers"
    :hint="
      isOn
        ? 'On: trainings go to the lab\'s queue'
        : 'Off: trainings run here, and Wavesift opens no network connection'
    "
    flush
  >
    <template #actions>
      <NButton v-if="isOn" @click="callMain('workers.turnOff', {})">Turn off</NButton>
      <NButton v-else type="primary" :disabled="!server || !directory" :loading="connecting" @click="turnOn">
        Turn on
      </NButton>
    </template>
    <SettingRow label="Server" hint="The lab's Redis or Valkey; rediss:// for TLS">
      <span v-if="isOn" class="truncate">{{ saved?.server }}</span>
      <NInput
        v-else
        v-model:value="server"
        placeholder="redis://HOST:6379"
        :input-props="{ 'aria-label': 'Server' }"
      />
    </SettingRow>
    <SettingRow v-if="!isOn" label="Password" hint="Kept with your own settings, never in a workspace">
      <NInput
        v-model:value="password"
        type="password"
        :placeholder="keepsPassword ? 'As saved' : 'None'"
        :input-props="{ 'aria-label': 'Password' }"
      />
    </SettingRow>
    <SettingRow label="Shared directory" hint="Datasets and models pass through it to every worker">
      <span class="truncate" :class="{ muted: !directory }" :title="directory ?? undefined">{{
        directory ?? 'Not chosen'
      }}</span>
      <NButton v-if="!isOn" @click="pickDirectory">Choose…</NButton>
    </SettingRow>
    <WorkerList v-if="isOn" class="below" />
    <p v-else-if="problem" class="below danger problem" role="alert">{{ problem }}</p>
  </PanelCard>
</template>

<style scoped>
.below {
  border-top: 1px solid var(--border);
}

.problem {
  padding: 10px var(--gap);
}
</style>
