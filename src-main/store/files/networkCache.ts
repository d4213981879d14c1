import { readdir, rm, stat } from 'node:fs/promises'
import { join } from 'node:path'
import type { Workspace } from '../types.ts'
import { getCacheDirectory } from '../workspace.ts'

const MAX_CACHE_BYTES = 2 ** 30

/** Checkpoints and trained networks. Losing one costs only time. */
export const getNetworkCacheDirectory = (workspace: Workspace) =>
  join(getCacheDirectory(workspace), 'networks')

/** Keeps the files that were written last. */
export async function pruneNetworkCache(workspace: Workspace, maxBytes = MAX_CACHE_BYTES): Promise<void> {
  const directory = getNetworkCacheDirectory(workspace)
  const paths = (await readdir(directory).catch(() => [])).map((name) => join(directory, name))
  // A training may rename its checkpoint at any moment.
  const listed = await Promise.all(
    paths.map((path) =>
      stat(path).then(
        ({ size, mtimeMs }) => [{ path, size, mtimeMs }],
        () => [],
      ),
    ),
  )
  let bytes = 0
  for (const { path, size } of listed.flat().sort((a, b) => b.mtimeMs - a.mtimeMs)) {
    if ((bytes += size) > maxBytes) await rm(path, { force: true })
  }
}
