import type { Database, Statement } from 'better-sqlite3'
import type { Workspace } from '../types.ts'

/**
 * The same workspace, on which each SQL text is prepared once. For loops over thousands of recordings: a discarded
 * statement holds native memory until it is collected. Every use of one text must choose the same row mode.
 */
export function withStatementCache(workspace: Workspace): Workspace {
  const statements = new Map<string, Statement>()
  const prepare = (sql: string) => statements.getOrInsertComputed(sql, () => workspace.db.prepare(sql))
  return { ...workspace, db: Object.create(workspace.db, { prepare: { value: prepare } }) as Database }
}
