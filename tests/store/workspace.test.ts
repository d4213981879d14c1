import Database from 'better-sqlite3'
import { existsSync, mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { migrateDatabase } from '../../src-main/store/database/migrations.ts'
import { collectGarbageFiles } from '../../src-main/store/files/garbageCollection.ts'
import { getStoredFilePath } from '../../src-main/store/files/layout.ts'
import { getNetworkCacheDirectory, pruneNetworkCache } from '../../src-main/store/files/networkCache.ts'
import {
  commitStagedFile,
  readValues,
  stageValues,
  withScratchDirectory,
} from '../../src-main/store/files/storage.ts'
import { addRecipe, getRecipe } from '../../src-main/store/training/recipes.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { createTemporaryContext } from '../support/context.ts'

let context: ReturnType<typeof createTemporaryContext>
beforeEach(() => void (context = createTemporaryContext()))
afterEach(() => context.close())

test('a workspace uses WAL and enforces foreign keys', () => {
  const { db } = context.workspace
  expect(db.pragma('journal_mode', { simple: true })).toBe('wal')
  expect(() => db.exec("INSERT INTO run_classes VALUES (7, 0, 'QPSK')")).toThrow(/FOREIGN KEY/)
})

test('a migration that fails leaves the format before it whole', () => {
  const db = new Database(':memory:')
  expect(() =>
    migrateDatabase(db, ['CREATE TABLE a (x)', 'CREATE TABLE b (x); CREATE TABLE a (x)']),
  ).toThrow()
  expect(db.pragma('user_version', { simple: true })).toBe(1)
  expect(db.prepare('SELECT name FROM sqlite_schema').pluck().all()).toEqual(['a'])
})

test('a file lives exactly as long as a row refers to it', async () => {
  const { workspace } = context
  const storeValues = (values: Int32Array) =>
    withScratchDirectory(workspace, async (scratch) =>
      commitStagedFile(workspace, await stageValues(scratch, values)),
    )
  const used = await storeValues(Int32Array.of(0, 1, -2, 3).subarray(1, 3))
  const unused = await storeValues(Int32Array.of(9))
  workspace.db.exec(`CREATE TABLE holder (hash TEXT REFERENCES files); INSERT INTO holder VALUES ('${used}')`)
  collectGarbageFiles(workspace)
  expect([...readValues(workspace, used, Int32Array)]).toEqual([1, -2])
  expect(existsSync(getStoredFilePath(workspace.directory, unused))).toBe(false)
})

test("scratch space is cleared after a failure and after a session that died, and others' files stay", async () => {
  const { workspace } = context
  const parent = join(workspace.directory, 'scratch')
  for (const name of ['session-dead', 'my notes']) mkdirSync(join(parent, name, 'left'), { recursive: true })
  await expect(withScratchDirectory(workspace, () => Promise.reject(new Error('No.')))).rejects.toThrow('No.')
  expect(readdirSync(workspace.session.directory)).toEqual(['lock'])
  closeWorkspace(openWorkspace(workspace.directory))
  expect(readdirSync(parent)).toEqual(['my notes', workspace.session.id])
})

test('the cache keeps its newest files', async () => {
  const directory = getNetworkCacheDirectory(context.workspace)
  mkdirSync(directory, { recursive: true })
  for (const [name, time] of Object.entries({ middle: 2, oldest: 1, newest: 3 })) {
    writeFileSync(join(directory, name), 'ten bytes.')
    utimesSync(join(directory, name), time, time)
  }
  await pruneNetworkCache(context.workspace, 25)
  expect(readdirSync(directory)).toEqual(['middle', 'newest'])
})

test('settings keep their types', () => {
  const settings = { zero: 0, off: false, on: true, digits: '12', empty: '', small: 1e-7 }
  const part = { id: 'part', settings }
  const recipe = {
    method: 'm',
    budget: 'smoke' as const,
    backbone: part,
    objective: { id: 'o', settings: {} },
    scorer: part,
    training: settings,
  }
  expect(getRecipe(context.workspace, addRecipe(context.workspace, recipe))).toEqual(recipe)
})
