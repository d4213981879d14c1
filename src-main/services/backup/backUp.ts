import { createReadStream, createWriteStream, existsSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import yazl from 'yazl'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import { InputError } from '../../common/errors.ts'
import { assertReplaceable } from '../../formats/export/outputPath.ts'
import { withTemporaryDirectory } from '../../formats/io/temporary.ts'
import type { Report } from '../../jobs/types.ts'
import type { Context } from '../../queries/context.ts'
import { beginSession } from '../../store/database/sessions.ts'
import { createSnapshot } from '../../store/database/snapshot.ts'
import { createStoredFileError } from '../../store/files/fileErrors.ts'
import type { StoredFile } from '../../store/files/garbageCollection.ts'
import { DATABASE_FILE, getRelativeFilePath, getStoredFilePath } from '../../store/files/layout.ts'
import type { Workspace } from '../../store/types.ts'
import { createVerifyingCopier } from './archive.ts'

/** Writes a consistent snapshot of a workspace in use. An existing backup is replaced atomically. */
export async function backUpWorkspace(
  { workspace, jobs }: Pick<Context, 'workspace' | 'jobs'>,
  outputPath: string,
) {
  const path = resolve(outputPath)
  if (existsSync(dirname(path)) && isWithin(realpathSync(workspace.directory), realpathSync(dirname(path)))) {
    throw new InputError(
      `A backup inside its own workspace would be lost with it. Choose a path outside it; got ${path}.`,
    )
  }
  assertReplaceable(path)
  // While there is a second session, the files of items that are deleted meanwhile stay on disk.
  const retentionSession = beginSession(workspace)
  const writeBackup = (report: Report, signal: AbortSignal) =>
    // The workspace's own disk may be full.
    withTemporaryDirectory(async (temporary) => {
      const snapshot = join(temporary, DATABASE_FILE)
      const files = createSnapshot(workspace, snapshot)
      await writeFileAtomic(path, (partial) => {
        const output = createWriteStream(partial, { flush: true })
        return pipeline(createArchiveStream(workspace, snapshot, files, report), output, { signal })
      })
      return { files: files.length, bytes: statSync(path).size }
    })
  return jobs
    .trackTask(writeBackup, { title: `Backing up to ${basename(path)}` })
    .finally(() => retentionSession[Symbol.dispose]())
}

const isWithin = (outer: string, inner: string) => join(inner, '/').startsWith(join(outer, '/'))

function createArchiveStream(
  workspace: Workspace,
  snapshot: string,
  files: StoredFile[],
  report: Report,
): Readable {
  const missing = files.find(({ hash }) => !existsSync(getStoredFilePath(workspace.directory, hash)))
  if (missing) throw createStoredFileError(workspace, missing.hash, 'missing')
  const zip = new yazl.ZipFile()
  const archive = zip.outputStream as Readable
  const fail = (error: Error) => archive.destroy(error)
  const copy = createVerifyingCopier(
    'Copying',
    files.reduce((sum, { bytes }) => sum + bytes, 0),
    report,
  )
  let current: Readable | undefined
  zip.on('error', fail)
  archive.on('close', () => current?.destroy())
  zip.addFile(snapshot, DATABASE_FILE)
  for (const { hash, bytes } of files) {
    // Samples and weights are all but incompressible.
    zip.addReadStreamLazy(getRelativeFilePath(hash), { compress: false, size: bytes }, (callback) => {
      const source = createReadStream(getStoredFilePath(workspace.directory, hash), {
        highWaterMark: 1 << 20,
      })
      const chunks = copy(source, (actualHash) => {
        if (actualHash !== hash) throw createStoredFileError(workspace, hash, 'damaged')
      })
      current = Readable.from(chunks, { objectMode: false }).on('error', fail)
      callback(null, current)
    })
  }
  zip.end()
  return archive
}
