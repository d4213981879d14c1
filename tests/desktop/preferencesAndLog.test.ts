import { execFileSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { beforeEach, expect, test, vi } from 'vitest'
import { writeLog, getLogPath } from '../../src-main/common/log.ts'
import { updatePreferences, readPreferences } from '../../src-main/common/preferences.ts'
import { createCliRunner } from '../support/commandLine.ts'
import { createScratchDirectory } from '../support/examples.ts'

const scratch = createScratchDirectory()
let config: string
const getSettingsPath = () => join(config, 'settings.json')

beforeEach(({ task }) => {
  config = join(scratch, task.id)
  mkdirSync(config)
  vi.stubEnv('WAVESIFT_CONFIG', config)
})

test('an invalid setting falls back to its default, and a change keeps the others, even unknown ones', () => {
  writeFileSync(getSettingsPath(), JSON.stringify({ theme: 'plaid', zoom: 1.5, fromTheFuture: [1] }))
  expect(readPreferences()).toMatchObject({ theme: 'system', zoom: 1.5 })
  updatePreferences({ theme: 'dark' })
  expect(readPreferences()).toMatchObject({ theme: 'dark', zoom: 1.5, fromTheFuture: [1] })
  expect(statSync(getSettingsPath()).mode & 0o077).toBe(0)
})

test('a damaged settings file is named, and not quoted', () => {
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => undefined)
  writeFileSync(getSettingsPath(), '{"queue": redis://:sesame@127.0.0.1')
  expect(readPreferences().queue).toBeNull()
  expect(warn.mock.calls).toEqual([[`${getSettingsPath()} cannot be read, so the default settings apply.`]])
})

test('the log holds stacks, and no password', () => {
  writeLog('error', new Error('No answer from rediss://desk:op@n-sesame@127.0.0.1:6379/0'), {
    password: 'sesame',
  })
  writeLog('warn', 'redis://127.0.0.1?db=1&password=sesame')
  const text = readFileSync(getLogPath(), 'utf8')
  expect(text).toMatch(/\[error\] Error: No answer from rediss:\/\/\*\*\*@127\.0\.0\.1:6379\/0\s+at /)
  expect(text).toContain('db=1&password=***')
  expect(text).not.toContain('sesame')
})

test('the log is written where no package.json is in reach, as in an installed app', () => {
  const script = `(await import(${JSON.stringify(new URL('../../src-main/common/log.ts', import.meta.url))})).writeLog('info', 'installed')`
  execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: config })
  expect(readFileSync(getLogPath(), 'utf8')).toContain('installed')
})

test('the log never grows past two files of about a megabyte', () => {
  for (let entry = 0; entry < 50; entry++) writeLog('info', entry, 'filler '.repeat(10_000))
  const directory = dirname(getLogPath())
  expect(readdirSync(directory).sort()).toEqual(['wavesift.log', 'wavesift.old.log'])
  for (const name of readdirSync(directory))
    expect(statSync(join(directory, name)).size).toBeLessThan(1.1 * 2 ** 20)
  expect(readFileSync(getLogPath(), 'utf8').includes(' 49 filler')).toBe(true)
})

test('escape sequences in a class or file name never reach the terminal', () => {
  const [red, title] = ['\x1b[31m', '\x1b]0;title\x07']
  const path = join(config, `${title}frames.csv`)
  const formatRow = (label: string, seed: number) =>
    [label, ...Array.from({ length: 64 }, (_, index) => Math.sin(seed + index * index))].join()
  const header = [
    'label',
    ...Array.from({ length: 64 }, (_, index) => `${'iq'[index % 2]}${index >> 1}`),
  ].join()
  writeFileSync(path, [header, formatRow(`${red}<b>A`, 1), formatRow('=1+1', 2)].join('\n'))
  const cli = createCliRunner(join(config, 'workspace'))
  const [read, refused] = [cli.run('inspect', path), cli.run('inspect', `${path}.gone`)]
  expect([read.status, refused.status]).toEqual([0, 2])
  expect(read.stdout).toContain('[31m<b>A')
  expect(refused.stderr).toContain(']0;title')
  expect([read, refused].flatMap(({ stdout, stderr }) => [stdout, stderr]).join()).not.toMatch(/[^\P{Cc}\n]/u)
})
