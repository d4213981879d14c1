import { cpSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { JobQueue } from '../../src-main/jobs/queue.ts'
import type { Context } from '../../src-main/queries/context.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'

/** A workspace, empty or a copy of `original`, whose engine runs from source, for calling services directly. */
export function createTemporaryContext(original?: string): Context & { directory: string; close(): void } {
  const directory = mkdtempSync(join(tmpdir(), 'wavesift-'))
  if (original) cpSync(original, join(directory, 'workspace'), { recursive: true })
  const workspace = openWorkspace(join(directory, 'workspace'))
  const path = resolve(import.meta.dirname, '../../src-main/jobs/engineMain.ts')
  const jobs = new JobQueue({ path })
  return {
    directory,
    workspace,
    jobs,
    changed: () => undefined,
    close() {
      jobs.close()
      closeWorkspace(workspace)
      rmSync(directory, { recursive: true, force: true })
    },
  }
}
