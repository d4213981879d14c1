import { app, Menu, type MenuItemConstructorOptions as Item } from 'electron'
import type { DesktopCommand } from '../../src-preload/contract/desktop.ts'
import {
  SCREEN_IDS,
  SCREEN_NAMES,
  getScreenShortcutKey,
  THEME_CHOICES,
  THEME_NAMES,
  ZOOM_FACTORS,
} from '../../src-preload/contract/shell.ts'
import { readPreferences } from '../common/preferences.ts'
import { DESKTOP_COMMANDS, setTheme, setZoom, switchWorkspace } from './commands.ts'
import { logFailure } from './errorHandling.ts'
import { listOtherRecentWorkspaces } from './recentWorkspaces.ts'
import type { WindowSession } from './windowSession.ts'

const SEPARATOR: Item = { type: 'separator' }

/** Escapes "&", which would otherwise mark the next letter as the item's mnemonic. */
const escapeMenuLabel = (text: string) => text.replaceAll('&', '&&')

export function installMenu(workstation: WindowSession): void {
  const { desktop, window, opening } = workstation
  const { theme, zoom } = readPreferences()
  const recent = listOtherRecentWorkspaces(opening.directory)
  const hasWorkspace = { enabled: opening.workspace !== undefined }

  async function runAction(action: () => unknown) {
    try {
      await action()
    } catch (error) {
      const { kind, message } = logFailure(error)
      if (kind !== 'cancelled') desktop.showFailure(message)
    }
  }
  const createItem = (label: string, action: () => unknown, extraOptions?: Item): Item => ({
    label,
    click: () => desktop.trackPendingTask(runAction(action)),
    ...extraOptions,
  })
  const createCommandItem = (label: string, name: DesktopCommand, extraOptions?: Item) =>
    createItem(label, () => DESKTOP_COMMANDS[name](workstation), extraOptions)
  const createZoomItem = (label: string, key: string, targetZoom = zoom) =>
    createItem(label, () => setZoom(workstation, targetZoom), { accelerator: `CmdOrCtrl+${key}` })
  const larger = ZOOM_FACTORS.find((step) => step > zoom)
  const smaller = ZOOM_FACTORS.findLast((step) => step < zoom)

  const file = [
    createCommandItem('Open Files…', 'openFiles', { accelerator: 'CmdOrCtrl+O', ...hasWorkspace }),
    SEPARATOR,
    createCommandItem('New Workspace…', 'newWorkspace', { accelerator: 'CmdOrCtrl+Shift+N' }),
    createCommandItem('Open Workspace…', 'openWorkspace', { accelerator: 'CmdOrCtrl+Shift+O' }),
    {
      label: 'Recent Workspaces',
      enabled: recent.length > 0,
      submenu: [
        ...recent.map((directory) =>
          createItem(escapeMenuLabel(directory), () => switchWorkspace(workstation, directory)),
        ),
        SEPARATOR,
        createItem('Clear the List', () => workstation.updatePreferences({ recentWorkspaces: [] })),
      ],
    },
    createCommandItem('Show the Workspace Directory', 'showWorkspace', hasWorkspace),
    SEPARATOR,
    createCommandItem('Back Up the Workspace…', 'backUp', hasWorkspace),
    createCommandItem('Restore a Backup…', 'restore'),
    SEPARATOR,
    // Unlike the role, closing the window asks about running jobs.
    createItem('Quit', () => window.close(), { accelerator: 'CmdOrCtrl+Q' }),
  ]
  const view: Item[] = [
    ...SCREEN_IDS.map((screen) =>
      createItem(SCREEN_NAMES[screen], () => desktop.send({ type: 'go', screen }), {
        accelerator: `CmdOrCtrl+${getScreenShortcutKey(screen)}`,
      }),
    ),
    SEPARATOR,
    {
      label: 'Theme',
      submenu: THEME_CHOICES.map((choice) =>
        createItem(THEME_NAMES[choice], () => setTheme(workstation, choice), {
          type: 'radio',
          checked: choice === theme,
        }),
      ),
    },
    createZoomItem('Zoom In', '=', larger),
    { ...createZoomItem('Zoom In', 'Plus', larger), visible: false },
    createZoomItem('Zoom Out', '-', smaller),
    createZoomItem('Actual Size', '0', 1),
    { role: 'togglefullscreen' },
    SEPARATOR,
    createItem('Reload the Window', () => desktop.loadPage()),
  ]
  const help: Item[] = [
    createItem('Keyboard Shortcuts', () => desktop.send({ type: 'shortcuts' }), { accelerator: 'F1' }),
    createCommandItem('Show the Log', 'showLog'),
    SEPARATOR,
    createItem('About Wavesift', () => app.showAboutPanel()),
  ]
  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(process.platform === 'darwin' ? [{ role: 'appMenu' } as const] : []),
      { label: '&File', submenu: file },
      { label: '&Edit', role: 'editMenu' },
      { label: '&View', submenu: view },
      { label: '&Help', role: 'help', submenu: help },
    ]),
  )
}
