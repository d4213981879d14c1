import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const removeDirectory = (directory: string) =>
  rm(directory, { recursive: true, force: true, maxRetries: 3 })

export async function withTemporaryDirectory<Result>(
  use: (directory: string) => Promise<Result>,
): Promise<Result> {
  const directory = await mkdtemp(join(tmpdir(), 'wavesift-'))
  return use(directory).finally(() => removeDirectory(directory))
}
