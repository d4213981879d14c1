<script setup lang="ts">
import { NButton, NPopover } from 'naive-ui'
import { computed } from 'vue'
import { getDirectoryName } from '../../src-preload/shared/format.ts'
import { useJobs } from '../stores/jobs.ts'
import { useWorkspace } from '../stores/workspace.ts'
import DeviceBadge from './DeviceBadge.vue'
import JobLine from './JobLine.vue'

const MAX_VISIBLE = 2

const store = useJobs()
const workspace = useWorkspace()
const shown = computed(() => store.jobs.filter((job) => job.state === 'running').slice(0, MAX_VISIBLE))
const others = computed(() => store.jobs.filter((job) => !shown.value.includes(job)))
const allQueued = computed(() => others.value.every((job) => job.state === 'queued'))
</script>

<template>
  <footer class="row small" aria-label="Jobs">
    <JobLine v-for="job in shown" :key="job.id" :job="job" class="running" />
    <span v-if="store.jobs.length === 0" class="muted truncate" :title="workspace.directory">{{
      ['Idle', getDirectoryName(workspace.directory)].filter(Boolean).join(' · ')
    }}</span>
    <NPopover v-if="others.length > 0" trigger="click" scrollable style="width: 460px; max-height: 320px">
      <template #trigger>
        <NButton size="tiny" quaternary>{{ others.length }} {{ allQueued ? 'queued' : 'more' }}</NButton>
      </template>
      <JobLine v-for="job in others" :key="job.id" :job="job" />
    </NPopover>
    <span class="grow" />
    <DeviceBadge />
  </footer>
</template>

<style scoped>
footer {
  gap: 16px;
  padding: 0 8px 0 16px;
  border-top: 1px solid var(--border);
  background: var(--surface);
}

.running {
  flex: 0 1 auto;
  min-width: 0;
}
</style>
