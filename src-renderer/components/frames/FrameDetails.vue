<script setup lang="ts">
import { NButton } from 'naive-ui'
import type { FrameRow } from '../../../src-preload/contract/types/frames.ts'
import type { FrameScope } from '../../composables/useFrameRows.ts'
import { useLiveQuery } from '../../composables/useLiveQuery.ts'
import { useNavigation } from '../../stores/navigation.ts'
import ClassTag from '../ClassTag.vue'
import LabelHistory from './LabelHistory.vue'
import LabelTag from './LabelTag.vue'
import SignalPlots from './SignalPlots.vue'
import VerdictCard from './VerdictCard.vue'
import VerdictTag from './VerdictTag.vue'

const props = defineProps<{ scope: FrameScope; row: FrameRow; shows: 'plots' | 'reasons' | 'both' }>()

const { navigateTo } = useNavigation()
const { data: history } = useLiveQuery('frames.history', () => ({
  ...props.scope.source,
  frame: props.row.frame,
}))
</script>

<template>
  <div :class="shows">
    <SignalPlots v-if="shows !== 'reasons'" :samples="row.samples" :large="shows === 'both'">
      <dl class="small">
        <template v-if="row.burst">
          <dt>From</dt>
          <dd>
            <NButton
              text
              size="small"
              type="primary"
              title="Show it in its recording."
              @click="
                navigateTo('recordings', { recordingId: row.burst.recordingId, burst: row.burst.number })
              "
              >Burst {{ row.burst.number }}</NButton
            >
          </dd>
        </template>
        <template v-if="row.trueClass !== null">
          <dt>True</dt>
          <dd><ClassTag :name="row.trueClass" /></dd>
        </template>
        <template v-if="row.answers.length === 1 && row.answers[0]">
          <dt>Verdict</dt>
          <dd><VerdictTag :verdict="row.answers[0].verdict" :nearest="row.answers[0].nearest" /></dd>
          <dt>Nearest</dt>
          <dd><ClassTag :name="row.answers[0].nearest" /></dd>
          <dt>Score</dt>
          <dd class="number">{{ row.answers[0].score.toFixed(4) }}</dd>
        </template>
        <template v-if="row.snr !== null">
          <dt>SNR</dt>
          <dd class="number">{{ Number(row.snr.toFixed(1)) }} dB</dd>
        </template>
        <template v-if="row.label">
          <dt>Label</dt>
          <dd><LabelTag :label="row.label" /></dd>
        </template>
      </dl>
    </SignalPlots>
    <div v-if="shows !== 'plots'" class="verdicts" :class="{ scrolls: shows === 'both' }">
      <VerdictCard
        v-for="({ runId, name }, index) in scope.runs"
        :key="runId"
        v-bind="{ runId, name, frame: row.frame, source: scope.source, acceptance: scope.acceptance }"
        :answer="row.answers[index] ?? null"
      />
      <LabelHistory :history="history ?? []" />
    </div>
  </div>
</template>

<style scoped>
.plots {
  height: 100%;
  max-height: 900px;
}

.both {
  display: grid;
  grid-template: minmax(0, 1fr) / minmax(0, 1fr) 340px;
  gap: 24px;
  height: min(820px, 100vh - 110px);
}

.both > * {
  overflow: hidden auto;
}

dl {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  gap: 3px 8px;
  margin: 20px 0 0 4px;
}

dt {
  color: var(--muted);
}

dd {
  display: flex;
  margin: 0;
}

.verdicts > * + * {
  margin-top: 10px;
  padding-top: 10px;
  border-top: 1px solid var(--border);
}
</style>
