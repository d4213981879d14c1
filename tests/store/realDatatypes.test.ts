import Database from 'better-sqlite3'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { getRecording } from '../../src-main/store/library/recordings.ts'
import { closeWorkspace, openWorkspace } from '../../src-main/store/workspace.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { copyFixture } from './support.ts'

const scratch = createScratchDirectory()

test.each([
  ['a.S16', 'ri16_le'],
  ['a.f32', 'rf32_le'],
  ['a.cs16', undefined],
])('a recording %s of format 1 keeps the sample type that it was read with', (name, datatype) => {
  const directory = copyFixture(join(scratch, name))
  const db = new Database(join(directory, 'workspace.db'))
  db.prepare('UPDATE recordings SET path = ?, chosen_datatype = NULL').run(join(scratch, 'captures', name))
  db.close()
  const workspace = openWorkspace(directory)
  expect(getRecording(workspace, 1).options.datatype).toBe(datatype)
  closeWorkspace(workspace)
})
