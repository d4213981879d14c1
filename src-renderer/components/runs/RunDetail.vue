<script setup lang="ts">
import { Ellipsis } from '@lucide/vue'
import { NButton, NDropdown, type DropdownOption } from 'naive-ui'
import { computed } from 'vue'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { formatPercent, METRIC_KEYS, METRICS } from '../../../src-preload/shared/format.ts'
import { callMain } from '../../api.ts'
import { useDeletePrompt } from '../../composables/useDeletePrompt.ts'
import { useExperimentSummary } from '../../composables/useExperimentSummary.ts'
import { useQuery } from '../../composables/useQuery.ts'
import { useRenamePrompt } from '../../composables/useRenamePrompt.ts'
import { useNavigation } from '../../stores/navigation.ts'
import { useNotices } from '../../stores/notices.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import BlockView from '../document/BlockView.vue'
import PanelCard from '../PanelCard.vue'
import LineagePanel from '../review/LineagePanel.vue'
import StatTile from '../StatTile.vue'

const props = defineProps<{ run: Run }>()
const { id } = props.run
const { navigateTo } = useNavigation()
const promptToDelete = useDeletePrompt()
const notices = useNotices()
const formatExperiment = useExperimentSummary()
const { data: blocks } = useQuery(() => callMain('runs.details', { id }))
const workspace = useWorkspace()
const hasLineage = computed(
  () => props.run.parentId !== null || workspace.runs.some(({ parentId }) => parentId === id),
)

const promptForName = useRenamePrompt()
const rename = () =>
  promptForName('Rename the run', props.run.name, (name) => callMain('runs.rename', { id, name }))

const remove = () => promptToDelete('run', id)

const exportVerdicts = async () => notices.showSaved(await callMain('runs.exportVerdicts', { id }))
const exportModel = async (withSamples: boolean) =>
  notices.showSaved(await callMain('models.export', { runId: id, withSamples }))

const ACTIONS = [
  {
    label: 'Set up another like it',
    show: props.run.origin === 'trained',
    action: () => navigateTo('experiment', { likeRunId: id }),
  },
  { label: 'Export verdicts as CSV', show: !!props.run.testScoringId, action: exportVerdicts },
  { label: 'Export the model', show: true, action: () => exportModel(false) },
  { label: 'Export with training samples', show: true, action: () => exportModel(true) },
  { label: 'Rename', show: true, action: rename },
  { label: 'Delete', show: true, action: remove },
]
const options: DropdownOption[] = ACTIONS.map(({ label, show }, key) => ({ label, show, key }))
const perform = (key: number) => ACTIONS[key].action()
</script>

<template>
  <div class="stack">
    <PanelCard :title="run.name" data-testid="run">
      <template #actions>
        <NButton
          v-if="run.testScoringId"
          size="small"
          type="primary"
          @click="navigateTo('compare', { runIds: [id] })"
        >
          Inspect results
        </NButton>
        <NButton size="small" @click="navigateTo('review', { runId: id })">Review rejects</NButton>
        <NButton size="small" @click="navigateTo('reports', { runIds: [id] })">Report</NButton>
        <NDropdown trigger="click" placement="bottom-end" :options="options" @select="perform">
          <NButton size="small" aria-label="More actions"><Ellipsis :size="15" /></NButton>
        </NDropdown>
      </template>
      <div v-if="run.metrics" class="tiles">
        <StatTile
          v-for="key in METRIC_KEYS"
          :key="key"
          :label="METRICS[key].name"
          :hint="METRICS[key].meaning"
          :value="formatPercent(run.metrics[key])"
          :unit="run.metrics[key] === null ? '' : '%'"
        />
      </div>
      <p class="muted small">
        {{ formatExperiment(run.experiment) }}
        · δ = {{ formatPercent(run.acceptance) }}%
      </p>
    </PanelCard>
    <PanelCard v-if="hasLineage" title="Lineage"><LineagePanel :run-id="id" /></PanelCard>
    <BlockView v-for="block in blocks" :key="block.title" :block="block" />
  </div>
</template>

<style scoped>
.tiles {
  display: grid;
  grid-template-columns: repeat(6, minmax(0, 130px));
  margin-bottom: 6px;
}
</style>
