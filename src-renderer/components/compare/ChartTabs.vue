<script setup lang="ts">
import { useSessionStorage } from '@vueuse/core'
import { NCheckbox, NSelect } from 'naive-ui'
import { computed } from 'vue'
import PanelCard from '../PanelCard.vue'
import { useComparison } from './comparison.ts'
import ConfusionTab from './ConfusionTab.vue'
import CurvesTab from './CurvesTab.vue'
import DisagreementsTab from './DisagreementsTab.vue'
import MapsTab from './MapsTab.vue'
import RatesTab from './RatesTab.vue'
import ScoresTab from './ScoresTab.vue'
import { useScreenState } from '../../composables/useScreenState.ts'

const TABS = ['Confusion', 'ROC and OSCR', 'By SNR', 'By class', 'Scores', 'Map', 'Disagreements'] as const

const { runs, query } = useComparison()
const tab = useSessionStorage<(typeof TABS)[number]>('compare tab', 'Confusion')
const showCounts = useScreenState('compare.showCounts', false)
const className = useScreenState<string | null>(`compare.class ${query().runIds}`, null)
const classes = computed(() =>
  [...new Set(runs.value.flatMap((run) => run.known))].map((name) => ({
    value: name,
    label: `Nearest to ${name}`,
  })),
)

function switchTab(delta: number, { currentTarget }: KeyboardEvent) {
  const index = (TABS.indexOf(tab.value) + delta + TABS.length) % TABS.length
  tab.value = TABS[index]
  ;(currentTarget as HTMLElement).querySelectorAll('button')[index].focus()
}
</script>

<template>
  <PanelCard flush>
    <div class="tabbed">
      <header class="row">
        <div
          role="tablist"
          aria-label="Charts"
          @keydown.left="switchTab(-1, $event)"
          @keydown.right="switchTab(1, $event)"
        >
          <button
            v-for="name in TABS"
            :key="name"
            role="tab"
            :aria-selected="tab === name"
            :tabindex="tab === name ? 0 : -1"
            @click="tab = name"
          >
            {{ name }}
          </button>
        </div>
        <span class="grow" />
        <NCheckbox v-if="tab === 'Confusion'" v-model:checked="showCounts" size="small">Counts</NCheckbox>
        <NSelect
          v-if="tab === 'Scores'"
          v-model:value="className"
          class="classes"
          :options="classes"
          :consistent-menu-width="false"
          size="small"
          placeholder="All classes"
          aria-label="Class"
          clearable
        />
        <span v-if="tab === 'Map'" class="muted small truncate">Drag to lasso · ▲ rejected</span>
      </header>
      <div class="charts scrolls" role="tabpanel" :aria-label="tab">
        <ConfusionTab v-if="tab === 'Confusion'" :show-counts="showCounts" />
        <CurvesTab v-else-if="tab === 'ROC and OSCR'" />
        <RatesTab v-else-if="tab === 'By SNR'" by="snr" />
        <RatesTab v-else-if="tab === 'By class'" by="class" />
        <ScoresTab v-else-if="tab === 'Scores'" :class-name="className" />
        <MapsTab v-else-if="tab === 'Map'" />
        <DisagreementsTab v-else />
      </div>
    </div>
  </PanelCard>
</template>

<style scoped>
.tabbed {
  display: grid;
  grid-template: auto minmax(0, 1fr) / minmax(0, 1fr);
  height: 100%;
}

header {
  flex-wrap: wrap;
  row-gap: 0;
  padding: 0 var(--gap) 0 4px;
  border-bottom: 1px solid var(--border);
}

[role='tablist'] {
  display: flex;
  height: 35px;
}

[role='tab'] {
  padding: 2px 10px 0;
  border: 0;
  border-bottom: 2px solid transparent;
  background: none;
  color: var(--muted);
  font: inherit;
  white-space: nowrap;
  cursor: pointer;
}

[role='tab']:hover,
[aria-selected='true'] {
  color: var(--text);
}

[aria-selected='true'] {
  border-bottom-color: var(--accent);
}

.classes {
  width: 170px;
  margin: 3px 0;
}

@media (width < 1300px) {
  [role='tab'] {
    padding-inline: 6px;
  }
}

.charts {
  padding: var(--gap);
  overflow: hidden auto;
}
</style>
