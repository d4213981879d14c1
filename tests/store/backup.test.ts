import Database from 'better-sqlite3'
import {
  createWriteStream,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { afterEach, beforeEach, expect, test } from 'vitest'
import yazl from 'yazl'
import { InputError } from '../../src-main/common/errors.ts'
import { CancelledError } from '../../src-main/common/failures.ts'
import { backUpWorkspace } from '../../src-main/services/backup/backUp.ts'
import { restoreWorkspace } from '../../src-main/services/backup/restore.ts'
import { deleteItem } from '../../src-main/services/deletion/deleteItem.ts'
import { labelFrames } from '../../src-main/services/labels/actions.ts'
import { requeueStudy } from '../../src-main/services/training/studies.ts'
import { getFrameFile } from '../../src-main/store/library/datasets.ts'
import { setSetting } from '../../src-main/store/settings.ts'
import { getStudy } from '../../src-main/store/training/studies.ts'
import type { Workspace } from '../../src-main/store/types.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { createCliRunner } from '../support/commandLine.ts'
import { createTemporaryContext } from '../support/context.ts'
import { hashDirectoryContents, copyFixture, FIXTURE, flipByte, readAllRows } from './support.ts'

let context: ReturnType<typeof createTemporaryContext>
let archive: string
let target: string
beforeEach(() => {
  context = createTemporaryContext(FIXTURE)
  archive = join(context.directory, 'lab.wavesift-backup')
  target = join(context.directory, 'restored')
})
afterEach(() => context.close())

const hashStoredFiles = (directory: string) => hashDirectoryContents(join(directory, 'files'))
function readRestored<Result>(read: (workspace: Workspace) => Result) {
  const workspace = openWorkspace(target)
  const result = read(workspace)
  closeWorkspace(workspace)
  return result
}

test('the commands bring back every row and file of a workspace that is in use', () => {
  const { workspace } = context
  labelFrames(context, { datasetId: 2, frames: Int32Array.of(7), label: { kind: 'noise', name: '' } })
  createCliRunner(workspace.directory).json('backup', '--out', archive)
  const targetCli = createCliRunner(target)
  expect(targetCli.json('restore', archive)).toEqual({ folder: target, missingRecordings: ['band'] })
  expect(readRestored(({ db }) => readAllRows(db))).toEqual(readAllRows(workspace.db))
  expect(hashStoredFiles(target)).toEqual(hashStoredFiles(workspace.directory))
  expect(targetCli.json('check').problems).toEqual([])
  expect(targetCli.run('restore', archive)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not empty'),
  })
})

test('a backup is a consistent snapshot, though an item is deleted while it is written', async () => {
  const before = [readAllRows(context.workspace.db), hashStoredFiles(context.workspace.directory)]
  let deleted: Promise<void> | undefined
  const onProgress = () => void (deleted ??= deleteItem(context, { kind: 'dataset', id: 2, labelActions: 3 }))
  const jobs: any = {
    trackTask: (work: any, options: any) => context.jobs.trackTask(work, { ...options, onProgress }),
  }
  await backUpWorkspace({ ...context, jobs }, archive)
  await deleted
  expect(readAllRows(context.workspace.db).label_entries).not.toEqual(before[0].label_entries)
  await restoreWorkspace(context.jobs, archive, target)
  expect([readRestored(({ db }) => readAllRows(db)), hashStoredFiles(target)]).toEqual(before)
})

test('it holds nothing that was deleted or is merely nearby, and starts no training when restored', async () => {
  const { workspace } = context
  setSetting(workspace, 'report notes', 'Withdrawn remark. '.repeat(500))
  setSetting(workspace, 'report notes', '')
  writeFileSync(join(workspace.directory, 'passwords.txt'), 'mine')
  requeueStudy(context, 1)
  await backUpWorkspace(context, archive)
  await restoreWorkspace(context.jobs, archive, target)
  expect(readFileSync(join(target, 'workspace.db')).includes('Withdrawn')).toBe(false)
  expect(readFileSync(archive).includes('passwords')).toBe(false)
  expect(readRestored((restored) => getStudy(restored, 1).state)).toBe('stopped')
})

