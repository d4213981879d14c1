<script setup lang="ts">
import { computed } from 'vue'
import { getDirectoryName } from '../../../src-preload/shared/format.ts'
import { callMain } from '../../api.ts'
import { useDesktop } from '../../stores/desktop.ts'
import PanelCard from '../PanelCard.vue'
import PickList from '../PickList.vue'

const desktop = useDesktop()
const items = computed(() =>
  (desktop.settings?.recentWorkspaces ?? []).map((id) => ({ id, title: getDirectoryName(id), subtitle: id })),
)
</script>

<template>
  <PanelCard v-if="items.length > 0" title="Recent workspaces" hint="Click one to open it" flush>
    <PickList :items="items" @select="callMain('desktop.openRecent', { folder: $event })" />
  </PanelCard>
</template>
