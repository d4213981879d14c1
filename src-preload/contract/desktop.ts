import { z } from 'zod'
import { defineCall, type PickedFile } from './define.ts'
import { THEME_CHOICES, ZOOM_FACTORS, type Screen, type ThemeChoice } from './shell.ts'

/** What the menus and the Settings screen both offer. Main asks for any path itself. */
const command = z.enum([
  'openFiles',
  'newWorkspace',
  'openWorkspace',
  'reopenWorkspace',
  'showWorkspace',
  'backUp',
  'restore',
  'showLog',
])
export type DesktopCommand = z.infer<typeof command>

export type DesktopEvent =
  | { type: 'go'; screen: Screen }
  | { type: 'files'; files: PickedFile[] }
  | { type: 'shortcuts' }
  | { type: 'success'; message: string }

export interface DesktopSettings {
  theme: ThemeChoice
  zoom: number
  /** Other than the one that is open, newest first. */
  recentWorkspaces: string[]
  logPath: string
  version: string
}

/** Calls about the window itself. They need no workspace. */
export const desktopCalls = {
  'desktop.settings': defineCall({}).returns<DesktopSettings>(),
  'desktop.setTheme': defineCall({ theme: z.enum(THEME_CHOICES) }).returns(),
  'desktop.setZoom': defineCall({ zoom: z.literal(ZOOM_FACTORS) }).returns(),
  'desktop.perform': defineCall({ command }).returns(),
  /** Rejects any directory that is not in `recentWorkspaces`. */
  'desktop.openRecent': defineCall({ folder: z.string() }).returns(),
}
