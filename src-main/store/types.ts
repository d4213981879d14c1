import type { Topic } from '../../src-preload/contract/system.ts'
import Database from 'better-sqlite3'

/** One directory: the database, content-addressed files, scratch space and the training cache. */
export interface Workspace {
  directory: string
  db: Database.Database
  session: Session
}

export interface Session extends Disposable {
  id: string
  /** Its scratch space, which goes when the session does. */
  directory: string
}

/** A workspace, and the callback that announces writes to it. */
export interface WriteContext {
  workspace: Workspace
  /** Notifies open views to reload `topic`. */
  changed(topic: Topic): void
}
