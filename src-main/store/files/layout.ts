// The layout of a workspace directory.
import { readdirSync, type Dirent } from 'node:fs'
import { join, relative } from 'node:path'
import { InputError } from '../../common/errors.ts'
import { CORRUPT_DATABASE_MESSAGE, hasErrorCode } from '../../common/storageErrors.ts'

export const DATABASE_FILE = 'workspace.db'
export const FILES_DIRECTORY = 'files'
export const CACHE_DIRECTORY = 'cache'
export const SCRATCH_DIRECTORY = 'scratch'
/** Holds a backup's files until all of them have been verified. */
export const RESTORE_DIRECTORY = '.restoring'

const isHash = (text: string) => /^[0-9a-f]{64}$/.test(text)

/** A stored file's path within the workspace, and within its backup. */
export function getRelativeFilePath(hash: string): string {
  if (!isHash(hash)) throw new InputError(CORRUPT_DATABASE_MESSAGE)
  return `${FILES_DIRECTORY}/${hash.slice(0, 2)}/${hash}`
}

export const getStoredFilePath = (directory: string, hash: string) =>
  join(directory, getRelativeFilePath(hash))

/** Empty for a missing directory, since another process may remove one at any time. */
export function listDirectoryEntries(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true })
  } catch (error) {
    if (hasErrorCode(error, 'ENOENT') || hasErrorCode(error, 'ENOTDIR')) return []
    throw error
  }
}

const getEntryPath = ({ parentPath, name }: Dirent) => join(parentPath, name)

/** Yields the entry and its descendants to `depth`, without following links. */
function* walkEntries(entry: Dirent, depth: number): Generator<Dirent> {
  yield entry
  if (depth === 0 || !entry.isDirectory()) return
  for (const inner of listDirectoryEntries(getEntryPath(entry))) yield* walkEntries(inner, depth - 1)
}

/** The hashes of the files on disk, whatever the database says. */
export const listStoredHashes = (directory: string) =>
  listDirectoryEntries(join(directory, FILES_DIRECTORY))
    .flatMap((entry) => [...walkEntries(entry, 1)])
    .filter((entry) => isHash(entry.name) && getEntryPath(entry) === getStoredFilePath(directory, entry.name))
    .map(({ name }) => name)

/** Wavesift reads, writes and deletes in its own directories, so a link there would redirect all three. */
export function assertNoLinks(directory: string): void {
  const isWorkspaceEntry = ({ name }: Dirent) =>
    [FILES_DIRECTORY, CACHE_DIRECTORY, SCRATCH_DIRECTORY].includes(name) || name.startsWith(DATABASE_FILE)
  for (const top of listDirectoryEntries(directory).filter(isWorkspaceEntry)) {
    // Of scratch space only the sessions' locks are opened. Below them, Chromium keeps links while it prints.
    for (const entry of walkEntries(top, top.name === SCRATCH_DIRECTORY ? 2 : Infinity)) {
      if (entry.isFile() || entry.isDirectory()) continue
      throw new InputError(
        `${relative(directory, getEntryPath(entry))} is a link or a device, and a workspace holds only its own files. ` +
          'To keep a workspace on another disk, move its whole directory.',
      )
    }
  }
}
