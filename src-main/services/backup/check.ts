import { InputError } from '../../common/errors.ts'
import { listReferencedFiles } from '../../store/files/garbageCollection.ts'
import { verifyFile } from '../../store/files/storage.ts'
import type { Workspace } from '../../store/types.ts'

/** Reads every stored file against its hash. Opening the workspace has checked the database's pages. */
export async function checkWorkspace(workspace: Workspace): Promise<{ files: number; problems: string[] }> {
  const { db } = workspace
  const problems = db
    .prepare<[], string>(
      `SELECT DISTINCT format('Rows of %s refer to %s that are gone.', "table", parent) FROM pragma_foreign_key_check`,
    )
    .pluck()
    .all()
  const files = listReferencedFiles(db)
  for (const { hash } of files) {
    await verifyFile(workspace, hash).catch((error) => {
      if (!(error instanceof InputError)) throw error
      problems.push(error.message)
    })
  }
  return { files: files.length, problems }
}
