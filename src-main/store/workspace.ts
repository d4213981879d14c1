import Database from 'better-sqlite3'
import { accessSync, constants, existsSync, mkdirSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { InputError } from '../common/errors.ts'
import { describeStorageError } from '../common/storageErrors.ts'
import { checkDatabase, checkWorkspaceDirectory } from './database/integrity.ts'
import { configureJournal } from './database/journalMode.ts'
import { migrateDatabase } from './database/migrations.ts'
import { beginSession } from './database/sessions.ts'
import { collectGarbageFiles } from './files/garbageCollection.ts'
import { CACHE_DIRECTORY, DATABASE_FILE } from './files/layout.ts'
import type { Session, Workspace } from './types.ts'

export const getDefaultWorkspacePath = () => process.env.WAVESIFT_WORKSPACE || join(homedir(), 'Wavesift')

/** Any number of processes may have one workspace open. Files left by a crash are removed. */
export function openWorkspace(path = getDefaultWorkspacePath()): Workspace {
  const directory = resolve(path)
  const file = join(directory, DATABASE_FILE)
  let db: Database.Database | undefined
  let session: Session | undefined
  try {
    mkdirSync(directory, { recursive: true })
    checkWorkspaceDirectory(directory)
    // SQLite would open a read-only file silently, and fail only at the first label.
    for (const checkedPath of [directory, file].filter(existsSync)) accessSync(checkedPath, constants.W_OK)
    db = new Database(file, { timeout: 10_000 })
    checkDatabase(db)
    configureJournal(db, directory)
    db.pragma('foreign_keys = ON')
    migrateDatabase(db)
    session = beginSession({ directory, db })
    const workspace = { directory, db, session }
    collectGarbageFiles(workspace)
    return workspace
  } catch (error) {
    session?.[Symbol.dispose]()
    db?.close()
    const cause = describeStorageError(error) ?? (error as Error).message
    throw new InputError(`The workspace ${directory} cannot be opened. ${cause}`)
  }
}

export function closeWorkspace({ db, session }: Workspace): void {
  db.close()
  session[Symbol.dispose]()
}

/** Takes the write lock first, so that another process on the same workspace waits and does not fail. */
export function runTransaction<Result>({ db }: Workspace, change: () => Result): Result {
  return db.transaction(change).immediate()
}

/** Adds a row, given by column name, and returns its id. Table and column names never come from users. */
export function insertRow(
  { db }: Workspace,
  table: string,
  row: Record<string, string | number | Uint8Array | null>,
): number {
  const columns = Object.keys(row)
  const sql = `INSERT INTO ${table} (${columns.join()}) VALUES (${columns.map(() => '?').join()})`
  return Number(db.prepare(sql).run(Object.values(row)).lastInsertRowid)
}

export const getCacheDirectory = ({ directory }: Workspace) => join(directory, CACHE_DIRECTORY)
