import { statSync } from 'node:fs'
import { basename, dirname, resolve } from 'node:path'
import { createFileSource, listDirectorySources } from './archives/members.ts'
import { excludeSidecarFiles, hasDataExtension } from './open.ts'

/**
 * The captures among `paths`, as absolute paths without repeats. A directory is searched with its subdirectories for
 * files with a known extension. A sidecar is not listed apart from its capture.
 */
export async function listCapturePaths(paths: string[]): Promise<string[]> {
  const isDirectory = (path: string) => statSync(path, { throwIfNoEntry: false })?.isDirectory() === true
  const absolutePaths = paths.map((path) => resolve(path))
  const found: string[][] = []
  for (const [directory, files] of Map.groupBy(
    absolutePaths.filter((path) => !isDirectory(path)),
    dirname,
  )) {
    const sources = files.map((path) => createFileSource(path, basename(path)))
    found.push(
      (files.length > 1 ? excludeSidecarFiles(sources) : sources).map(({ name }) => resolve(directory, name)),
    )
  }
  for (const directory of absolutePaths.filter(isDirectory)) {
    const sources = excludeSidecarFiles(await listDirectorySources(directory, directory))
    found.push(
      sources.filter(({ name }) => hasDataExtension(name)).map(({ name }) => resolve(directory, name)),
    )
  }
  return [...new Set(found.flat())]
}
