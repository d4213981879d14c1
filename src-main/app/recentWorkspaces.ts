import { writeLog } from '../common/log.ts'
import { updatePreferences, readPreferences, type Preferences } from '../common/preferences.ts'

const MAX_RECENT_WORKSPACES = 10

/** For automatically saved state. A write error, as in a read-only home directory, is only logged. */
export function trySavePreferences(changes: Partial<Preferences>): void {
  try {
    updatePreferences(changes)
  } catch (error) {
    writeLog('warn', 'The settings cannot be saved:', error)
  }
}

export const listOtherRecentWorkspaces = (directory: string) =>
  readPreferences().recentWorkspaces.filter((other) => other !== directory)

export function addRecentWorkspace(directory: string): void {
  trySavePreferences({
    recentWorkspaces: [directory, ...listOtherRecentWorkspaces(directory)].slice(0, MAX_RECENT_WORKSPACES),
  })
}
