import { createWriteStream, existsSync } from 'node:fs'
import { mkdir, rename, rmdir, statfs } from 'node:fs/promises'
import { basename, dirname, join, resolve } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { crc32 } from 'node:zlib'
import yauzl from 'yauzl'
import { syncDirectory } from '../../common/atomicWrite.ts'
import { InputError } from '../../common/errors.ts'
import { describeStorageError } from '../../common/storageErrors.ts'
import { prefixErrorWithFileName } from '../../formats/finalizeReader.ts'
import { toCorruptionError } from '../../formats/io/decompress.ts'
import { removeDirectory } from '../../formats/io/temporary.ts'
import type { JobQueue } from '../../jobs/queue.ts'
import type { Report } from '../../jobs/types.ts'
import { prepareRestoredSnapshot } from '../../store/database/snapshot.ts'
import {
  DATABASE_FILE,
  listDirectoryEntries,
  FILES_DIRECTORY,
  getRelativeFilePath,
  RESTORE_DIRECTORY,
} from '../../store/files/layout.ts'
import { listRecordings } from '../../store/library/recordings.ts'
import { closeWorkspace, openWorkspace } from '../../store/workspace.ts'
import { createVerifyingCopier } from './archive.ts'

/** Restores `archive` into a new or empty directory. A failure leaves no files behind. */
export async function restoreWorkspace(jobs: JobQueue, archive: string, targetDirectory: string) {
  const directory = resolve(targetDirectory)
  const names = listDirectoryEntries(directory).map(({ name }) => name)
  // A killed restore leaves these. The database is moved last.
  const leftovers = names.includes(RESTORE_DIRECTORY) ? [RESTORE_DIRECTORY, FILES_DIRECTORY] : []
  if (names.some((name) => !leftovers.includes(name))) {
    throw new InputError(
      `${directory} is not empty. A backup is restored into a new directory, so that nothing is replaced.`,
    )
  }
  const restoreFiles = async (report: Report, signal: AbortSignal) => {
    const staging = join(directory, RESTORE_DIRECTORY)
    const isNew = !existsSync(directory)
    try {
      for (const name of leftovers.toReversed()) await removeDirectory(join(directory, name))
      await mkdir(join(staging, FILES_DIRECTORY), { recursive: true })
      await extractArchive(archive, staging, report, signal).catch((error) => {
        throw describeStorageError(error)
          ? error
          : prefixErrorWithFileName(basename(archive), toCorruptionError(error, 'The backup'))
      })
      for (const name of [FILES_DIRECTORY, DATABASE_FILE]) {
        await rename(join(staging, name), join(directory, name))
        syncDirectory(directory)
      }
    } finally {
      await removeDirectory(staging).catch(() => undefined)
      if (isNew) await rmdir(directory).catch(() => undefined)
    }
  }
  await jobs.trackTask(restoreFiles, { title: `Restoring ${basename(archive)}` })
  const workspace = openWorkspace(directory)
  try {
    const missing = listRecordings(workspace).filter(({ path }) => !existsSync(path))
    return { folder: directory, missingRecordings: missing.map(({ name }) => name) }
  } finally {
    closeWorkspace(workspace)
  }
}

/** Extracts only the database and the files that it references, as regular files under names derived from their hashes. */
async function extractArchive(
  archive: string,
  staging: string,
  report: Report,
  signal: AbortSignal,
): Promise<void> {
  const zip = await yauzl.openPromise(archive, { autoClose: false })
  try {
    const entries = new Map<string, yauzl.Entry>()
    for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry)
    const bytes = [...entries.values()].reduce((sum, entry) => sum + entry.uncompressedSize, 0)
    await checkFreeSpace(staging, bytes)
    const copy = createVerifyingCopier('Unpacking', bytes, report)

    const extractEntry = async (name: string, hash?: string) => {
      const entry = entries.get(name)
      if (!entry) throw new InputError(`It is not a complete Wavesift backup: it has no ${name}.`)
      const path = join(staging, name)
      await mkdir(dirname(path), { recursive: true })
      let sum = 0
      const source = await zip.openReadStreamPromise(entry)
      const streamWithCrc = async function* () {
        for await (const chunk of source) {
          sum = crc32(chunk, sum)
          yield chunk
        }
      }
      const chunks = copy(streamWithCrc(), (actualHash) => {
        if (sum !== entry.crc32 || actualHash !== (hash ?? actualHash))
          throw new InputError(`Its ${name} is damaged.`)
      })
      await pipeline(chunks, createWriteStream(path, { flags: 'wx', flush: true }), { signal })
      syncDirectory(dirname(path))
    }

    await extractEntry(DATABASE_FILE)
    for (const { hash } of prepareRestoredSnapshot(join(staging, DATABASE_FILE)))
      await extractEntry(getRelativeFilePath(hash), hash)
    syncDirectory(join(staging, FILES_DIRECTORY))
  } finally {
    zip.close()
  }
}

/** yauzl enforces each entry's declared size. */
async function checkFreeSpace(directory: string, bytes: number): Promise<void> {
  const { bavail, bsize } = await statfs(directory)
  if (bytes <= bavail * bsize) return
  const [needed, free] = [bytes, bavail * bsize].map((count) =>
    Math.ceil(count / 1e6).toLocaleString('en-US'),
  )
  throw new InputError(`It needs ${needed} MB, and the disk has only ${free} MB free.`)
}
