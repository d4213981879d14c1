import { InputError } from '../../common/errors.ts'
import type { Workspace } from '../types.ts'
import { runTransaction } from '../workspace.ts'

type Table = 'datasets' | 'recordings'

export function assertNameAvailable({ db }: Workspace, table: Table, name: string, ownId = 0): void {
  if (name.trim() === '') throw new InputError('The name is empty.')
  if (db.prepare(`SELECT 1 FROM ${table} WHERE name = ? AND id <> ?`).get(name, ownId)) {
    throw new InputError(
      `The workspace already has a ${table.slice(0, -1)} named "${name}". Choose another name.`,
    )
  }
}

export function renameLibraryItem(workspace: Workspace, table: Table, id: number, name: string): void {
  runTransaction(workspace, () => {
    assertNameAvailable(workspace, table, name, id)
    workspace.db.prepare(`UPDATE ${table} SET name = ? WHERE id = ?`).run(name, id)
  })
}
