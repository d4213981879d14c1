<script setup lang="ts">
import { AudioWaveform, Moon, Sun } from '@lucide/vue'
import { onKeyStroke } from '@vueuse/core'
import { computed } from 'vue'
import { SCREEN_IDS, SCREEN_NAMES, getScreenShortcutKey } from '../../src-preload/contract/shell.ts'
import { useNavigation } from '../stores/navigation.ts'
import { useTheme } from '../stores/theme.ts'
import { SCREENS } from './screens.ts'

const navigation = useNavigation()
const theme = useTheme()
const otherTheme = computed(() => (theme.mode === 'dark' ? 'Light theme' : 'Dark theme'))

for (const screen of SCREEN_IDS)
  onKeyStroke(getScreenShortcutKey(screen), (event) => {
    if (!event.ctrlKey && !event.metaKey) return
    event.preventDefault()
    navigation.navigateTo(screen)
  })
</script>

<template>
  <nav aria-label="Screens">
    <AudioWaveform class="mark" :size="24" aria-hidden="true" />
    <button
      v-for="screen in SCREEN_IDS"
      :key="screen"
      :class="{ apart: screen === 'settings' }"
      :aria-current="screen === navigation.screen ? 'page' : undefined"
      :title="`Ctrl+${getScreenShortcutKey(screen)}`"
      @click="navigation.navigateTo(screen)"
    >
      <component :is="SCREENS[screen].icon" :size="19" :stroke-width="1.75" />
      {{ SCREEN_NAMES[screen] }}
    </button>
    <button :aria-label="otherTheme" :title="otherTheme" @click="theme.toggle">
      <component :is="theme.mode === 'dark' ? Sun : Moon" :size="17" :stroke-width="1.75" />
    </button>
  </nav>
</template>

<style scoped>
nav {
  display: flex;
  flex-direction: column;
  gap: 2px;
  padding: 0 4px 4px;
  border-right: 1px solid var(--border);
  background: var(--surface);
}

.mark {
  align-self: center;
  margin: 12px 0 14px;
  color: var(--accent);
}

button {
  display: grid;
  justify-items: center;
  gap: 3px;
  padding: 8px 0 6px;
  border: 0;
  border-radius: 6px;
  background: none;
  color: var(--muted);
  font: 500 11px var(--font);
  cursor: pointer;
}

.apart {
  margin-top: auto;
}

button:hover {
  background: var(--hover);
  color: var(--text);
}

button[aria-current] {
  background: var(--selected);
  color: var(--accent);
}

@media (height < 700px) {
  .mark {
    margin-block: 10px 6px;
  }

  button {
    gap: 1px;
    padding-block: 5px 3px;
  }
}
</style>
