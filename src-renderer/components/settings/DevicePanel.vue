<script setup lang="ts">
import DeviceChooser from '../DeviceChooser.vue'
import PanelCard from '../PanelCard.vue'
</script>

<template>
  <PanelCard title="Device" hint="Where networks train and score. A running job finishes where it started.">
    <DeviceChooser />
  </PanelCard>
</template>
