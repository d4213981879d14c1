// How files enter the workspace, and how they are read back.
import { hash as hashOfBytes, randomUUID } from 'node:crypto'
import { mkdirSync, readFileSync, renameSync, statSync } from 'node:fs'
import { mkdir, mkdtemp, open, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { syncDirectory } from '../../common/atomicWrite.ts'
import { hashFile } from '../../common/hashFile.ts'
import type { Workspace } from '../types.ts'
import { createStoredFileError } from './fileErrors.ts'
import { getStoredFilePath } from './layout.ts'

/** A finished file in scratch space, ready to become part of the workspace. */
export interface StagedFile {
  path: string
  /** SHA-256. */
  hash: string
}

/** Passes a temporary directory on the workspace's file system to `use`, then removes it and its contents. */
export async function withScratchDirectory<Result>(
  { session }: Workspace,
  use: (directory: string) => Promise<Result>,
): Promise<Result> {
  await mkdir(session.directory, { recursive: true })
  const directory = await mkdtemp(join(session.directory, 'job-'))
  try {
    return await use(directory)
  } finally {
    await rm(directory, { recursive: true, force: true, maxRetries: 3 })
  }
}

/** Flushes a file that a job wrote, and hashes it unless the job did. */
export async function stageFile(path: string, knownHash?: string): Promise<StagedFile> {
  const file = await open(path, 'r+')
  await file.sync().finally(() => file.close())
  return { path, hash: knownHash ?? (await hashFile(path)) }
}

export async function stageValues(scratch: string, values: NodeJS.ArrayBufferView): Promise<StagedFile> {
  const path = join(scratch, randomUUID())
  await writeFile(path, values)
  return stageFile(path)
}

/**
 * Call this in the transaction that adds the row which refers to the file. Returns the hash. A stored file of that
 * hash is replaced, which repairs it if it was damaged.
 */
export function commitStagedFile(workspace: Workspace, { path, hash }: StagedFile): string {
  const target = getStoredFilePath(workspace.directory, hash)
  workspace.db.prepare('INSERT OR IGNORE INTO files VALUES (?, ?)').run(hash, statSync(path).size)
  const createdDirectory = mkdirSync(dirname(target), { recursive: true })
  renameSync(path, target)
  // The name must reach the disk before the row does, or a power cut could leave a row without its file.
  syncDirectory(dirname(target))
  if (createdDirectory) [join(target, '..', '..'), workspace.directory].forEach(syncDirectory)
  return hash
}

/** Hashing more synchronously would block the window. */
const MAX_SYNC_HASH_BYTES = 32 * 2 ** 20

/** When each file that has matched its hash was last changed. */
const verified = new Map<string, number>()

function inspectFile(workspace: Workspace, hash: string) {
  const path = getStoredFilePath(workspace.directory, hash)
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) throw createStoredFileError(workspace, hash, 'missing')
  const bytes = workspace.db.prepare('SELECT bytes FROM files WHERE hash = ?').pluck().get(hash)
  if (stats.size !== bytes) throw createStoredFileError(workspace, hash, 'damaged')
  const verifyHash = (actualHash: string) => {
    if (actualHash !== hash) throw createStoredFileError(workspace, hash, 'damaged')
    verified.set(path, stats.ctimeMs)
  }
  return { path, size: stats.size, isVerified: verified.get(path) === stats.ctimeMs, compare: verifyHash }
}

/** Throws for a file that is missing or damaged. Of a large one it checks only the size: see `verifyFile`. */
export function getVerifiedFilePath(workspace: Workspace, hash: string): string {
  const { path, size, isVerified, compare: verifyHash } = inspectFile(workspace, hash)
  if (!isVerified && size <= MAX_SYNC_HASH_BYTES) verifyHash(hashOfBytes('sha256', readFileSync(path)))
  return path
}

/** Verifies a file of any size against its hash, before a long job depends on it. */
export async function verifyFile(workspace: Workspace, hash: string): Promise<void> {
  const { path, isVerified, compare: verifyHash } = inspectFile(workspace, hash)
  if (!isVerified) verifyHash(await hashFile(path))
}

interface ArrayType<Values> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): Values
  BYTES_PER_ELEMENT: number
}

export function readValues<Values>(workspace: Workspace, hash: string, type: ArrayType<Values>): Values {
  const bytes = readFileSync(getVerifiedFilePath(workspace, hash))
  return new type(bytes.buffer, bytes.byteOffset, bytes.length / type.BYTES_PER_ELEMENT)
}
