import type { Database } from 'better-sqlite3'
import { rmSync } from 'node:fs'
import { listOtherSessions } from '../database/sessions.ts'
import type { Workspace } from '../types.ts'
import { getStoredFilePath, listStoredHashes } from './layout.ts'

export interface StoredFile {
  hash: string
  bytes: number
}

/** A query for every hash that a foreign key points to. It follows the schema, so a new table needs no change here. */
function buildReferencedHashesQuery(db: Database): string {
  return db
    .prepare<[], { owner: string; field: string }>(
      `SELECT s.name AS owner, k."from" AS field FROM sqlite_schema s, pragma_foreign_key_list(s.name) k
      WHERE s.type = 'table' AND k."table" = 'files'`,
    )
    .all()
    .map(({ owner, field }) => `SELECT ${field} FROM ${owner} WHERE ${field} NOT NULL`)
    .join(' UNION ')
}

export const listReferencedFiles = (db: Database) =>
  db
    .prepare<[], StoredFile>(
      `SELECT hash, bytes FROM files WHERE hash IN (${buildReferencedHashesQuery(db)})`,
    )
    .all()

/**
 * Removes the files that nothing refers to: those of deleted items, and any whose transaction never committed.
 * Another process may be reading one, so it does nothing until this session is the only one.
 */
export function collectGarbageFiles(workspace: Workspace): void {
  const { db, directory } = workspace
  const removeUnused = db.transaction(() => {
    if (listOtherSessions(workspace).length > 0) return
    const used = new Set(db.prepare(buildReferencedHashesQuery(db)).pluck().all())
    for (const hash of listStoredHashes(directory))
      if (!used.has(hash)) rmSync(getStoredFilePath(directory, hash), { force: true })
    db.exec(`DELETE FROM files WHERE hash NOT IN (${buildReferencedHashesQuery(db)})`)
  })
  removeUnused.immediate()
}
