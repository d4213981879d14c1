<script setup lang="ts">
import { ref, useTemplateRef } from 'vue'
import type { Review } from '../../../src-preload/contract/types/review.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { useShortcuts } from '../../composables/useShortcuts.ts'
import FrameInspector from '../frames/FrameInspector.vue'
import PageFrame from '../PageFrame.vue'
import GroupList from './GroupList.vue'
import GroupSummary from './GroupSummary.vue'
import MemberPanel from './MemberPanel.vue'
import ReviewActions from './ReviewActions.vue'
import ReviewDialogs from './ReviewDialogs.vue'
import ReviewMap from './ReviewMap.vue'
import { provideSession } from './session.ts'
import { createReviewShortcuts } from './shortcuts.ts'

/** Remounted for each review. The slot holds the header's controls. */
const props = defineProps<{ review: Review; run: Run }>()
defineEmits<{ adopted: [runId: number] }>()

const session = provideSession(props.review, () => props.run)
const { overview, scope, currentFrame, overlay } = session
const members = useTemplateRef('members')
const mapIsLarge = ref(false)
const shortcuts = createReviewShortcuts(session, { grid: () => members.value?.grid ?? null, mapIsLarge })
useShortcuts(session, shortcuts)
</script>

<template>
  <PageFrame title="Review">
    <template #controls><slot /></template>
    <template #actions><ReviewActions /></template>

    <div v-if="overview" class="desk">
      <GroupList />
      <div class="stack">
        <div class="overview" :class="{ large: mapIsLarge }">
          <GroupSummary v-if="!mapIsLarge" />
          <ReviewMap v-model:large="mapIsLarge" />
        </div>
        <MemberPanel ref="members" class="rest" />
      </div>
      <FrameInspector
        :scope="scope"
        :frame="currentFrame"
        :enlarged="overlay === 'inspector'"
        @update:enlarged="overlay = $event ? 'inspector' : undefined"
      />
    </div>
    <ReviewDialogs :shortcuts="shortcuts" @adopted="$emit('adopted', $event)" />
  </PageFrame>
</template>

<style scoped>
.desk {
  display: grid;
  grid-template: minmax(0, 1fr) / clamp(210px, 15%, 280px) minmax(0, 1fr) clamp(340px, 26%, 460px);
  gap: var(--gap);
  height: 100%;
}

.overview {
  display: grid;
  flex: 0 0 max(234px, 34%);
  grid-template: minmax(0, 1fr) / repeat(2, minmax(0, 1fr));
  gap: var(--gap);
  min-height: 0;
}

.large {
  flex-basis: 66%;
  grid-template-columns: minmax(0, 1fr);
}

.rest {
  flex: 1 1 0;
  min-height: 0;
}

@media (width < 1300px) {
  .desk {
    grid-template-columns: 184px minmax(0, 1fr) 330px;
  }
}
</style>
