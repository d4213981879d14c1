import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'
import { range } from '../../src-main/common/frames.ts'
import { Random } from '../../src-main/common/random.ts'
import { Examples } from '../../src-main/methods/data/examples.ts'

export function createRandomExamples(count: number, frameLength: number, classCount: number) {
  const frames = new Random('examples').normals(count * 2 * frameLength)
  return Examples.inMemory(
    frames,
    frameLength,
    range(count).map((row) => row % classCount),
    'rms',
  )
}

/** A temporary directory that is removed after the test file. */
export function createScratchDirectory() {
  const directory = mkdtempSync(join(tmpdir(), 'wavesift-test-'))
  afterAll(() => rmSync(directory, { recursive: true }))
  return directory
}
