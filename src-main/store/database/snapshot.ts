// The database snapshot in a backup.
import Database from 'better-sqlite3'
import { InputError } from '../../common/errors.ts'
import { CORRUPT_DATABASE_MESSAGE } from '../../common/storageErrors.ts'
import { listReferencedFiles, type StoredFile } from '../files/garbageCollection.ts'
import type { Workspace } from '../types.ts'
import { checkDatabase } from './integrity.ts'

function withDatabase<Result>(path: string, use: (db: Database.Database) => Result): Result {
  const db = new Database(path, { fileMustExist: true })
  try {
    return use(db)
  } finally {
    db.close()
  }
}

/** Copies the database as of one moment, with no trace of deleted rows. Returns the files that the copy needs. */
export function createSnapshot({ db, directory }: Workspace, path: string): StoredFile[] {
  // A mistyped name makes an empty workspace, which must not overwrite a real backup.
  if (!db.prepare('SELECT 1 FROM datasets UNION SELECT 1 FROM runs UNION SELECT 1 FROM recordings').get()) {
    throw new InputError(`The workspace ${directory} holds nothing to back up.`)
  }
  db.prepare('VACUUM INTO ?').run(path)
  return withDatabase(path, listReferencedFiles)
}

/** Checks a database from a backup, and sees that it starts no work by itself. Returns the files that it needs. */
export function prepareRestoredSnapshot(path: string): StoredFile[] {
  return withDatabase(path, (db) => {
    checkDatabase(db)
    const isEmpty = !db.prepare('SELECT 1 FROM sqlite_schema').get()
    if (isEmpty || db.prepare('PRAGMA foreign_key_check').get())
      throw new InputError(CORRUPT_DATABASE_MESSAGE)
    db.exec("UPDATE trainings SET state = 'stopped', owner = NULL WHERE state = 'queued'")
    return listReferencedFiles(db)
  })
}
