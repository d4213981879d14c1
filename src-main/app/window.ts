import { BrowserWindow, Menu, nativeTheme, screen, type Rectangle } from 'electron'
import { join } from 'node:path'
import { THEMES } from '../../src-preload/shared/colours.ts'
import { readPreferences } from '../common/preferences.ts'
import { trySavePreferences } from './recentWorkspaces.ts'
import { SANDBOX_WEB_PREFERENCES } from './security.ts'

const DEFAULT_SIZE = { width: 1440, height: 900 }

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max)

/** Keeps the window within a display, even if its saved display was removed or resized. */
function fitBoundsToDisplay(saved: Rectangle | null): Rectangle {
  const { workArea: area } = saved ? screen.getDisplayMatching(saved) : screen.getPrimaryDisplay()
  const width = Math.min((saved ?? DEFAULT_SIZE).width, area.width)
  const height = Math.min((saved ?? DEFAULT_SIZE).height, area.height)
  const fitCoordinate = (coordinate: number | undefined, start: number, freeSpace: number) =>
    coordinate === undefined ? start + Math.round(freeSpace / 2) : clamp(coordinate, start, start + freeSpace)
  return {
    x: fitCoordinate(saved?.x, area.x, area.width - width),
    y: fitCoordinate(saved?.y, area.y, area.height - height),
    width,
    height,
  }
}

/** Opens an empty window with the saved bounds. `buildDirectory` holds the build output. */
export function openWindow(buildDirectory: string, title: string): BrowserWindow {
  const { window: saved, theme, zoom } = readPreferences()
  nativeTheme.themeSource = theme
  const window = new BrowserWindow({
    ...fitBoundsToDisplay(saved),
    title,
    icon: join(buildDirectory, '..', 'resources', 'icon.png'),
    minWidth: 1100,
    minHeight: 620,
    backgroundColor: THEMES[nativeTheme.shouldUseDarkColors ? 'dark' : 'light'].background,
    webPreferences: {
      ...SANDBOX_WEB_PREFERENCES,
      preload: join(buildDirectory, 'preload', 'bridge.cjs'),
      zoomFactor: zoom,
    },
  })
  if (saved?.maximized) window.maximize()
  window.on('page-title-updated', (event) => event.preventDefault())
  window.on('close', () =>
    trySavePreferences({ window: { ...window.getNormalBounds(), maximized: window.isMaximized() } }),
  )
  // Chromium persists its own zoom factor, which would override the preference.
  window.webContents.on('did-navigate', () => window.webContents.setZoomFactor(readPreferences().zoom))
  window.webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable ? (['cut', 'copy', 'paste', 'selectAll'] as const) : (['copy'] as const)
    if (isEditable || selectionText) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window })
  })
  return window
}
