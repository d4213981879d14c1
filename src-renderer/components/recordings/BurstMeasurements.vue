<script setup lang="ts">
import { RotateCcw } from '@lucide/vue'
import { computed } from 'vue'
import type { ListedBurst } from '../../../src-preload/contract/types/burstList.ts'
import type { Measurements, Overrides } from '../../../src-preload/contract/types/bursts.ts'
import { selectFrequencyUnit, getFrequencyScale } from '../../../src-preload/shared/tuning.ts'
import NumberInput from '../NumberInput.vue'
import IconButton from './IconButton.vue'
import { useRecordingSession } from './session.ts'
import { getBoxBandwidth } from './viewport.ts'

/** A typed value overrides the measurement. `measured` is undefined until the burst is classified. */
const { burst, measured = undefined } = defineProps<{ burst: ListedBurst; measured?: Measurements }>()
const { facts, whole, enqueueAction, override, bursts } = useRecordingSession()

const fields = computed(() => {
  const { box, overrides } = burst
  const { frequency, cycles, rate } = getFrequencyScale(facts, box.sampleStart)
  const width = getBoxBandwidth(box) * rate
  const radio = selectFrequencyUnit(
    facts,
    Math.max(Math.abs(frequency(box.lower)), Math.abs(frequency(box.upper))),
  )
  const createRateField = (key: keyof Overrides, name: string, base: 'Hz' | 'Bd') => {
    const { name: unit, size } = selectFrequencyUnit(facts, width, base)
    const [shown, stored] = [
      (value: number) => (value * rate) / size,
      (typed: number) => (typed * size) / rate,
    ]
    return {
      key,
      name,
      unit,
      shown,
      stored,
      step: width / size / 1000,
      limits: { exclusiveMin: 0, max: shown(1) },
    }
  }
  const identity = (value: number) => value
  const all = [
    {
      ...{ key: 'centre' as const, name: 'Centre', unit: radio.name, step: width / radio.size / 1000 },
      shown: (value: number) => frequency(value) / radio.size,
      stored: (typed: number) => cycles(typed * radio.size),
      limits: { min: frequency(whole.lower) / radio.size, max: frequency(whole.upper) / radio.size },
    },
    createRateField('bandwidth', 'Bandwidth', 'Hz'),
    createRateField('symbolRate', 'Symbol rate', 'Bd'),
    {
      key: 'snrDb' as const,
      name: 'SNR',
      unit: 'dB',
      step: 0.1,
      shown: identity,
      stored: identity,
      limits: { min: -100, max: 100 },
    },
  ]
  return all.map((field) => {
    const overrideValue = overrides[field.key]
    const value = overrideValue ?? measured?.[field.key] ?? null
    const digits = Math.max(0, Math.min(12, Math.ceil(-Math.log10(field.step))))
    const rounded = (shown: number) =>
      Number(overrideValue === undefined ? shown.toFixed(digits) : shown.toPrecision(12))
    return {
      ...field,
      isStated: overrideValue !== undefined,
      value: value === null ? null : rounded(field.shown(value)),
    }
  })
})

function setOverride(key: keyof Overrides, value?: number) {
  const { number } = burst
  enqueueAction(() => {
    const now = bursts.value.find((other) => other.number === number)
    return now && override(now, { ...now.overrides, [key]: value })
  })
}
</script>

<template>
  <div
    v-for="{ key, name, unit, value, isStated, stored, limits } in fields"
    :key="key"
    class="measurement"
    role="group"
    :aria-label="name"
  >
    <span :class="isStated ? 'stated' : 'muted'">{{ name }}</span>
    <NumberInput
      size="small"
      class="number"
      :model-value="value"
      :spec="{ unit, ...limits }"
      optional
      :placeholder="measured ? 'Not measurable' : ''"
      :label="`${name} (${unit})`"
      @update:model-value="setOverride(key, $event === null ? undefined : stored($event))"
    />
    <IconButton
      v-if="isStated"
      :icon="RotateCcw"
      :name="`Measure the ${name} again`"
      @click="setOverride(key)"
    />
  </div>
</template>

<style scoped>
.measurement {
  display: grid;
  grid-template-columns: 76px minmax(0, 1fr) 28px;
  align-items: baseline;
  gap: 4px;
}

.stated {
  color: var(--accent);
  font-weight: 600;
}
</style>
