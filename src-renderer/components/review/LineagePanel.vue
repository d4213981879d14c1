<script setup lang="ts">
import { CornerDownRight } from '@lucide/vue'
import { NButton, NTag } from 'naive-ui'
import { computed, ref } from 'vue'
import type { LineageEntry } from '../../../src-preload/contract/types/review.ts'
import { formatTime } from '../../../src-preload/shared/format.ts'
import { callMain } from '../../api.ts'
import { useQuery } from '../../composables/useQuery.ts'
import LearningMetrics from './LearningMetrics.vue'

const props = defineProps<{ runId: number }>()
const emit = defineEmits<{ adopted: [runId: number] }>()

const { data: lineage } = useQuery(() => callMain('learning.lineage', { runId: props.runId }), ['runs'])
const picked = ref<number>()
const findEntry = (id?: number | null) => lineage.value?.find(({ run }) => run.id === id)
const shown = computed(() =>
  [findEntry(picked.value), findEntry(props.runId), lineage.value?.at(-1)].find((entry) => entry?.learning),
)

const isDescendant = (entry: LineageEntry | undefined, id: number): boolean =>
  entry !== undefined && (entry.run.parentId === id || isDescendant(findEntry(entry.run.parentId), id))
const isRollback = ({ run }: LineageEntry) =>
  isDescendant(
    lineage.value?.find(({ inUse }) => inUse),
    run.id,
  )

async function adopt(runId: number) {
  await callMain('learning.adopt', { runId })
  emit('adopted', runId)
}
</script>

<template>
  <div class="stack">
    <table class="data" aria-label="Lineage">
      <tbody>
        <tr
          v-for="entry in lineage"
          :key="entry.run.id"
          :class="{ pickable: entry.learning, selected: entry === shown }"
          @click="picked = entry.run.id"
          @focusin="picked = entry.run.id"
        >
          <td>
            <div class="row" :style="{ paddingLeft: `${16 * Math.max(entry.generation - 1, 0)}px` }">
              <CornerDownRight v-if="entry.generation > 0" class="muted" :size="14" />
              <div class="grow">
                <div class="truncate" :title="entry.run.name">{{ entry.run.name }}</div>
                <div class="muted small truncate">
                  #{{ entry.run.id }} · {{ entry.run.classes.length }} classes ·
                  {{ entry.learning?.mode ?? entry.run.origin }}
                  {{ formatTime(entry.run.createdAt) }}
                  <template v-if="entry.adoption"
                    >· adopted by {{ entry.adoption.author }}
                    {{ formatTime(entry.adoption.createdAt) }}</template
                  >
                </div>
              </div>
            </div>
          </td>
          <td class="number action">
            <NTag v-if="entry.inUse" size="small" type="success" :bordered="false">In use</NTag>
            <NButton v-else size="small" @click="adopt(entry.run.id)">{{
              isRollback(entry) ? 'Roll back' : 'Adopt'
            }}</NButton>
          </td>
        </tr>
      </tbody>
    </table>
    <LearningMetrics v-if="shown?.learning" :learning="shown.learning" />
    <p v-else class="muted small">Nothing has been taught to this run yet.</p>
  </div>
</template>

<style scoped>
table {
  table-layout: fixed;
}

.action {
  width: 100px;
}
</style>
