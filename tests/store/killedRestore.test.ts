import { cpSync, mkdirSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { checkWorkspace } from '../../src-main/services/backup/check.ts'
import { restoreWorkspace } from '../../src-main/services/backup/restore.ts'
import { listRuns } from '../../src-main/store/runs/runs.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { createTemporaryContext } from '../support/context.ts'
import { FIXTURE } from './support.ts'

const context = createTemporaryContext()
afterAll(context.close)

test.each([
  ['while unpacking', '.restoring/files'],
  ['before the database is moved', 'files'],
])('a restore killed %s leaves no workspace, and can be repeated', async (name, filesPath) => {
  const directory = join(context.directory, name)
  mkdirSync(join(directory, '.restoring'), { recursive: true })
  cpSync(join(FIXTURE, 'workspace.db'), join(directory, '.restoring/workspace.db'))
  cpSync(join(FIXTURE, 'files'), join(directory, filesPath), { recursive: true })
  expect(() => openWorkspace(directory)).toThrow(/restore the backup again/)

  await restoreWorkspace(context.jobs, `${FIXTURE}.wavesift-backup`, directory)
  expect(readdirSync(directory)).not.toContain('.restoring')
  const workspace = openWorkspace(directory)
  expect(listRuns(workspace).length).toBeGreaterThan(0)
  expect((await checkWorkspace(workspace)).problems).toEqual([])
  closeWorkspace(workspace)
})
