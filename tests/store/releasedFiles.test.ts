// The backup, the model file and the expected verdicts were written by the release of format 1.
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { encodeNpy } from '../formats/writers.ts'
import { createCliRunner } from '../support/commandLine.ts'
import { createScratchDirectory } from '../support/examples.ts'
import { copyFixture, FIXTURE } from './support.ts'

const FIELD_FRAMES = 'files/4b/4b0f5cd4365a3f7073576e896b62c54d28bee32deb433116b522c67687f1e073'
const expectedByRun = JSON.parse(readFileSync(`${FIXTURE}-verdicts.json`, 'utf8'))
const directory = createScratchDirectory()

function expectReleasedVerdicts(cli: ReturnType<typeof createCliRunner>, run: string, releasedRun = run) {
  const framesPath = join(directory, 'field.npy')
  writeFileSync(framesPath, encodeNpy('<f4', [100, 2, 64], readFileSync(join(FIXTURE, FIELD_FRAMES))))
  const { frames } = cli.json('classify', framesPath, '--run', run)
  expect(frames.map(({ verdict, label }: any) => `${verdict} ${label}`)).toEqual(
    expectedByRun[releasedRun].split(','),
  )
}

test('a workspace of format 1 gives the released verdicts', () => {
  expectReleasedVerdicts(createCliRunner(copyFixture(join(directory, 'workspace'))), '1')
})

test('a backup of format 1 restores whole and gives the released verdicts', () => {
  const cli = createCliRunner(join(directory, 'restored'))
  cli.json('restore', `${FIXTURE}.wavesift-backup`)
  expect(cli.json('check').problems).toEqual([])
  expectReleasedVerdicts(cli, '3')
})

test('a model file of format 1 imports and gives the released verdicts', () => {
  const cli = createCliRunner(join(directory, 'empty'))
  expectReleasedVerdicts(cli, cli.json('import-model', `${FIXTURE}-taught.wavesift`).run, '2')
})
