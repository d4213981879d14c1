import { execFileSync } from 'node:child_process'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { writeFileAtomic } from '../../src-main/common/atomicWrite.ts'
import { createScratchDirectory } from '../support/examples.ts'

const directory = createScratchDirectory()
const writeTarget = (path: string) => writeFileAtomic(path, (partial) => writeFileSync(partial, 'new'))

describe.skipIf(process.platform === 'win32')('an export', () => {
  test('over a private file stays private', async () => {
    const path = join(directory, 'private.csv')
    writeFileSync(path, 'old', { mode: 0o600 })
    await writeTarget(path)
    expect([readFileSync(path, 'utf8'), statSync(path).mode & 0o777]).toEqual(['new', 0o600])
  })

  test('never replaces a pipe or a device', async () => {
    const path = join(directory, 'pipe')
    execFileSync('mkfifo', [path])
    await expect(writeTarget(path)).rejects.toThrow(/not a file/)
    expect(statSync(path).isFIFO()).toBe(true)
  })
})
