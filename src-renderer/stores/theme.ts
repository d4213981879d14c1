import { usePreferredDark } from '@vueuse/core'
import { defineStore } from 'pinia'
import { computed, watchEffect } from 'vue'
import { createChartTheme } from '../../src-preload/shared/charts/theme.ts'
import { THEMES } from '../../src-preload/shared/colours.ts'
import { callMain } from '../api.ts'
import { useQuery } from '../composables/useQuery.ts'
import { useDesktop } from './desktop.ts'

export const useTheme = defineStore('theme', () => {
  const systemIsDark = usePreferredDark()
  const desktop = useDesktop()
  const chosen = computed(() => desktop.settings?.theme ?? 'system')
  const mode = computed(() =>
    chosen.value === 'system' ? (systemIsDark.value ? 'dark' : 'light') : chosen.value,
  )
  const classOrder = useQuery(() => callMain('system.classOrder', {}), ['datasets', 'runs', 'labels'], {
    quiet: true,
  })
  // Joined, so that charts are not drawn again while the order stays the same.
  const order = computed(() => JSON.stringify(classOrder.data.value ?? []))

  watchEffect(() => {
    const { style } = document.documentElement
    style.colorScheme = mode.value
    for (const [name, colour] of Object.entries(THEMES[mode.value])) style.setProperty(`--${name}`, colour)
  })

  return {
    mode,
    chart: computed(() => createChartTheme(mode.value, JSON.parse(order.value))),
    toggle: () => callMain('desktop.setTheme', { theme: mode.value === 'dark' ? 'light' : 'dark' }),
  }
})
