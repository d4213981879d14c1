import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createCliRunner } from '../support/commandLine.ts'
import { createScratchDirectory } from '../support/examples.ts'

const { run, json } = createCliRunner(join(createScratchDirectory(), 'workspace'))

test('a noise-only unknown class is warned of, and no class is both unknown and left out', () => {
  json('generate', '--name', 'signals', '--classes', 'BPSK,GFSK,noise', '--frames', '1.2k', '--snrs', '18 dB')
  const { stdout, stderr } = run(
    ...['train', '--dataset', 'signals', '--unknown', 'noise', '--method', 'softmax', '--budget', 'smoke'],
    ...['--backbone', 'sigres10', '--set', 'training.steps=2', '--acceptance', '97,5', '--json'],
  )
  expect(stderr).toMatch(/^warning: noise holds only noise/m)
  expect(JSON.parse(stdout)).toMatchObject({
    acceptance: 0.975,
    warnings: [expect.stringMatching(/only noise/)],
  })

  const refused = run('study', '--dataset', 'signals', '--unknown', 'noise', '--leave-out', 'noise')
  expect(refused.status).toBe(2)
  expect(refused.stderr).toMatch(
    /warning: noise holds only noise.*"noise" cannot be both unknown and left out/s,
  )
})
