<script setup lang="ts">
import { computed } from 'vue'
import type { ExperimentPreview } from '../../../src-preload/contract/experiments.ts'
import type { Protocol } from '../../../src-preload/contract/types/evaluation.ts'
import type { Experiment } from '../../../src-preload/contract/types/runs.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { useMethods } from '../../stores/methods.ts'
import { ACCEPTANCE_SPEC } from '../../../src-preload/shared/typedNumbers.ts'
import FormField from '../FormField.vue'
import PanelCard from '../PanelCard.vue'
import NumberInput from '../NumberInput.vue'
import ProtocolSelect from '../ProtocolSelect.vue'
import SnrRangePicker from '../SnrRangePicker.vue'

const experiment = defineModel<Experiment>({ required: true })
const props = defineProps<{ snrs: number[]; counts: ExperimentPreview['counts'] }>()
const methods = useMethods()
const protocol = computed(() => methods.protocol(experiment.value.protocol))
const holdsOutCalibration = computed(() => protocol.value?.calibrationShare !== 0)

function chooseProtocol(id: Protocol) {
  const { calibrationShare, testShare } = methods.protocol(id) ?? experiment.value
  experiment.value = { ...experiment.value, protocol: id, calibrationShare, testShare }
}

const parts = computed(() => {
  const counts = props.counts.value
  if (!counts) return []
  return [
    { name: 'Training', frames: counts.train, colour: 'var(--known)' },
    {
      name: 'Thresholds',
      frames: holdsOutCalibration.value ? counts.calibration : 0,
      colour: 'var(--success)',
    },
    { name: 'Known test', frames: counts.knownTest, colour: 'var(--muted)' },
    { name: 'Unknown test', frames: counts.unknownTest, colour: 'var(--unknown)' },
  ].filter(({ frames }) => frames > 0)
})
</script>

<template>
  <PanelCard title="Split">
    <p class="muted small" style="margin: -4px 0 6px">{{ protocol?.description }}</p>
    <div class="fields">
      <ProtocolSelect
        :model-value="experiment.protocol"
        class="double"
        @update:model-value="chooseProtocol"
      />
      <FormField label="SNR range" class="triple">
        <SnrRangePicker v-model="experiment.snr" :snrs="snrs" />
      </FormField>
      <FormField label="Acceptance δ" hint="The share of known frames that the thresholds should accept">
        <NumberInput v-model="experiment.acceptance" :spec="ACCEPTANCE_SPEC" live />
      </FormField>
      <FormField label="Test share"
        ><NumberInput v-model="experiment.testShare" :spec="{ kind: 'fraction', exclusiveMax: 1 }" live
      /></FormField>
      <FormField label="Threshold share" hint="Known frames held out to set the thresholds">
        <NumberInput
          v-model="experiment.calibrationShare"
          :spec="{ kind: 'fraction', exclusiveMax: 1 }"
          live
          :disabled="!holdsOutCalibration"
        />
      </FormField>
      <FormField
        label="Training fraction"
        hint="For few-shot work: the share of each known class to train on"
      >
        <NumberInput
          v-model="experiment.trainingFraction"
          :spec="{ kind: 'fraction', exclusiveMin: 0 }"
          placeholder="The rest"
          optional
          live
        />
      </FormField>
      <FormField label="Seed">
        <NumberInput v-model="experiment.seed" :spec="{ kind: 'integer', min: 0, max: 2 ** 31 }" live />
      </FormField>
    </div>
    <div class="outcome">
      <p v-if="counts.problem" class="danger" role="alert">{{ counts.problem }}</p>
      <template v-else>
        <div class="bar">
          <i
            v-for="{ name, frames, colour } in parts"
            :key="name"
            :style="{ flex: frames, background: colour }"
          />
        </div>
        <div class="row small" data-testid="split">
          <span v-for="{ name, frames, colour } in parts" :key="name" class="key">
            <i :style="{ background: colour }" /> {{ name }}
            <span class="muted number">{{ formatCount(frames) }}</span>
          </span>
        </div>
      </template>
    </div>
  </PanelCard>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: repeat(5, minmax(0, 1fr));
  gap: 8px var(--gap);
}

.double {
  grid-column: span 2;
}

.triple {
  grid-column: span 3;
}

.outcome {
  min-height: 31px;
  margin-top: var(--gap);
}

.bar {
  display: flex;
  gap: 2px;
  height: 8px;
  margin-bottom: 6px;
}

i {
  border-radius: 2px;
}

.key {
  margin-right: 10px;
}

.key i {
  display: inline-block;
  width: 8px;
  height: 8px;
  margin-right: 2px;
}
</style>
