import { statfsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { getSetting, setSetting } from '../../src-main/store/settings.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { createScratchDirectory } from '../support/examples.ts'

vi.mock('node:fs', async (importOriginal) => ({ ...(await importOriginal<object>()), statfsSync: vi.fn() }))

const directory = createScratchDirectory()

function openOnFileSystem(path: string, type: number) {
  vi.mocked(statfsSync).mockReturnValue({ type } as any)
  return openWorkspace(path)
}

test.runIf(process.platform === 'linux').each([
  ['NFS', 0x6969],
  ['SMB', 0xfe534d42],
  ['FUSE', 0x65735546],
])('a workspace that moves to %s leaves WAL mode, and can be shared', (name, type) => {
  const path = join(directory, name)
  const local = openOnFileSystem(path, 0xef53)
  expect(local.db.pragma('journal_mode', { simple: true })).toBe('wal')
  setSetting(local, 'report title', 'local')
  closeWorkspace(local)

  const [first, second] = [openOnFileSystem(path, type), openOnFileSystem(path, type)]
  expect(first.db.pragma('journal_mode', { simple: true })).toBe('delete')
  setSetting(first, 'report notes', 'remote')
  expect([getSetting(second, 'report title'), getSetting(second, 'report notes')]).toEqual([
    'local',
    'remote',
  ])
  for (const workspace of [first, second]) closeWorkspace(workspace)
})
