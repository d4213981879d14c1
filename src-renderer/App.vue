<script setup lang="ts">
import { darkTheme, NConfigProvider, NDialogProvider } from 'naive-ui'
import { computed, defineAsyncComponent as lazy, ref } from 'vue'
import { subscribeToEvents } from './api.ts'
import FileDropHandler from './components/library/FileDropHandler.vue'
import JobBar from './shell/JobBar.vue'
import NavigationRail from './shell/NavigationRail.vue'
import NoticeStack from './shell/NoticeStack.vue'
import { SCREENS } from './shell/screens.ts'
import { useInspector } from './stores/inspector.ts'
import { useNavigation } from './stores/navigation.ts'
import { useTheme } from './stores/theme.ts'
import { useWorkspace } from './stores/workspace.ts'
import { createControlTheme } from './theme/controls.ts'

const SignalInspector = lazy(() => import('./components/inspector/SignalInspector.vue'))
const ShortcutHelp = lazy(() => import('./shell/ShortcutHelp.vue'))
const WorkspaceErrorPage = lazy(() => import('./shell/WorkspaceErrorPage.vue'))

const inspector = useInspector()
const navigation = useNavigation()
const theme = useTheme()
const workspace = useWorkspace()
const overrides = computed(() => createControlTheme(theme.mode))
const isHelpOpen = ref(false)
subscribeToEvents(({ type }) => type === 'shortcuts' && (isHelpOpen.value = true))
</script>

<template>
  <NConfigProvider abstract :theme="theme.mode === 'dark' ? darkTheme : null" :theme-overrides="overrides">
    <NDialogProvider>
      <div class="shell">
        <NavigationRail class="rail" />
        <main :inert="inspector.isOpen">
          <WorkspaceErrorPage v-if="workspace.problem" :problem="workspace.problem" />
          <component
            :is="SCREENS[navigation.screen].view"
            v-else-if="workspace.loaded"
            v-bind="navigation.parameters[navigation.screen]"
          />
        </main>
        <SignalInspector v-if="inspector.isOpen" :bursts="inspector.bursts" class="inspector" />
        <FileDropHandler v-if="!workspace.problem" />
        <JobBar />
        <NoticeStack />
        <ShortcutHelp v-if="isHelpOpen" @close="isHelpOpen = false" />
      </div>
    </NDialogProvider>
  </NConfigProvider>
</template>

<style scoped>
.shell {
  display: grid;
  grid-template: minmax(0, 1fr) 34px / 82px minmax(0, 1fr);
  height: 100%;
  /* At a high zoom the window scrolls, and nothing is cut off. */
  min-width: 1080px;
  min-height: 570px;
}

main,
.inspector {
  grid-area: 1 / 2;
}

main {
  isolation: isolate;
}

.inspector {
  z-index: 1;
}

.rail {
  grid-area: 1 / 1 / span 2;
}
</style>
