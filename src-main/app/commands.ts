import { app, nativeTheme, shell } from 'electron'
import { join } from 'node:path'
import type { desktopCalls, DesktopCommand } from '../../src-preload/contract/desktop.ts'
import type { ThemeChoice } from '../../src-preload/contract/shell.ts'
import { InputError } from '../common/errors.ts'
import { getLogPath } from '../common/log.ts'
import { readPreferences } from '../common/preferences.ts'
import { DATABASE_FILE } from '../store/files/layout.ts'
import type { Handlers } from './handlers/context.ts'
import { listOtherRecentWorkspaces } from './recentWorkspaces.ts'
import { openExistingWorkspace, createEmptyWorkspace } from './workspaces.ts'
import type { WindowSession } from './windowSession.ts'

export async function switchWorkspace(workstation: WindowSession, directory: string): Promise<void> {
  await workstation.switchWorkspace(() => openExistingWorkspace(directory))
}

/** Commands available to both the menus and the renderer. */
export const DESKTOP_COMMANDS: Record<DesktopCommand, (workstation: WindowSession) => Promise<void> | void> =
  {
    async openFiles({ desktop }) {
      desktop.sendFiles(await desktop.pickFiles({ title: 'Open datasets or a recording', multiple: true }))
    },
    async newWorkspace(workstation) {
      const directory = await workstation.desktop.pickDirectory(
        'Make an empty directory for the new workspace',
      )
      if (directory) await workstation.switchWorkspace(() => createEmptyWorkspace(directory))
    },
    async openWorkspace(workstation) {
      const directory = await workstation.desktop.pickDirectory('Open a workspace directory')
      if (directory) await switchWorkspace(workstation, directory)
    },
    reopenWorkspace: (workstation) => switchWorkspace(workstation, workstation.opening.directory),
    showWorkspace: ({ opening }) => shell.showItemInFolder(join(opening.directory, DATABASE_FILE)),
    backUp: async (workstation) => (await import('./backups.ts')).backUpWithDialog(workstation),
    restore: async (workstation) => (await import('./backups.ts')).restoreWithDialog(workstation),
    showLog: () => shell.showItemInFolder(getLogPath()),
  }

export function setTheme(workstation: WindowSession, theme: ThemeChoice): void {
  nativeTheme.themeSource = theme
  workstation.updatePreferences({ theme })
}

export function setZoom(workstation: WindowSession, zoom: number): void {
  workstation.window.webContents.setZoomFactor(zoom)
  workstation.updatePreferences({ zoom })
}

export const createDesktopHandlers = (workstation: WindowSession): Handlers<typeof desktopCalls> => ({
  'desktop.settings': () => {
    const { theme, zoom } = readPreferences()
    const recentWorkspaces = listOtherRecentWorkspaces(workstation.opening.directory)
    return { theme, zoom, recentWorkspaces, logPath: getLogPath(), version: app.getVersion() }
  },
  'desktop.setTheme': (_context, { theme }) => setTheme(workstation, theme),
  'desktop.setZoom': (_context, { zoom }) => setZoom(workstation, zoom),
  'desktop.perform': (_context, { command }) => DESKTOP_COMMANDS[command](workstation),
  'desktop.openRecent': (_context, { folder: directory }) => {
    if (!readPreferences().recentWorkspaces.includes(directory))
      throw new InputError('That is not a recent workspace.')
    return switchWorkspace(workstation, directory)
  },
})
