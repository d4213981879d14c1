<script setup lang="ts">
import { NButton, NRadioButton, NRadioGroup, NSelect } from 'naive-ui'
import { THEME_NAMES, ZOOM_FACTORS } from '../../../src-preload/contract/shell.ts'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import { callMain } from '../../api.ts'
import { useDesktop } from '../../stores/desktop.ts'
import PanelCard from '../PanelCard.vue'
import SettingRow from './SettingRow.vue'

const desktop = useDesktop()
const zooms = ZOOM_FACTORS.map((value) => ({ value, label: `${formatPercent(value, 0)}%` }))
</script>

<template>
  <PanelCard v-if="desktop.settings" title="Application" :hint="`Wavesift ${desktop.settings.version}`" flush>
    <SettingRow label="Theme" hint="Reports are always exported light">
      <NRadioGroup
        :value="desktop.settings.theme"
        name="theme"
        @update:value="callMain('desktop.setTheme', { theme: $event })"
      >
        <NRadioButton v-for="(name, theme) in THEME_NAMES" :key="theme" :value="theme" :label="name" />
      </NRadioGroup>
    </SettingRow>
    <SettingRow label="Zoom" hint="150% or more suits a 4K display that the system does not scale">
      <NSelect
        :value="desktop.settings.zoom"
        :options="zooms"
        style="width: 100px"
        @update:value="callMain('desktop.setZoom', { zoom: $event })"
      />
    </SettingRow>
    <SettingRow label="Log" :hint="desktop.settings.logPath">
      <NButton @click="desktop.perform('showLog')">Show the log</NButton>
    </SettingRow>
  </PanelCard>
</template>
