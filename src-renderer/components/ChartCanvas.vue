<script setup lang="ts">
import type { EChartsOption } from 'echarts'
import { use } from 'echarts/core'
import { CanvasRenderer } from 'echarts/renderers'
import { useTemplateRef } from 'vue'
import VChart from 'vue-echarts'
import { ECHARTS_MODULES } from '../../src-preload/shared/charts/echartsModules.ts'

use([...ECHARTS_MODULES, CanvasRenderer])

/** Fills its parent unless given a height in pixels. Listeners such as `@click` go to ECharts. */
defineProps<{ option: EChartsOption; label: string; height?: number }>()
defineExpose({ chart: useTemplateRef<InstanceType<typeof VChart>>('drawn') })
</script>

<template>
  <VChart
    ref="drawn"
    :option="option"
    :update-options="{ notMerge: true }"
    :style="{ height: height ? `${height}px` : '100%' }"
    autoresize
    role="img"
    :aria-label="label"
  />
</template>
