<script setup lang="ts">
import { useElementSize } from '@vueuse/core'
import { computed, useTemplateRef } from 'vue'
import { formatCount, formatPercent } from '../../../src-preload/shared/format.ts'
import { useFrameRows } from '../../composables/useFrameRows.ts'
import ClassTag from '../ClassTag.vue'
import FrameThumb from '../frames/FrameThumb.vue'
import PanelCard from '../PanelCard.vue'
import { formatGroupName } from './groups.ts'
import { useReviewSession } from './session.ts'

const THUMB = { width: 62, height: 56 }

const { group, cluster, frames, scope, reveal, itemName, formatItemCount, selectOnly, enqueueAction } =
  useReviewSession()
const { width } = useElementSize(useTemplateRef('body'))

const items = `${itemName.toLowerCase()}s`
const ABOUT = {
  cluster: '',
  unlabelled: 'Every reject that has no label yet, whatever its cluster.',
  label: `All ${items} with this label. R renames a class, or merges it into another.`,
  accepted: `${itemName}s that the run accepts as this class. Label any that it has wrong.`,
  verdict: `These ${items} hold no signal that a run could classify, so they are not among the rejects.`,
  lasso: `The ${items} inside the outline, also those that the map does not draw. Esc goes back.`,
  similar: `The nearest ${items} in the run's feature space, nearest first. Shift and an arrow mark a range. Esc goes back.`,
}

/** A cluster is listed from its most typical member to its edge. */
const strips = computed(() => {
  if (!cluster.value) return []
  const { length } = frames.value
  const count = Math.min(Math.floor(width.value / (THUMB.width + 4)), Math.ceil(length / 2))
  return [
    { name: 'Typical members', positions: Array.from({ length: count }, (_, index) => index) },
    { name: 'Edge members', positions: Array.from({ length: count }, (_, index) => length - 1 - index) },
  ]
})
const rows = useFrameRows(
  () => scope.value,
  () => strips.value.flatMap(({ positions }) => positions.map((index) => frames.value[index])),
)
</script>

<template>
  <PanelCard
    :title="formatGroupName(group, itemName)"
    :hint="formatItemCount(frames.length)"
    aria-label="Group summary"
  >
    <div ref="body" class="portrait small">
      <p v-if="!cluster" class="muted">{{ ABOUT[group.of] }}</p>
      <template v-else>
        <p class="row facts">
          <span v-if="cluster.nearest" class="row">
            <span class="muted">Nearest</span> <ClassTag :name="cluster.nearest.name" />
            {{ formatPercent(cluster.nearest.share, 0) }}%
          </span>
          <span v-if="reveal && cluster.truth" class="row">
            <span class="muted">True</span> <ClassTag :name="cluster.truth.name" />
            {{ formatPercent(cluster.truth.share, 0) }}%
          </span>
          <span v-else-if="cluster.labelled" class="muted">{{ formatCount(cluster.labelled) }} labelled</span>
        </p>
        <div v-for="{ name, positions } in strips" :key="name" role="group" :aria-label="name">
          <span class="muted">{{ name }}</span>
          <div class="strip">
            <FrameThumb
              v-for="(position, index) in positions"
              :key="index"
              v-bind="THUMB"
              :samples="rows.get(frames[position])?.samples"
              @click="enqueueAction(() => selectOnly(position))"
            />
          </div>
        </div>
      </template>
    </div>
  </PanelCard>
</template>

<style scoped>
.portrait {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 4px;
  margin: -4px 0;
}

.facts {
  gap: 14px;
  white-space: nowrap;
}

.facts .row {
  gap: 5px;
  min-width: 0;
}

.strip {
  display: flex;
  gap: 4px;
  height: 56px;
}

.strip > * {
  border-radius: 4px;
  background: var(--raised);
  cursor: pointer;
}
</style>
