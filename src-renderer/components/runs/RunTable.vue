<script setup lang="ts">
import { NDataTable, type DataTableColumns, type DataTableSortState } from 'naive-ui'
import { computed, h } from 'vue'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { formatPercent, METRICS } from '../../../src-preload/shared/format.ts'
import { useExperimentSummary } from '../../composables/useExperimentSummary.ts'
import { useWorkspace } from '../../stores/workspace.ts'
import PanelCard from '../PanelCard.vue'
import { useScreenState } from '../../composables/useScreenState.ts'

const checkedItems = defineModel<number[]>('ticked', { required: true })
const props = defineProps<{ filter: string; selectedId?: number }>()
const emit = defineEmits<{ select: [id: number] }>()
const workspace = useWorkspace()
const formatExperiment = useExperimentSummary()

const subtitle = (run: Run) =>
  `δ ${formatPercent(run.acceptance)}% · ` +
  (run.parentId ? `From #${run.parentId} · ` : '') +
  formatExperiment(run.experiment)
const sorter = useScreenState<DataTableSortState | null>('runs.sorter', null)
const SORT_KEYS = ['accuracy', 'auroc', 'oscr', 'tnr'] as const
const getSortOrder = (key: string) => (sorter.value?.columnKey === key ? sorter.value.order : false)
const rows = computed(() => {
  const matching = workspace.runs.filter((run) =>
    `${run.name} ${subtitle(run)}`.toLowerCase().includes(props.filter.trim().toLowerCase()),
  )
  const { columnKey, order } = sorter.value ?? {}
  const key = SORT_KEYS.find((name) => name === columnKey)
  const getSortValue = (run: Run) => (key ? (run.metrics?.[key] ?? -1) : run.id)
  return order
    ? matching.sort((a, b) => (order === 'ascend' ? 1 : -1) * (getSortValue(a) - getSortValue(b)))
    : matching
})

const columns = computed((): DataTableColumns<Run> => [
  { type: 'selection', width: 32 },
  {
    key: 'id',
    title: 'Run',
    sorter: true,
    sortOrder: getSortOrder('id'),
    render: (run) => [
      h('div', { class: 'truncate' }, [h('span', { class: 'muted number' }, `#${run.id} `), run.name]),
      h('div', { class: 'truncate muted small', title: subtitle(run) }, subtitle(run)),
    ],
  },
  ...SORT_KEYS.map((key) => ({
    key,
    title: () =>
      h(
        'span',
        { title: `${METRICS[key].meaning}, in percent` },
        key === 'accuracy' ? 'Acc.' : METRICS[key].name,
      ),
    width: 56,
    align: 'right' as const,
    className: 'number',
    renderSorter: () => null,
    sorter: true,
    sortOrder: getSortOrder(key),
    render: (run: Run) => formatPercent(run.metrics?.[key]),
  })),
])

let anchorId: number | undefined

/** Runs before the row's checkbox, so that Shift+click ticks a range wherever in the row it lands. */
function tickRange(id: number, event: MouseEvent) {
  if (!event.shiftKey) return void (anchorId = id)
  event.stopPropagation()
  const ids = rows.value.map((run) => run.id)
  const to = ids.indexOf(id)
  const from = ids.indexOf([anchorId, props.selectedId].find((other) => other && ids.includes(other)) ?? id)
  const range = ids.slice(Math.min(from, to), Math.max(from, to) + 1)
  checkedItems.value = [...new Set([...checkedItems.value, ...range])]
}

const rowProps = ({ id }: Run) => ({
  tabindex: 0,
  class: id === props.selectedId ? 'pickable selected' : 'pickable',
  onClickCapture: (event: MouseEvent) => tickRange(id, event),
  onMousedown: (event: MouseEvent) => event.shiftKey && event.preventDefault(),
  onClick: () => emit('select', id),
  onKeydown: ({ key }: KeyboardEvent) => key === 'Enter' && emit('select', id),
})
</script>

<template>
  <PanelCard title="Finished" hint="Percent, on each run's own test frames at its δ" flush>
    <NDataTable
      v-model:checked-row-keys="checkedItems"
      :columns="columns"
      :data="rows"
      :row-key="({ id }: Run) => id"
      :row-props="rowProps"
      :bordered="false"
      :min-row-height="47"
      size="small"
      flex-height
      virtual-scroll
      style="height: 100%"
      @update:sorter="sorter = $event"
    >
      <template #empty>
        <span class="muted">{{
          workspace.runs.length > 0 ? 'No run matches the filter.' : 'No run has finished yet.'
        }}</span>
      </template>
    </NDataTable>
  </PanelCard>
</template>

<style scoped>
:deep(.n-data-table .n-data-table-th) {
  color: var(--muted);
  font-size: 12px;
  white-space: nowrap;
}

:deep(.n-data-table .n-data-table-th.number) {
  padding-left: 0;
}

:deep(.n-data-table .n-data-table-td) {
  padding-block: 4px;
}

:deep(.pickable) {
  cursor: pointer;
}

:deep(.n-data-table .n-data-table-tr.selected > .n-data-table-td) {
  background: var(--selected) !important;
}
</style>
