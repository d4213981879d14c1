// Captures are named to a worker by their path within the shared directory, which each machine mounts where it likes.
import { realpath } from 'node:fs/promises'
import { isAbsolute, join, relative, sep } from 'node:path'

/** With forward slashes. Undefined if the file is missing, or lies outside `directory` once links are followed. */
export async function findSharedPath(directory: string, path: string): Promise<string | undefined> {
  const realPaths = await Promise.all([realpath(directory), realpath(path)]).catch(() => undefined)
  const relativePath = realPaths && relative(...realPaths)
  if (!relativePath || isAbsolute(relativePath) || relativePath.split(sep)[0] === '..') return undefined
  return relativePath.replaceAll(sep, '/')
}

/** The inverse of `findSharedPath`, for a path from another machine. */
export async function resolveSharedPath(directory: string, sharedPath: string): Promise<string | undefined> {
  const verifiedPath = await findSharedPath(directory, join(directory, sharedPath))
  return verifiedPath && join(directory, verifiedPath)
}