test('an earlier backup outlasts one that is cancelled, empty, or of a damaged workspace', async () => {
  writeFileSync(archive, 'earlier')
  const cancelled = backUpWorkspace(context, archive)
  context.jobs.cancel(context.jobs.list()[0].id)
  await expect(cancelled).rejects.toBeInstanceOf(CancelledError)
  expect(createCliRunner(target).run('backup', '--out', archive).stderr).toMatch(/nothing to back up/)

  const { path } = getFrameFile(context.workspace, 1)
  flipByte(path)
  await expect(backUpWorkspace(context, archive)).rejects.toThrow(/dataset "signals" is damaged/)
  rmSync(path)
  await expect(backUpWorkspace(context, archive)).rejects.toThrow(/dataset "signals" is missing/)
  await expect(backUpWorkspace(context, join(context.workspace.directory, 'workspace.db'))).rejects.toThrow(
    /inside its own/,
  )
  expect(readFileSync(archive, 'utf8')).toBe('earlier')
  expect(readdirSync(context.directory).sort()).toEqual(['lab.wavesift-backup', 'restored', 'workspace'])
})

/** Archives a modified copy of the fixture, as an untrusted backup. */
async function writeArchive({
  sql = '',
  spoil: corrupt = (_: string): unknown => _,
  add = (_: yazl.ZipFile): unknown => _,
}) {
  const directory = copyFixture(join(context.directory, 'theirs'))
  new Database(join(directory, 'workspace.db')).exec(sql).close()
  corrupt(directory)
  const zip = new yazl.ZipFile()
  for (const name of Object.keys(hashDirectoryContents(directory)))
    zip.addFile(join(directory, name), name, { compress: false })
  add(zip)
  zip.end()
  await pipeline(zip.outputStream, createWriteStream(archive))
}
const getFirstFilePath = (directory: string) =>
  join(directory, 'files', Object.keys(hashStoredFiles(directory))[0])
const patchArchive = (change: (bytes: Buffer) => unknown) => {
  const bytes = readFileSync(archive)
  change(bytes)
  writeFileSync(archive, bytes)
}

test.each([
  ['a newer format', () => writeArchive({ sql: 'PRAGMA user_version = 2000' }), /newer Wavesift/],
  [
    'a trigger',
    () => writeArchive({ sql: 'CREATE TRIGGER t AFTER UPDATE ON trainings BEGIN SELECT 1; END' }),
    /trigger "t"/,
  ],
  [
    'a path for a hash',
    () => writeArchive({ sql: "PRAGMA foreign_keys = OFF; UPDATE runs SET model_hash = '../x'" }),
    /damaged/,
  ],
  [
    'a file under the wrong hash',
    () => writeArchive({ spoil: (directory) => flipByte(getFirstFilePath(directory)) }),
    /files\/.* is damaged/,
  ],
  [
    'a file too few',
    () => writeArchive({ spoil: (directory) => rmSync(getFirstFilePath(directory)) }),
    /has no files\//,
  ],
  [
    'no database',
    () => writeArchive({ spoil: (directory) => rmSync(join(directory, 'workspace.db')) }),
    /has no workspace.db/,
  ],
  [
    'an empty database',
    () => writeArchive({ spoil: (directory) => truncateSync(join(directory, 'workspace.db')) }),
    /damaged/,
  ],
  [
    'a changed letter in its database',
    () =>
      writeArchive({}).then(() => patchArchive((bytes) => bytes.write('X', bytes.indexOf('Fixture script')))),
    /workspace.db is damaged/,
  ],
  ['its end cut off', () => writeArchive({}).then(() => truncateSync(archive, 100_000)), /cut short/],
  [
    'a path traversal',
    async () => {
      await writeArchive({ add: (zip) => zip.addBuffer(Buffer.from('x'), 'up/up/escaped') })
      patchArchive((bytes) => bytes.write('../../', bytes.lastIndexOf('up/up/')))
    },
    /invalid relative path/,
  ],
  ['no file at all', async () => undefined, /no such file/],
])('a backup with %s is refused, and leaves nothing', async (_, make, message) => {
  await make()
  const error = await restoreWorkspace(context.jobs, archive, target).catch((error) => error)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toMatch(message)
  expect([existsSync(target), existsSync(join(context.directory, 'escaped'))]).toEqual([false, false])
})

test('links and other entries are left in the archive, and a restore that was killed can be tried again', async () => {
  await writeArchive({
    add(zip) {
      zip.addBuffer(Buffer.from(context.directory), 'cache', { mode: 0o120777 })
      zip.addBuffer(Buffer.from('graph'), 'cache/networks/saved_model.pb')
      zip.addBuffer(Buffer.from('log'), 'workspace.db-wal')
    },
  })
  mkdirSync(join(target, '.restoring', 'files'), { recursive: true })
  writeFileSync(join(target, '.restoring', 'workspace.db'), 'half')
  await restoreWorkspace(context.jobs, archive, target)
  expect(readdirSync(target).sort()).toEqual(['files', 'scratch', 'workspace.db'])
  expect(hashStoredFiles(target)).toEqual(hashStoredFiles(FIXTURE))
})
