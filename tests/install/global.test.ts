// What `npm install -g` relies on, short of the downloads that a checkout's own set-up has already made.
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { expect, test } from 'vitest'
import { createScratchDirectory } from '../support/examples.ts'

const checkout = resolve(import.meta.dirname, '../..')
const directory = createScratchDirectory()
const readJson = (name: string) => JSON.parse(readFileSync(join(checkout, name), 'utf8'))

test('no script makes npm prepare the clone, which with -g leaves a link to a deleted directory', () => {
  const prepareScripts = ['build', 'prepare', 'prepack', 'preinstall', 'install', 'postinstall']
  expect(
    Object.keys(readJson('package.json').scripts).filter((name) => prepareScripts.includes(name)),
  ).toEqual([])
})

test('npm runs no install script that needs a download, although it does not read our .npmrc', () => {
  const packagesWithScripts = Object.entries<any>(readJson('package-lock.json').packages)
    .filter(([, { hasInstallScript, dev, optional }]) => hasInstallScript && !dev && !optional)
    .map(([path]) => path.replace('node_modules/', ''))
  expect(['core-js', 'webgpu']).toEqual(expect.arrayContaining(packagesWithScripts))
})

test("the packed files become a user's own copy, which builds, and is renewed by an update", () => {
  const runCommand = (cwd: string, program: string, ...args: string[]) =>
    execFileSync(program, args, {
      cwd,
      encoding: 'utf8',
      stdio: 'pipe',
      env: { ...process.env, XDG_DATA_HOME: directory },
    }).trim()
  const installed = join(directory, 'lib', 'node_modules', 'wavesift')
  mkdirSync(installed, { recursive: true })
  const tarball = runCommand(directory, 'npm', 'pack', '--silent', checkout)
  runCommand(
    directory,
    'tar',
    '--extract',
    '--strip-components=1',
    '--file',
    tarball,
    '--directory',
    installed,
  )
  const copyScript = `const { isGlobalInstall, ensureUserCopy } = await import('./scripts/setup/globalInstall.js')
    if (isGlobalInstall) console.log(ensureUserCopy())`
  const createUserCopy = () =>
    runCommand(installed, process.execPath, '--input-type=module', '--eval', copyScript)

  const copy = createUserCopy()
  expect(copy).toBe(join(directory, 'wavesift'))
  expect(JSON.parse(readFileSync(join(copy, 'package-lock.json'), 'utf8'))).toEqual(
    readJson('package-lock.json'),
  )
  symlinkSync(join(checkout, 'node_modules'), join(copy, 'node_modules'))
  runCommand(copy, process.execPath, 'node_modules/electron-vite/bin/electron-vite.js', 'build')
  expect(runCommand(copy, process.execPath, 'out/main/cli.js', 'methods')).toContain('sift')

  const outdated = join(copy, 'src-main', 'outdated.ts')
  writeFileSync(outdated, '')
  createUserCopy()
  expect(existsSync(outdated)).toBe(true)
  utimesSync(join(installed, 'package.json'), 1, 1)
  createUserCopy()
  expect(
    [outdated, join(copy, 'node_modules'), join(copy, 'resources', 'starter.model')].map(existsSync),
  ).toEqual([false, true, true])
})
