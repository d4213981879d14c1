<script setup lang="ts">
import PageFrame from '../components/PageFrame.vue'
import ApplicationPanel from '../components/settings/ApplicationPanel.vue'
import DevicePanel from '../components/settings/DevicePanel.vue'
import QueuePanel from '../components/settings/QueuePanel.vue'
import RecentWorkspaces from '../components/settings/RecentWorkspaces.vue'
import WorkspacePanel from '../components/settings/WorkspacePanel.vue'
</script>

<template>
  <PageFrame title="Settings">
    <div class="stack panels">
      <WorkspacePanel />
      <ApplicationPanel />
      <DevicePanel />
      <QueuePanel />
      <RecentWorkspaces />
    </div>
  </PageFrame>
</template>

<style scoped>
.panels {
  max-width: 880px;
  margin-inline: auto;
}
</style>
