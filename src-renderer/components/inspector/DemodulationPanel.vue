<script setup lang="ts">
import { Redo2, RotateCcw, Undo2 } from '@lucide/vue'
import { NSelect } from 'naive-ui'
import { computed } from 'vue'
import {
  LINE_CODES,
  MODULATIONS,
  type DemodulationOverrides,
} from '../../../src-preload/contract/types/demodulation.ts'
import type { InspectedBurst, InspectedSegment } from '../../../src-preload/contract/types/inspector.ts'
import { listDemodulationFacts } from '../../../src-preload/shared/demodulationText.ts'
import { selectFrequencyUnit } from '../../../src-preload/shared/tuning.ts'
import { releaseFocus } from '../../composables/useShortcuts.ts'
import NumberInput from '../NumberInput.vue'
import PanelCard from '../PanelCard.vue'
import IconButton from '../recordings/IconButton.vue'
import { useInspectorSession } from './session.ts'

const AUTOMATIC = 'Automatic'
const EDITABLE_FACTS = ['Modulation', 'Line code', 'Symbol rate']

const { burst, result } = defineProps<{ burst: InspectedBurst; result: InspectedSegment }>()
const { enqueueAction, changeOverrides, undo, redo, canUndo, canRedo } = useInspectorSession()

function setOverride(key: keyof DemodulationOverrides, value?: string | number) {
  releaseFocus()
  enqueueAction(() => changeOverrides({ [key]: value === AUTOMATIC ? undefined : value }))
}

const selects = computed(() =>
  (
    [
      ['modulation', 'Modulation', MODULATIONS],
      ['lineCode', 'Line code', LINE_CODES],
    ] as const
  ).map(([key, name, values]) => ({
    key,
    name,
    isDisabled: key === 'lineCode' && result.packets[0]?.bits === null && !result.overrides.lineCode,
    options: [
      {
        value: AUTOMATIC,
        label: result.overrides[key] || !result[key] ? AUTOMATIC : `${result[key]} (automatic)`,
      },
      ...values.map((value) => ({ value, label: value })),
    ],
  })),
)

/** A field shows (value − origin) × scale. */
const numberFields = computed(() => {
  const { tuning, box, centre } = burst
  const { symbolRate, slicer, overrides } = result
  const rate = tuning.sampleRate ?? 1
  const baud = selectFrequencyUnit(tuning, 1, 'Bd')
  const hertz = selectFrequencyUnit(tuning, (box.upper - box.lower) * rate)
  const isFrequency = (overrides.modulation ?? result.modulation)?.endsWith('FSK')
  const threshold = overrides.threshold ?? slicer?.thresholds[slicer.thresholds.length >> 1] ?? null
  return [
    {
      key: 'symbolRate' as const,
      name: 'Symbol rate',
      value: overrides.symbolRate ?? symbolRate,
      origin: 0,
      scale: rate,
      spec: { unit: baud.name, exclusiveMin: 0, max: rate },
    },
    {
      key: 'threshold' as const,
      name: 'Threshold',
      value: threshold,
      origin: isFrequency ? centre : 0,
      scale: isFrequency ? rate / hertz.size : 1,
      spec: isFrequency ? { unit: hertz.name } : { exclusiveMin: 0 },
    },
  ].map((field) => ({
    ...field,
    shown:
      field.value === null
        ? null
        : Number(
            ((field.value - field.origin) * field.scale).toPrecision(
              overrides[field.key] === undefined ? 5 : 9,
            ),
          ),
  }))
})
const isPsk = computed(() => (result.overrides.modulation ?? result.modulation)?.endsWith('PSK'))
const facts = computed(() =>
  listDemodulationFacts(burst.tuning, result).filter(([name]) => !EDITABLE_FACTS.includes(name)),
)
</script>

<template>
  <PanelCard title="Demodulation">
    <template #actions>
      <IconButton
        :icon="Undo2"
        name="Undo the override"
        keys="Ctrl+Z"
        :disabled="!canUndo"
        @click="enqueueAction(undo)"
      />
      <IconButton
        :icon="Redo2"
        name="Redo the override"
        keys="Ctrl+Y"
        :disabled="!canRedo"
        @click="enqueueAction(redo)"
      />
    </template>
    <div class="fields small">
      <div
        v-for="{ key, name, options, isDisabled } in selects"
        :key="key"
        class="field"
        role="group"
        :aria-label="name"
      >
        <span :class="result.overrides[key] ? 'overridden' : 'muted'">{{ name }}</span>
        <NSelect
          size="small"
          :value="result.overrides[key] ?? AUTOMATIC"
          :options="options"
          :disabled="isDisabled"
          @update:value="setOverride(key, $event)"
        />
        <IconButton
          v-if="result.overrides[key]"
          :icon="RotateCcw"
          :name="`Automatic ${name.toLowerCase()}`"
          @click="setOverride(key)"
        />
      </div>
      <div
        v-for="{ key, name, shown, origin, scale, spec } in numberFields"
        :key="key"
        class="field"
        role="group"
        :aria-label="name"
      >
        <span :class="result.overrides[key] === undefined ? 'muted' : 'overridden'">{{ name }}</span>
        <NumberInput
          size="small"
          optional
          :label="name"
          :model-value="shown"
          :spec="spec"
          :disabled="key === 'threshold' && (isPsk || !(result.modulation ?? result.overrides.modulation))"
          @update:model-value="setOverride(key, $event === null ? undefined : origin + $event / scale)"
        />
        <IconButton
          v-if="result.overrides[key] !== undefined"
          :icon="RotateCcw"
          :name="`Automatic ${name.toLowerCase()}`"
          @click="setOverride(key)"
        />
      </div>
      <dl>
        <template v-for="[name, value] in facts" :key="name">
          <dt class="muted">{{ name }}</dt>
          <dd class="number">
            <span v-for="part in value.split(/(?<=, )/)" :key="part">{{ part }}</span>
          </dd>
        </template>
      </dl>
      <p v-if="result.statement">{{ result.statement }}</p>
      <p v-for="text in result.ambiguities" :key="text" class="muted">{{ text }}</p>
    </div>
  </PanelCard>
</template>

<style scoped>
.fields {
  display: grid;
  gap: 4px;
}

.field {
  display: grid;
  grid-template-columns: 78px minmax(0, 1fr) 28px;
  align-items: center;
  gap: 2px;
}

.overridden {
  color: var(--accent);
  font-weight: 600;
}

dl {
  display: grid;
  grid-template-columns: 80px minmax(0, 1fr);
  margin: 2px 0;
}

dd span {
  white-space: pre;
}

dd {
  display: flex;
  flex-wrap: wrap;
  margin: 0;
}
</style>
