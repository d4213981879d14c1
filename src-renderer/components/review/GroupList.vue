<script setup lang="ts">
import { RefreshCw } from '@lucide/vue'
import { NButton } from 'naive-ui'
import { computed, useTemplateRef, watch } from 'vue'
import { formatCount, formatPercent } from '../../../src-preload/shared/format.ts'
import ClassTag from '../ClassTag.vue'
import LabelTag from '../frames/LabelTag.vue'
import PanelCard from '../PanelCard.vue'
import { formatGroupName, getGroupKey } from './groups.ts'
import { useReviewSession } from './session.ts'

const {
  review,
  itemName,
  groups,
  group: shown,
  overview,
  progress,
  quickLabels,
  enqueueAction,
  open,
  recluster,
} = useReviewSession()
const list = useTemplateRef('list')

const sections = computed(() => Map.groupBy(groups.value, ({ section }) => section))
const total = computed(() =>
  Object.values(overview.value?.verdicts ?? {}).reduce((sum, frames) => sum + frames, 0),
)
const getClusterProgress = (position: number) =>
  progress.value?.clusters[position] ?? { labelled: 0, label: null }

watch(shown, () => list.value?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' }), {
  flush: 'post',
})
</script>

<template>
  <PanelCard
    :title="`${formatCount(overview?.verdicts.unknown ?? 0)} rejected`"
    :hint="
      review.recordingId
        ? `of ${formatCount(total)} bursts`
        : `${formatPercent((overview?.verdicts.unknown ?? 0) / total, 0)}%`
    "
    flush
  >
    <template #actions>
      <NButton
        quaternary
        size="tiny"
        aria-label="Cluster again"
        title="Cluster the unlabelled rejects again (C), or all of them (Shift+C)"
        @click="recluster(!$event.shiftKey)"
      >
        <RefreshCw :size="13" />
      </NButton>
    </template>
    <div ref="list" role="listbox" aria-label="Clusters and lists">
      <div v-for="[section, members] in sections" :key="section" role="group" :aria-label="section">
        <h3 class="muted" aria-hidden="true">{{ section }}</h3>
        <div
          v-for="({ group, frames }, index) in members"
          :key="getGroupKey(group)"
          class="row item"
          role="option"
          :tabindex="getGroupKey(group) === getGroupKey(shown) || index === 0 ? 0 : -1"
          :aria-selected="getGroupKey(group) === getGroupKey(shown)"
          @click="enqueueAction(() => open(group))"
          @keydown.enter="enqueueAction(() => open(group))"
        >
          <template v-if="group.of === 'cluster'">
            <i
              class="done"
              :style="{ '--share': `${(100 * getClusterProgress(group.position).labelled) / frames}%` }"
              :title="`${formatCount(getClusterProgress(group.position).labelled)} labelled`"
            />
            <span class="name">{{ formatGroupName(group) }}</span>
            <span class="row grow small">
              <LabelTag
                v-if="2 * getClusterProgress(group.position).labelled > frames"
                :label="getClusterProgress(group.position).label"
              />
            </span>
          </template>
          <span v-else-if="group.of === 'label'" class="row grow">
            <LabelTag :label="group.label" />
            <kbd v-if="quickLabels.includes(group.label.name)">{{
              quickLabels.indexOf(group.label.name) + 1
            }}</kbd>
          </span>
          <span v-else-if="group.of === 'accepted'" class="row grow"
            ><ClassTag :name="group.className"
          /></span>
          <span v-else class="grow truncate">{{ formatGroupName(group) }}</span>
          <span class="muted small number" :title="`${itemName}s`">{{ formatCount(frames) }}</span>
        </div>
      </div>
    </div>
  </PanelCard>
</template>

<style scoped>
/* The clusters scroll on their own, so that the labels and their keys stay in view. */
[role='group']:first-child {
  max-height: 52vh;
  border-bottom: 1px solid var(--border);
  overflow: auto;
}

h3 {
  padding: 10px var(--gap) 2px;
  font-size: 11px;
  font-weight: 500;
  letter-spacing: 0.03em;
  text-transform: uppercase;
}

.item {
  height: 24px;
  padding: 0 var(--gap);
  scroll-margin: 30px;
  cursor: pointer;
}

.item:hover {
  background: var(--hover);
}

.item[aria-selected='true'] {
  background: var(--selected);
  box-shadow: inset 2px 0 var(--accent);
}

.name {
  flex: none;
}

.done {
  flex: none;
  width: 9px;
  height: 9px;
  border: 1px solid var(--muted);
  border-radius: 50%;
  background: conic-gradient(var(--success) var(--share), transparent 0);
}
</style>
