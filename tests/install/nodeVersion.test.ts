import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'
import { expect, test } from 'vitest'

const REPORT_NODE_24 = `data:text/javascript,Object.defineProperty(process.versions, 'node', { value: '24.16.0' })`

test.each(['run.js', 'wavesift.js'])('%s prints one message on an older Node', (name) => {
  const script = resolve(import.meta.dirname, '../../scripts', name)
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_NODE_24, script], {
    encoding: 'utf8',
  })
  expect(status).toBe(1)
  expect(stderr).toMatch(/^Wavesift requires Node 26 or later; .* is 24\.16\.0\..*\n$/)
})
