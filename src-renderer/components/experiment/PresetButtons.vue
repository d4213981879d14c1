<script setup lang="ts">
import { NButton, NButtonGroup } from 'naive-ui'
import type { ExperimentOptions } from '../../../src-preload/contract/experiments.ts'
import type { Experiment } from '../../../src-preload/contract/types/runs.ts'
import { formatSnrRange } from '../../../src-preload/shared/format.ts'
import { useMethods } from '../../stores/methods.ts'

defineProps<{ options: ExperimentOptions }>()
const emit = defineEmits<{ pick: [experiment: Experiment] }>()
const methods = useMethods()

const pick = (experiment: Experiment) => emit('pick', structuredClone(experiment))
const describe = ({ unknown, snr }: Experiment) =>
  `The paper's set-up. Unknown: ${unknown.join(', ')}. ${formatSnrRange(snr)}.`
</script>

<template>
  <span class="muted small" style="margin-left: 8px">Presets</span>
  <NButtonGroup>
    <NButton
      v-for="{ protocol, experiment } in options.presets"
      :key="protocol"
      :disabled="!experiment.value"
      :title="experiment.value ? describe(experiment.value) : experiment.problem"
      @click="experiment.value && pick(experiment.value)"
    >
      {{ methods.protocol(protocol)?.name }}
    </NButton>
    <NButton title="Every class known, under the held-out protocol" @click="pick(options.initial)"
      >Reset</NButton
    >
  </NButtonGroup>
</template>
