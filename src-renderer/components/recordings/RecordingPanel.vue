<script setup lang="ts">
import { NButton } from 'naive-ui'
import { computed } from 'vue'
import { BOX_STYLES, formatBurstOutcome, getBoxState } from '../../../src-preload/shared/charts/waterfall.ts'
import { formatCount, formatStartTime, formatWithSiPrefix } from '../../../src-preload/shared/format.ts'
import { parseAnnotationLabel } from '../../../src-preload/shared/labelText.ts'
import { formatSampleTime } from '../../../src-preload/shared/tuning.ts'
import { useNavigation } from '../../stores/navigation.ts'
import FindingList from '../library/FindingList.vue'
import PanelCard from '../PanelCard.vue'
import ClassBars from './ClassBars.vue'
import { BACKGROUND_COLOUR } from './drawing.ts'
import { useRecordingSession } from './session.ts'

/** What the recording is and holds, while no burst is selected. */
const { recordingId, facts, bursts, busy, enqueueAction, adoptAnnotations } = useRecordingSession()
const { navigateTo } = useNavigation()

const { format, datatype, samples, sampleRate, captures, annotations, warnings, startTime } = facts
const centres = new Set(captures.map(({ centerFrequency }) => centerFrequency))
const rows = [
  ['Format', `${format}, ${datatype}`],
  ['Samples', formatCount(samples)],
  ...(sampleRate ? [['Duration', formatSampleTime(facts, samples)]] : []),
  ['Sample rate', formatWithSiPrefix(sampleRate, 'S/s')],
  [
    'Centre',
    centres.size > 1 ? `${centres.size} tunings` : formatWithSiPrefix(captures[0].centerFrequency, 'Hz'),
  ],
  ...(startTime ? [['Start', `${formatStartTime(startTime)}, from the ${startTime.source}`]] : []),
  ...(annotations.length > 0 ? [['Annotations', formatCount(annotations.length)]] : []),
]

const byState = computed(() => Map.groupBy(bursts.value, getBoxState))
const verdicts = computed(() =>
  Object.entries(BOX_STYLES)
    .map(([state, style]) => ({
      ...style,
      count: [...byState.value].find(([other]) => other === state)?.[1].length ?? 0,
    }))
    .filter(({ count }) => count > 0),
)
const classes = computed(() =>
  [...Map.groupBy(byState.value.get('known') ?? [], formatBurstOutcome)]
    .map(([name, { length }]) => ({ name, count: length }))
    .sort((a, b) => b.count - a.count),
)
</script>

<template>
  <PanelCard title="Recording">
    <template #actions>
      <NButton size="small" quaternary type="primary" @click="navigateTo('library', { recordingId })"
        >Rate, centre and more</NButton
      >
    </template>
    <div class="stack small">
      <dl>
        <template v-for="[name, value] in rows" :key="name">
          <dt class="muted">{{ name }}</dt>
          <dd class="number">{{ value }}</dd>
        </template>
      </dl>
      <NButton
        v-if="annotations.some(parseAnnotationLabel)"
        size="small"
        :disabled="busy"
        title="Bursts that have a label keep it"
        @click="enqueueAction(adoptAnnotations)"
        >Label the bursts from the annotations</NButton
      >
      <FindingList
        v-if="warnings.length > 0"
        :findings="warnings.map((message) => ({ kind: 'file', message }))"
      />
      <section v-if="bursts.length > 0" aria-label="Verdicts">
        <h3>Verdicts</h3>
        <div v-for="{ name, colour, dashes, count } in verdicts" :key="name" class="row">
          <svg width="26" height="14" aria-hidden="true" :style="{ background: BACKGROUND_COLOUR }">
            <rect
              x="3.5"
              y="3.5"
              width="19"
              height="7"
              fill="none"
              :stroke="colour"
              :stroke-dasharray="dashes.join()"
            />
          </svg>
          <span class="grow">{{ name }}</span>
          <span class="number">{{ formatCount(count) }}</span>
        </div>
      </section>
      <section v-if="classes.length > 0" aria-label="Known classes">
        <h3>Known classes</h3>
        <ClassBars :counts="classes" :total="classes[0].count" />
      </section>
      <p v-if="bursts.length > 0" class="muted">
        Click a box, or step through them with <kbd>J</kbd> and <kbd>K</kbd>, to see its measurements and why
        it got its verdict.
      </p>
    </div>
  </PanelCard>
</template>

<style scoped>
dl {
  display: grid;
  grid-template-columns: 84px minmax(0, 1fr);
  gap: 3px 8px;
  margin: 0;
}

dd {
  margin: 0;
}

section {
  display: grid;
  gap: 4px;
  padding-top: 8px;
  border-top: 1px solid var(--border);
}

h3 {
  font-size: 12px;
  font-weight: 600;
}

svg {
  border-radius: 2px;
}
</style>
