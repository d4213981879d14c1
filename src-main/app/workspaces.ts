import type { WorkspaceOpenResult } from './windowSession.ts'
import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { InputError } from '../common/errors.ts'
import { readPreferences } from '../common/preferences.ts'
import { DATABASE_FILE, listDirectoryEntries } from '../store/files/layout.ts'
import type { Workspace } from '../store/types.ts'
import { getDefaultWorkspacePath, openWorkspace } from '../store/workspace.ts'
import { logFailure } from './errorHandling.ts'

/** Never creates a workspace: an empty one at the path of an unmounted drive would look like data loss. */
export function openExistingWorkspace(directory: string): Workspace {
  if (existsSync(join(directory, DATABASE_FILE))) return openWorkspace(directory)
  throw new InputError(
    existsSync(directory)
      ? `${directory} is not a workspace: it holds no ${DATABASE_FILE}.`
      : `The workspace ${directory} is not there. It may have been moved, or its drive may be unplugged.`,
  )
}

export function createEmptyWorkspace(directory: string): Workspace {
  if (listDirectoryEntries(directory).length > 0)
    throw new InputError(`${directory} is not empty. Choose a new or empty directory for a new workspace.`)
  return openWorkspace(directory)
}

/** Opens `requestedDirectory`, or else the workspace last chosen in the window, or else the default. */
export function openInitialWorkspace(requestedDirectory?: string): WorkspaceOpenResult {
  const chosen = requestedDirectory ? null : readPreferences().chosenWorkspace
  const directory = resolve(requestedDirectory ?? chosen ?? getDefaultWorkspacePath())
  try {
    return { directory, workspace: chosen ? openExistingWorkspace(directory) : openWorkspace(directory) }
  } catch (error) {
    return { directory, problem: logFailure(error).message }
  }
}
