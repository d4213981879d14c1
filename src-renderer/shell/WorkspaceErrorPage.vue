<script setup lang="ts">
import { FolderX } from '@lucide/vue'
import { NButton } from 'naive-ui'
import EmptyState from '../components/EmptyState.vue'
import PageFrame from '../components/PageFrame.vue'
import RecentWorkspaces from '../components/settings/RecentWorkspaces.vue'
import { useDesktop } from '../stores/desktop.ts'

defineProps<{ problem: string }>()
const { perform } = useDesktop()
</script>

<template>
  <PageFrame title="Workspace">
    <div class="problem">
      <EmptyState role="alert" :icon="FolderX" title="The workspace cannot be opened" :text="problem">
        <NButton type="primary" @click="perform('reopenWorkspace')">Try again</NButton>
        <NButton @click="perform('openWorkspace')">Open another…</NButton>
        <NButton @click="perform('newWorkspace')">New workspace…</NButton>
        <NButton @click="perform('restore')">Restore a backup…</NButton>
      </EmptyState>
      <RecentWorkspaces />
    </div>
  </PageFrame>
</template>

<style scoped>
.problem {
  display: grid;
  grid-template-columns: minmax(0, 600px);
  place-content: center;
  min-height: 100%;
}
</style>
