import type { BrowserWindow } from 'electron'
import type { Preferences } from '../common/preferences.ts'
import type { Workspace } from '../store/types.ts'
import type { ElectronDesktop } from './desktop.ts'
import type { WindowContext } from './handlers/context.ts'

/** The directory to show, with its open workspace or the reason why opening failed. */
export type WorkspaceOpenResult = { directory: string; notice?: string } & (
  { workspace: Workspace; problem?: undefined } | { workspace?: undefined; problem: string }
)

/** What menus, commands and IPC handlers use of the window and its workspace. */
export interface WindowSession {
  readonly window: BrowserWindow
  readonly desktop: ElectronDesktop
  readonly context: WindowContext
  readonly opening: WorkspaceOpenResult
  updatePreferences(changes: Partial<Preferences>): void
  /** Resolves to false if the user keeps the current workspace. */
  switchWorkspace(open: () => Workspace, notice?: string): Promise<boolean>
}
