import { defineStore } from 'pinia'
import type { DesktopCommand } from '../../src-preload/contract/desktop.ts'
import { callMain } from '../api.ts'
import { useQuery } from '../composables/useQuery.ts'

/** The window's own settings and commands, which the native menus share. */
export const useDesktop = defineStore('desktop', () => ({
  settings: useQuery(() => callMain('desktop.settings', {}), ['settings']).data,
  perform: (command: DesktopCommand) => callMain('desktop.perform', { command }),
}))
