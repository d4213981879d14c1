// A workspace may be corrupt, newer than this program, or untrusted. These integrity checks precede any write.
import Database from 'better-sqlite3'
import { closeSync, existsSync, openSync, readSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '../../common/errors.ts'
import { CORRUPT_DATABASE_MESSAGE } from '../../common/storageErrors.ts'
import { DATABASE_FILE, assertNoLinks, listStoredHashes, RESTORE_DIRECTORY } from '../files/layout.ts'
import { getSchemaVersion, migrateDatabase, MIGRATIONS, assertSupportedVersion } from './migrations.ts'

const MAGIC = 'SQLite format 3\0'
/** Where SQLite's header keeps `user_version`. */
const FORMAT_OFFSET = 60

/** Reads the format without the recovery and the side files that opening the database for work would bring. */
function readSchemaVersionOnDisk(path: string): number {
  // A log may hold a later header. It also means that the database may be open in this very process, whose locks
  // on it would all be dropped by closing a descriptor of our own.
  if (existsSync(`${path}-wal`)) {
    const db = new Database(path, { readonly: true })
    try {
      return getSchemaVersion(db)
    } finally {
      db.close()
    }
  }
  const header = Buffer.alloc(FORMAT_OFFSET + 4)
  const file = openSync(path, 'r')
  try {
    readSync(file, header)
  } finally {
    closeSync(file)
  }
  if (header.toString('latin1', 0, MAGIC.length) !== MAGIC) throw new InputError(CORRUPT_DATABASE_MESSAGE)
  return header.readInt32BE(FORMAT_OFFSET)
}

export function checkWorkspaceDirectory(directory: string): void {
  assertNoLinks(directory)
  const path = join(directory, DATABASE_FILE)
  if (statSync(path, { throwIfNoEntry: false })?.size)
    return assertSupportedVersion(readSchemaVersionOnDisk(path))
  if (existsSync(join(directory, RESTORE_DIRECTORY)))
    throw new InputError(
      'A restore into it has not finished. If that was interrupted, restore the backup again.',
    )
  // Creating a new database here would garbage-collect those files.
  if (listStoredHashes(directory).length > 0) {
    throw new InputError(
      `Its ${DATABASE_FILE} is missing or empty. Put it back, or restore a backup into a new directory.`,
    )
  }
}

/** SQLite's own statistics may come and go. */
const readSchemaDefinitions = (db: Database.Database) =>
  db
    .prepare<[], [sql: string, what: string]>(
      `SELECT sql, format('%s "%s"', type, name) FROM sqlite_schema WHERE sql NOT GLOB 'CREATE TABLE sqlite_stat[14](*'`,
    )
    .raw()
    .all()

/** The schema must match the migrations exactly, so that no untrusted trigger, view or default runs. */
export function checkDatabase(db: Database.Database): void {
  db.pragma('trusted_schema = OFF')
  const check = db.transaction(() => {
    const format = getSchemaVersion(db)
    assertSupportedVersion(format)
    if (format < 0) throw new InputError(CORRUPT_DATABASE_MESSAGE)
    const reference = new Database(':memory:')
    migrateDatabase(reference, MIGRATIONS.slice(0, format))
    const [expected, actual] = [reference, db].map((one) => new Map(readSchemaDefinitions(one)))
    reference.close()
    const differing = [...actual, ...expected].find(([sql]) => !expected.has(sql) || !actual.has(sql))
    if (differing)
      throw new InputError(`Its database is not as Wavesift made it: the ${differing[1]} differs.`)
    if (db.pragma('quick_check(1)', { simple: true }) !== 'ok') throw new InputError(CORRUPT_DATABASE_MESSAGE)
  })
  check()
}
