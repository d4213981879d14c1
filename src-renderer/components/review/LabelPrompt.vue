<script setup lang="ts">
import { onClickOutside } from '@vueuse/core'
import { NButton, NInput } from 'naive-ui'
import { computed, onMounted, ref, useTemplateRef, watch } from 'vue'
import type { Label } from '../../../src-preload/contract/types/labels.ts'
import { formatLabel, isReservedClassName } from '../../../src-preload/shared/labelText.ts'
import LabelTag from '../frames/LabelTag.vue'
import type { Suggestion } from './suggestions.ts'

/** Type a few letters and press Enter. With `newMeaning`, a name that matches nothing is offered too. */
const props = defineProps<{
  title: string
  suggestions: Suggestion[]
  newMeaning?: string
  inputLabel?: string
  withNote?: boolean
}>()
const emit = defineEmits<{ choose: [label: Label, note: string]; cancel: [] }>()

const typed = ref('')
const note = ref('')
const active = ref(0)
const box = useTemplateRef('box')
const input = useTemplateRef('input')

const candidates = computed(() => {
  const name = typed.value.trim()
  const getLowerCaseLabel = ({ label }: Suggestion) => formatLabel(label).toLowerCase()
  const isSame = (item: Suggestion) => getLowerCaseLabel(item) === name.toLowerCase()
  const same = props.suggestions.filter(isSame)
  const partial = props.suggestions.filter(
    (item) => !isSame(item) && getLowerCaseLabel(item).includes(name.toLowerCase()),
  )
  const fresh: Suggestion[] =
    name && props.newMeaning && same.length === 0 && !isReservedClassName(name)
      ? [{ label: { kind: 'class', name }, meaning: props.newMeaning }]
      : []
  // What was typed comes first, so that a new "FSK" is not taken for the known "CPFSK".
  return [...same, ...fresh, ...partial]
})

function choose(index: number) {
  const chosen = candidates.value.at(index)
  if (chosen) emit('choose', chosen.label, note.value)
}

function moveActive(delta: number) {
  active.value = (active.value + delta + candidates.value.length) % (candidates.value.length || 1)
}

watch(typed, () => (active.value = 0))
watch(active, () => box.value?.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' }), {
  flush: 'post',
})
onMounted(() => input.value?.focus())
onClickOutside(box, () => emit('cancel'))
</script>

<template>
  <div
    ref="box"
    class="prompt stack"
    role="dialog"
    :aria-label="title"
    tabindex="-1"
    @keydown.down.prevent="moveActive(1)"
    @keydown.up.prevent="moveActive(-1)"
    @keydown.enter.prevent="$event.isComposing || choose(active)"
    @keydown.esc.prevent="emit('cancel')"
  >
    <strong class="truncate">{{ title }}</strong>
    <NInput
      ref="input"
      v-model:value="typed"
      :maxlength="200"
      :placeholder="newMeaning ? 'Type a name, or choose below' : 'Choose below'"
      :input-props="{ 'aria-label': inputLabel ?? 'Class name', spellcheck: false }"
    />
    <NInput
      v-if="withNote"
      v-model:value="note"
      :maxlength="2000"
      placeholder="Note (Tab)"
      :input-props="{ 'aria-label': 'Note' }"
    />
    <p v-if="candidates.length === 0 && isReservedClassName(typed)" class="danger small" role="alert">
      A class cannot be named Noise or Unsure.
    </p>
    <div class="suggestions" role="listbox" aria-label="Suggestions" tabindex="0">
      <div
        v-for="({ label, meaning }, index) in candidates"
        :key="`${label.kind} ${label.name}`"
        class="row"
        role="option"
        :aria-selected="index === active"
        @click="choose(index)"
      >
        <span class="row grow"><LabelTag :label="label" /></span>
        <span class="muted small">{{ meaning }}</span>
      </div>
    </div>
    <div class="row muted small">
      <span class="grow"><kbd>↑</kbd> <kbd>↓</kbd> choose · <kbd>Enter</kbd> apply</span>
      <NButton text size="small" tabindex="-1" @click="emit('cancel')"><kbd>Esc</kbd>&nbsp;cancel</NButton>
    </div>
  </div>
</template>

<style scoped>
.prompt {
  position: fixed;
  top: 60px;
  /* Beside the inspector and over the map, which leaves the members in view. */
  right: calc(clamp(340px, 26vw - 28px, 460px) + 2 * var(--gap));
  z-index: 100;
  gap: 8px;
  width: 300px;
  padding: var(--gap);
  border: 1px solid var(--border);
  border-radius: 8px;
  outline: none;
  background: var(--raised);
  box-shadow: 0 10px 40px #0005;
}

.suggestions {
  max-height: 286px;
  overflow: auto;
}

[role='option'] {
  height: 26px;
  padding: 0 8px;
  border-radius: 4px;
  cursor: pointer;
}

[role='option']:hover {
  background: var(--hover);
}

[role='option'][aria-selected='true'] {
  background: var(--selected);
}
</style>
