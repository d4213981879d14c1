// Tracks the processes that have the workspace open. Each holds a file lock, which the OS releases on any exit.
// A process id could not tell this: it is used again after a restart, and means nothing in a copied workspace.
import Database from 'better-sqlite3'
import { randomUUID } from 'node:crypto'
import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { hasErrorCode } from '../../common/storageErrors.ts'
import { listDirectoryEntries, SCRATCH_DIRECTORY } from '../files/layout.ts'
import type { Session, Workspace } from '../types.ts'

const PREFIX = 'session-'
const LOCK = 'lock'

/** An engine that is just ending may still be writing there. The next opening removes what is left. */
function removeSessionDirectory(directory: string): void {
  try {
    rmSync(directory, { recursive: true, force: true })
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error
  }
}

/** Also removes the directories of ended sessions. The write lock protects a session that is still starting. */
export function beginSession({ directory: root, db }: Omit<Workspace, 'session'>): Session {
  const id = PREFIX + randomUUID()
  const directory = join(root, SCRATCH_DIRECTORY, id)
  const begin = db.transaction(() => {
    for (const other of listSessionIds(root))
      if (!isLockHeld(root, other)) removeSessionDirectory(join(root, SCRATCH_DIRECTORY, other))
    mkdirSync(directory, { recursive: true })
    // An empty database serves as the lock, since SQLite knows how to take one on every system.
    return new Database(join(directory, LOCK)).exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE')
  })
  const lock = begin.immediate()
  return {
    id,
    directory,
    [Symbol.dispose]() {
      lock.close()
      removeSessionDirectory(directory)
    },
  }
}

const listSessionIds = (root: string) =>
  listDirectoryEntries(join(root, SCRATCH_DIRECTORY))
    .map(({ name }) => name)
    .filter((name) => name.startsWith(PREFIX))

function isLockHeld(root: string, id: string): boolean {
  let probe: Database.Database | undefined
  try {
    probe = new Database(join(root, SCRATCH_DIRECTORY, id, LOCK), { readonly: true, timeout: 0 })
    probe.pragma('user_version')
    return false
  } catch (error) {
    return hasErrorCode(error, 'SQLITE_BUSY')
  } finally {
    probe?.close()
  }
}

export const listOtherSessions = ({ directory, session }: Workspace) =>
  listSessionIds(directory).filter((id) => id !== session.id && isLockHeld(directory, id))

export const listLiveSessions = (workspace: Workspace) => [
  workspace.session.id,
  ...listOtherSessions(workspace),
]
