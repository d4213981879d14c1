<script setup lang="ts">
import { NModal } from 'naive-ui'
import { SCREEN_IDS, SCREEN_NAMES, getScreenShortcutKey } from '../../src-preload/contract/shell.ts'
import ShortcutSheet from '../components/review/ShortcutSheet.vue'

defineEmits<{ close: [] }>()

const section = (name: string, keys: [shown: string, text: string][]) =>
  keys.map(([shown, text]) => ({ section: name, shown: shown.split(' '), text }))

const shortcuts = [
  ...section(
    'Screens',
    SCREEN_IDS.map((screen) => [`Ctrl+${getScreenShortcutKey(screen)}`, SCREEN_NAMES[screen]]),
  ),
  ...section('Everywhere', [
    ['Ctrl+O', 'Open files'],
    ['Ctrl+Shift+O', 'Open a workspace'],
    ['Ctrl+Shift+N', 'New workspace'],
    ['Ctrl+= Ctrl+-', 'Zoom in and out'],
    ['Ctrl+0', 'Actual size'],
    ['F11', 'Full screen'],
    ['F1', 'This sheet'],
    ['Ctrl+Q', 'Quit'],
  ]),
  ...section('Survey, Recordings and Review', [
    ['I', 'Inspect the selected bursts'],
    ['?', "That screen's own keys"],
  ]),
  ...section("Compare's list of frames", [
    ['↑ ↓', 'Pick a frame'],
    ['I', 'Enlarge the inspector'],
    ['W', 'Its plots, or the reasons for its verdicts'],
    ['V', 'Change what the thumbnails show'],
    ['Esc', 'Clear the selection'],
  ]),
]
</script>

<template>
  <NModal
    show
    preset="card"
    size="small"
    title="Keyboard shortcuts"
    style="width: min(760px, 94vw)"
    @update:show="$emit('close')"
  >
    <ShortcutSheet :shortcuts="shortcuts" />
  </NModal>
</template>
