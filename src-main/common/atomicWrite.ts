import { randomUUID } from 'node:crypto'
import { closeSync, fsyncSync, openSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { chmod, readdir, rename, rm, stat } from 'node:fs/promises'
import { hostname } from 'node:os'
import { dirname, join } from 'node:path'
import { InputError } from './errors.ts'
import { isProcessAlive } from './processes.ts'
import { hasErrorCode, describeStorageError } from './storageErrors.ts'

/** Followed by the writer's PID. Includes the host name, because other machines may share the directory. */
const TEMP_PREFIX = `.wavesift-partial-${hostname()}~`

const createTempPath = (directory: string) => join(directory, `${TEMP_PREFIX}${process.pid}-${randomUUID()}`)

/** `write` must write and flush a temporary file, which is then renamed to `path`. */
export async function writeFileAtomic(path: string, write: (tempPath: string) => unknown): Promise<void> {
  const directory = dirname(path)
  const tempPath = createTempPath(directory)
  const existing = await stat(path).catch(() => undefined)
  // Root could otherwise replace /dev/null with a regular file.
  if (existing && !existing.isFile())
    throw new InputError(`${path} cannot be written. It is a directory, a device or a pipe, and not a file.`)
  try {
    await removeStaleTempFiles(directory)
    await write(tempPath)
    // Preserves the permissions. Some file systems do not support modes.
    if (existing) await chmod(tempPath, existing.mode & 0o777).catch(() => undefined)
    await rename(tempPath, path)
    syncDirectory(directory)
  } catch (error) {
    await rm(tempPath, { force: true }).catch(() => undefined)
    if (!(error instanceof Error && 'syscall' in error)) throw error
    throw new InputError(
      `${path} cannot be written. ${describeStorageError(error) ?? `${error.message.split(',')[0]}.`}`,
    )
  }
}

/** Synchronous variant. write-file-atomic and atomically are unsuitable: they treat a short write on a full disk as a success. */
export function writeFileAtomicSync(path: string, content: string | Uint8Array, mode?: number): void {
  const tempPath = createTempPath(dirname(path))
  try {
    writeFileSync(tempPath, content, { flush: true, mode })
    renameSync(tempPath, path)
  } finally {
    rmSync(tempPath, { force: true })
  }
}

/** Removes the temporary files of killed processes. */
async function removeStaleTempFiles(directory: string): Promise<void> {
  const staleNames = (await readdir(directory).catch(() => [])).filter(
    (name) => name.startsWith(TEMP_PREFIX) && !isProcessAlive(parseInt(name.slice(TEMP_PREFIX.length))),
  )
  await Promise.allSettled(staleNames.map((name) => rm(join(directory, name))))
}

/** Makes a new entry in `directory` durable across a power failure. */
export function syncDirectory(directory: string): void {
  let descriptor: number | undefined
  try {
    fsyncSync((descriptor = openSync(directory, 'r')))
  } catch (error) {
    // Windows, some network file systems and unreadable directories do not support fsync.
    if (!['EPERM', 'EISDIR', 'EINVAL', 'ENOTSUP', 'EACCES'].some((code) => hasErrorCode(error, code)))
      throw error
  } finally {
    if (descriptor !== undefined) closeSync(descriptor)
  }
}
