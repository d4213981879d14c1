import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { generateExampleCaptures } from '../../src-main/dsp/simulation/protocols/exampleSurvey.ts'
import { createCliRunner } from '../support/commandLine.ts'

const directory = mkdtempSync(join(tmpdir(), 'wavesift-'))
afterAll(() => rmSync(directory, { recursive: true, force: true }))
const { run, json } = createCliRunner(join(directory, 'workspace'))
const captures = generateExampleCaptures(2)

function writeCaptures(name: string, typeName: string, day: number): string[] {
  return captures
    .filter((capture) => capture.typeName === typeName && capture.day === day)
    .map(({ fileName, bytes }) => {
      const path = join(directory, name, typeName, fileName)
      mkdirSync(dirname(path), { recursive: true })
      writeFileSync(path, bytes)
      return path
    })
}

test('enroll teaches a type for each subdirectory, and classify names or rejects it', () => {
  writeCaptures('first', 'Tyre sensor', 1)
  const damaged = join(directory, 'first', 'Tyre sensor', 'damaged.wav')
  writeFileSync(damaged, 'not a recording')
  const enrolled = run('enroll', join(directory, 'first'), '--json')
  const first = JSON.parse(enrolled.stdout)
  expect(enrolled.status).toBe(2)
  expect(first).toMatchObject({
    types: [{ name: 'Tyre sensor', captureCount: 2 }],
    failures: [{ path: damaged }],
  })

  const [[tyre], [meter]] = ['Tyre sensor', 'Utility meter'].map((name) => writeCaptures('test', name, 2))
  expect(json('classify', meter, '--run', first.run).bursts).toMatchObject([
    { label: '2FSK', signalType: { verdict: 'unknown', label: 'Tyre sensor' } },
  ])

  writeCaptures('second', 'Gate remote', 1)
  const second = json('enroll', join(directory, 'second'), '--run', first.run)
  expect(second.parent).toBe(first.run)
  expect(json('classify', tyre, '--run', second.run).bursts).toMatchObject([
    { label: '2FSK', signalType: { verdict: 'known', label: 'Tyre sensor' } },
  ])
})

test('enroll refuses a path without type directories', () => {
  mkdirSync(join(directory, 'empty'))
  expect(run('enroll', join(directory, 'empty'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('has no subdirectory'),
  })
  expect(run('enroll', join(directory, 'missing'))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('is not a directory'),
  })
})
