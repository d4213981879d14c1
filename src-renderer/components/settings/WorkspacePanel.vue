<script setup lang="ts">
import { NButton } from 'naive-ui'
import { useDesktop } from '../../stores/desktop.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import AnalystInput from '../AnalystInput.vue'
import PanelCard from '../PanelCard.vue'
import SettingRow from './SettingRow.vue'

const { perform } = useDesktop()
const workspace = useWorkspace()
</script>

<template>
  <PanelCard title="Workspace" hint="All work is saved in it as it happens" flush>
    <SettingRow label="Directory" :hint="workspace.directory">
      <NButton @click="perform('showWorkspace')">Show the directory</NButton>
      <NButton @click="perform('openWorkspace')">Open another…</NButton>
      <NButton @click="perform('newWorkspace')">New…</NButton>
    </SettingRow>
    <SettingRow label="Analyst" hint="Signs reports, and the labels that you give from now on">
      <AnalystInput style="width: 240px" />
    </SettingRow>
    <SettingRow label="Backup" hint="One file with everything but the recordings, which stay where they are">
      <NButton @click="perform('backUp')">Back up…</NButton>
      <NButton @click="perform('restore')">Restore…</NButton>
    </SettingRow>
  </PanelCard>
</template>
