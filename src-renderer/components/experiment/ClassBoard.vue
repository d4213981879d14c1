<script setup lang="ts">
import { CircleCheck, CircleHelp, CircleOff } from '@lucide/vue'
import { nextTick, ref } from 'vue'
import type { ExperimentPreview } from '../../../src-preload/contract/experiments.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import { formatCount } from '../../../src-preload/shared/format.ts'
import ClassTag from '../ClassTag.vue'
import PanelCard from '../PanelCard.vue'

const ROLES = [
  { id: 'known', name: 'Known', hint: 'trained on', icon: CircleCheck },
  { id: 'unknown', name: 'Unknown', hint: 'only in the test', icon: CircleHelp },
  { id: 'left out', name: 'Left out', hint: 'not used', icon: CircleOff },
] as const
type Role = (typeof ROLES)[number]['id']

const known = defineModel<string[]>('known', { required: true })
const unknown = defineModel<string[]>('unknown', { required: true })
const props = defineProps<{ preview: ExperimentPreview; findings: Dataset['findings'] }>()
const dragged = ref<string>()
const target = ref<Role>()

const getRole = (name: string): Role =>
  known.value.includes(name) ? 'known' : unknown.value.includes(name) ? 'unknown' : 'left out'
const listClasses = (role: Role) => props.preview.classes.filter(({ name }) => getRole(name) === role)
const listWarnings = (role: Role) =>
  props.findings.filter(
    ({ kind, className }) =>
      kind === 'noise-only' && role !== 'left out' && className !== null && getRole(className) === role,
  )

function moveClass(moved: string, to: Role) {
  const names = props.preview.classes.map(({ name }) => name)
  const filterByRole = (role: Role) => names.filter((name) => (name === moved ? to : getRole(name)) === role)
  ;[known.value, unknown.value] = [filterByRole('known'), filterByRole('unknown')]
}

/** The focus follows the class, so that keyboard navigation continues from it. */
async function moveAndFocus(name: string, to: Role) {
  moveClass(name, to)
  await nextTick()
  document.querySelector<HTMLElement>(`[data-class="${CSS.escape(name)}"] button`)?.focus()
}

function handleDrop(role?: Role) {
  if (role && dragged.value !== undefined) moveClass(dragged.value, role)
  dragged.value = target.value = undefined
}
</script>

<template>
  <PanelCard title="Classes" hint="Drag a class, or use its buttons" flush>
    <template #actions>
      <span class="openness" title="Unknown classes over known ones, as the Opendistance paper counts it">
        <span class="muted small">Openness U/C</span>
        <b data-testid="openness-ratio">{{ preview.openness.ratio.toFixed(3) }}</b>
      </span>
      <span class="openness" title="1 − √(2C / (2C + U))">
        <span class="muted small">Scheirer</span>
        <b data-testid="openness-scheirer">{{ preview.openness.scheirer.toFixed(3) }}</b>
      </span>
    </template>
    <div class="board">
      <section
        v-for="role in ROLES"
        :key="role.id"
        :aria-label="role.name"
        :class="{ target: target === role.id }"
        @dragover.prevent="target = dragged === undefined ? undefined : role.id"
        @drop.prevent="handleDrop(role.id)"
      >
        <h3 class="row">
          <component :is="role.icon" :size="14" :class="role.id" />
          {{ role.name }} <span class="number">{{ listClasses(role.id).length }}</span>
          <span class="muted small truncate">{{ role.hint }}</span>
        </h3>
        <ul>
          <li
            v-for="{ name, frames } in listClasses(role.id)"
            :key="name"
            class="row"
            :data-class="name"
            draggable="true"
            @dragstart="dragged = name"
            @dragend="handleDrop()"
          >
            <ClassTag :name="name" class="grow" />
            <span class="muted small number" title="Frames in the SNR range">{{ formatCount(frames) }}</span>
            <button
              v-for="other in ROLES.filter(({ id }) => id !== role.id)"
              :key="other.id"
              :aria-label="`Make ${name} ${other.id}`"
              :title="`Make ${other.id}`"
              @click="moveAndFocus(name, other.id)"
            >
              <component :is="other.icon" :size="14" />
            </button>
          </li>
        </ul>
        <p v-if="role.id === 'unknown' && unknown.length === 0" class="muted small">
          Move a class here to measure how well a model rejects what it has never seen.
        </p>
        <p v-for="{ message } in listWarnings(role.id)" :key="message" class="warning small">{{ message }}</p>
      </section>
    </div>
  </PanelCard>
</template>

<style scoped>
.openness {
  margin-left: 12px;
  white-space: nowrap;
}

b {
  margin-left: 6px;
  font-size: 15px;
  font-variant-numeric: tabular-nums;
  font-weight: 600;
}

.board {
  display: grid;
  grid-template: minmax(0, 1fr) / repeat(3, minmax(0, 1fr));
  height: 100%;
}

.board > section {
  padding: 8px 10px;
  overflow: auto;
}

.board > section + section {
  border-left: 1px solid var(--border);
}

.target {
  background: var(--selected);
}

h3 {
  gap: 6px;
  font-size: 13px;
  font-weight: 600;
  white-space: nowrap;
}

h3 .muted {
  font-weight: 400;
}

.known {
  color: var(--known);
}

.unknown {
  color: var(--unknown);
}

ul {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 3px;
  margin: 8px 0;
  padding: 0;
}

li {
  gap: 2px;
  padding: 0 2px 0 8px;
  border: 1px solid var(--border);
  border-radius: 5px;
  background: var(--raised);
  cursor: grab;
}

li .number {
  margin-right: 6px;
}

button {
  display: grid;
  padding: 4px;
  border: 0;
  border-radius: 4px;
  background: none;
  color: var(--muted);
  cursor: pointer;
}

button:hover {
  background: var(--hover);
  color: var(--accent);
}
</style>
