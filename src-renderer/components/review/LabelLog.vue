<script setup lang="ts">
import { NDataTable, type DataTableColumns } from 'naive-ui'
import { computed } from 'vue'
import type { LogLine } from '../../../src-preload/contract/types/labels.ts'
import { formatCount, formatTime } from '../../../src-preload/shared/format.ts'
import { ACTION_NAMES, formatLabel } from '../../../src-preload/shared/labelText.ts'
import { callMain } from '../../api.ts'
import { useQuery } from '../../composables/useQuery.ts'
import { useReviewSession } from './session.ts'

const { source, itemName } = useReviewSession()
const { data: log } = useQuery(() => callMain('labels.log', source), ['labels'])
const lines = computed(() => log.value?.map((line, key) => ({ ...line, key })).reverse())

const column = (title: string, width: number | undefined, render: (line: LogLine) => string) => ({
  key: title,
  ellipsis: { tooltip: true },
  ...{ title, width, render },
})
const COLUMNS: DataTableColumns<LogLine> = [
  column('Entry', 60, (line) => String(line.entryId)),
  column('When', 136, (line) => formatTime(line.createdAt)),
  column('Who', 110, (line) => line.author),
  column('Action', 90, (line) => `${ACTION_NAMES[line.action]} ${line.targetId ?? ''}`),
  column(`${itemName}s`, 100, (line) =>
    line.frames === 1 ? `#${line.firstFrame}` : formatCount(line.frames),
  ),
  column('Old', 120, (line) => formatLabel(line.from)),
  column('New', 120, (line) => formatLabel(line.to)),
  column('Note', undefined, (line) => line.note),
]
</script>

<template>
  <p v-if="lines?.length === 0" class="muted">Nothing has been labelled here yet.</p>
  <NDataTable
    v-else
    :columns="COLUMNS"
    :data="lines"
    max-height="60vh"
    size="small"
    :bordered="false"
    virtual-scroll
  />
</template>
