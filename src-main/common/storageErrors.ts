const DISK_FULL_MESSAGE = 'The disk is full. Free some space and try again.'
const READ_ONLY_MESSAGE = 'The directory or file is read-only, or belongs to another user.'
const IO_ERROR_MESSAGE = 'The disk could not be read or written. It may be full, or no longer connected.'
export const CORRUPT_DATABASE_MESSAGE = 'The database is damaged. Restore a backup into a new directory.'

/** Keyed by errno or SQLite result code. SQLite's extended codes have the primary code as their prefix. */
const STORAGE_MESSAGES = Object.entries({
  ENOSPC: DISK_FULL_MESSAGE,
  EDQUOT: DISK_FULL_MESSAGE,
  SQLITE_FULL: DISK_FULL_MESSAGE,
  EFBIG: 'The disk is full, or the file exceeds the file system’s size limit.',
  EROFS: READ_ONLY_MESSAGE,
  SQLITE_READONLY: READ_ONLY_MESSAGE,
  EACCES: `Permission is denied. ${READ_ONLY_MESSAGE}`,
  EIO: IO_ERROR_MESSAGE,
  SQLITE_IOERR: IO_ERROR_MESSAGE,
  SQLITE_CANTOPEN: IO_ERROR_MESSAGE,
  SQLITE_CORRUPT: CORRUPT_DATABASE_MESSAGE,
  SQLITE_NOTADB: CORRUPT_DATABASE_MESSAGE,
  SQLITE_BUSY: 'Another program has kept the workspace locked. Try again when it has finished.',
  SQLITE_CONSTRAINT_FOREIGNKEY: 'A dataset, run or recording that this work depends on has been deleted.',
})

export const hasErrorCode = (error: unknown, code: string) =>
  error instanceof Error && 'code' in error && String(error.code).startsWith(code)

/** The user-facing message for a storage error. Undefined for any other error. */
export const describeStorageError = (error: unknown) =>
  STORAGE_MESSAGES.find(([code]) => hasErrorCode(error, code))?.[1]
