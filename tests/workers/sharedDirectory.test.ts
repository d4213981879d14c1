import { randomUUID } from 'node:crypto'
import { appendFileSync, chmodSync, mkdtempSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { SharedDirectory } from '../../src-main/jobs/remote/sharedDirectory.ts'
import { createScratchDirectory } from '../support/examples.ts'

const parent = createScratchDirectory()
const createDirectory = () => mkdtempSync(join(parent, 'shared-'))

test('two machines that initialise a new directory concurrently get the same id', async () => {
  const path = createDirectory()
  // The other machine has made the file, and writes to it only after this one has looked.
  const idFile = join(path, 'wavesift-id')
  appendFileSync(idFile, '')
  const { id } = await SharedDirectory.open(path)
  appendFileSync(idFile, randomUUID())
  expect((await SharedDirectory.open(path)).id).toBe(id)
  expect((await SharedDirectory.open(createDirectory())).id).not.toBe(id)
})

test.skipIf(process.platform === 'win32')(
  "other accounts can read and remove what one puts there, whatever its umask or the directory's sticky bit",
  async () => {
    const umask = process.umask(0o077)
    onTestFinished(() => void process.umask(umask))
    const path = createDirectory()
    chmodSync(path, 0o1770)
    const hash = await (await SharedDirectory.open(path)).put(Uint8Array.of(1))
    const modes = readdirSync(path, { recursive: true, encoding: 'utf8' }).map((name) => [
      name,
      statSync(join(path, name)).mode & 0o1777,
    ])
    expect(Object.fromEntries(modes)).toEqual({
      'wavesift-id': 0o660,
      'wavesift-checkpoints': 0o770,
      'wavesift-files': 0o770,
      [`wavesift-files/${hash}`]: 0o660,
    })
  },
)
