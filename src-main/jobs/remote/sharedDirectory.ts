import { hash as hashOf, randomUUID } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { appendFile, chmod, lstat, mkdir, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import pLimit from 'p-limit'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import { InputError } from '../../common/errors.ts'
import type { FrameFile } from '../../common/frames.ts'
import { hashFile } from '../../common/hashFile.ts'

const RETENTION_DAYS = 30
const DAY_MS = 86_400_000
const UUID_LENGTH = 36
/** Where it is set, an account cannot remove or replace another's file. */
const STICKY = 0o1000
const OWN_FILE = /^([0-9a-f]{64}|\.wavesift-partial-)/

/** A study's trainings share a dataset: the first copies it, and the others then find it there. */
const serializeCopy = pLimit(1)

const ignoreErrorCode = (code: string) => (error: NodeJS.ErrnoException) => {
  if (error.code !== code) throw error
}

/** Other accounts use this directory, so new files take its permissions and not this account's umask. */
const applySharedMode = (path: string, mode: number) =>
  // Some network disks keep no modes.
  chmod(path, mode).catch(() => undefined)

/** If several machines find no id, the first to append one defines it for all. */
async function readOrCreateId(path: string, mode: number): Promise<string> {
  if (!(await stat(path).catch(ignoreErrorCode('ENOENT')))?.size) {
    await appendFile(path, randomUUID())
    await applySharedMode(path, mode)
  }
  return (await readFile(path, 'latin1')).slice(0, UUID_LENGTH)
}

/** The directory shared by clients and workers. Its files are named by their SHA-256, and verified when read. */
export class SharedDirectory {
  /** The same on every machine, wherever the directory is mounted. */
  readonly id: string
  private readonly files: string
  /** Shared, so that a training resumes from another worker's checkpoint. */
  readonly checkpoints: string
  private readonly fileMode: number

  private constructor(id: string, files: string, checkpoints: string, fileMode: number) {
    this.id = id
    this.files = files
    this.checkpoints = checkpoints
    this.fileMode = fileMode
  }

  static async open(path: string): Promise<SharedDirectory> {
    const [files, checkpoints, idFile] = ['files', 'checkpoints', 'id'].map((name) =>
      join(path, `wavesift-${name}`),
    )
    try {
      const { mode } = await stat(path)
      for (const directory of [files, checkpoints])
        await mkdir(directory).then(
          () => applySharedMode(directory, mode & ~STICKY),
          ignoreErrorCode('EEXIST'),
        )
      const fileMode = mode & 0o666
      const id = hashOf('sha256', await readOrCreateId(idFile, fileMode)).slice(0, 16)
      return new SharedDirectory(id, files, checkpoints, fileMode)
    } catch (error) {
      throw new InputError(
        `The shared directory ${path} cannot be used: ${(error as Error).message.split(',')[0]}.`,
      )
    }
  }

  /** Returns the hash. */
  async put(bytes: Uint8Array): Promise<string> {
    const hash = hashOf('sha256', bytes)
    await this.write(hash, (partial) => writeFile(partial, bytes, { flush: true }))
    return hash
  }

  putFrames({ path, hash }: FrameFile, signal: AbortSignal): Promise<void> {
    return serializeCopy(async () => {
      if ((await getAgeInDays(join(this.files, hash))) < RETENTION_DAYS / 2) return
      await this.write(hash, (partial) =>
        writeFile(partial, createReadStream(path, { highWaterMark: 1 << 22 }), { signal, flush: true }),
      )
    })
  }

  /** The path of a file whose content has just been checked against its name. */
  async getVerifiedPath(hash: string): Promise<string> {
    const path = join(this.files, hash)
    // A symlink could point outside the directory.
    const isFile = (await lstat(path).catch(ignoreErrorCode('ENOENT')))?.isFile()
    if (isFile && (await hashFile(path)) === hash) return path
    await this.remove(hash)
    throw new InputError(
      `The file ${hash} in the shared directory was missing or damaged. Resume the training to send it again.`,
    )
  }

  async get(hash: string): Promise<Buffer> {
    return readFile(await this.getVerifiedPath(hash))
  }

  remove(hash: string): Promise<void> {
    return rm(join(this.files, hash), { force: true })
  }

  /** A temporary file path. If the writer crashes, `collectGarbage` removes the file after RETENTION_DAYS. */
  createPartialPath(): string {
    return join(this.files, `${hashOf('sha256', randomUUID())}.partial`)
  }

  /** Removes Wavesift's own files that have not been modified for RETENTION_DAYS. */
  async collectGarbage(): Promise<void> {
    for (const directory of [this.files, this.checkpoints]) {
      for (const name of await readdir(directory)) {
        const path = join(directory, name)
        if (OWN_FILE.test(name) && (await getAgeInDays(path)) > RETENTION_DAYS)
          await rm(path, { force: true })
      }
    }
  }

  private write(hash: string, fill: (partial: string) => Promise<void>): Promise<void> {
    return writeFileAtomic(join(this.files, hash), async (partial) => {
      await fill(partial)
      await applySharedMode(partial, this.fileMode)
    })
  }
}

/** NaN for a file that is not there. */
async function getAgeInDays(path: string): Promise<number> {
  const file = await lstat(path).catch(ignoreErrorCode('ENOENT'))
  return (Date.now() - (file?.mtimeMs ?? NaN)) / DAY_MS
}
