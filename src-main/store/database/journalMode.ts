// WAL keeps its index in shared memory, so SQLite supports it only on a local file system.
import type { Database } from 'better-sqlite3'
import { realpathSync, statfsSync } from 'node:fs'
import { hasErrorCode } from '../../common/storageErrors.ts'

/** Linux's `f_type` values. Any other file system, FUSE included, may be remote. */
const LOCAL_FILE_SYSTEMS = {
  ext4: 0xef53,
  xfs: 0x58465342,
  btrfs: 0x9123683e,
  zfs: 0x2fc12fc1,
  f2fs: 0xf2f52010,
  bcachefs: 0xca451a4e,
  tmpfs: 0x01021994,
  overlay: 0x794c7630,
}

function isLocalDirectory(directory: string): boolean {
  // The native call also resolves a mapped drive to its UNC path.
  if (process.platform === 'win32') return !realpathSync.native(directory).startsWith('\\\\')
  return (
    process.platform === 'linux' && Object.values(LOCAL_FILE_SYSTEMS).includes(statfsSync(directory).type)
  )
}

/** SQLite does not wait for this one lock, and two processes may be making the same workspace. */
function enterWalMode(db: Database): void {
  for (;;) {
    try {
      return void db.pragma('journal_mode = WAL')
    } catch (error) {
      if (!hasErrorCode(error, 'SQLITE_BUSY')) throw error
      db.exec('BEGIN EXCLUSIVE; COMMIT')
    }
  }
}

/** WAL on a local disk, and a rollback journal elsewhere. Either way a commit survives a power cut. */
export function configureJournal(db: Database, directory: string): void {
  const isLocal = isLocalDirectory(directory)
  if (isLocal) enterWalMode(db)
  else db.pragma('journal_mode = DELETE')
  // EXTRA also syncs the deletion of the journal. On macOS only a full sync reaches the disk.
  db.exec(`PRAGMA synchronous = ${isLocal ? 'FULL' : 'EXTRA'}; PRAGMA fullfsync = ON`)
}
