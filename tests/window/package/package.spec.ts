import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { generateFrames, GENERATOR_DEFAULTS } from '../../../src-main/dsp/simulation/generator.ts'
import { generateExampleScene } from '../../../src-main/dsp/simulation/scene.ts'
import { encodeNpy, encodeZip } from '../../formats/writers.ts'
import { expect, test } from '../support/fixture.ts'
import { connectDevtools } from './devtools.ts'
import { CHECKOUT, IsolatedUser } from './isolatedUser.ts'

test.skip(process.platform !== 'linux', 'Only the Linux package is tested.')
test.describe.configure({ mode: 'serial' })

let directory: string
let user: IsolatedUser
let unpacked: string

const runInCheckout = (program: string, ...args: string[]) =>
  execFileSync(program, args, { cwd: CHECKOUT, encoding: 'utf8', maxBuffer: 1 << 28 })
const findArtifact = (suffix: string) =>
  join(
    directory,
    'dist',
    readdirSync(join(directory, 'dist')).find((name) => name.endsWith(suffix)) as string,
  )

function runWavesift(...args: string[]) {
  const { status, stdout, stderr } = user.run([join(unpacked, 'wavesift'), ...args, '--json'])
  expect(status, stderr).toBe(0)
  return JSON.parse(stdout)
}

function createLabelledFrames() {
  const { index, batches } = generateFrames({
    ...GENERATOR_DEFAULTS,
    classes: ['BPSK', 'GFSK', 'OOK'],
    frames: 600,
  })
  const values = Float32Array.from([...batches].flatMap((batch) => [...batch]))
  return encodeZip({
    'X.npy': encodeNpy('<f4', [600, 2, 128], values),
    'y.npy': encodeNpy('<i4', [600], index.label),
  })
}

test.beforeAll(() => {
  directory = mkdtempSync(join(tmpdir(), 'wavesift package '))
  user = new IsolatedUser(directory)
  runInCheckout(process.execPath, 'scripts/package/main.ts', '--fast', '--out', join(directory, 'dist'))
  runInCheckout('tar', '--extract', '--file', findArtifact('.tar.gz'), '--directory', directory)
  unpacked = join(directory, 'wavesift')
})
test.afterAll(() => rmSync(directory, { recursive: true, force: true }))

test('the isolated user is not root, and has no network, no Node and no checkout', () => {
  test.skip(
    !user.isIsolated,
    'This system provides no namespaces, so the network and the checkout remain accessible.',
  )
  const runShell = (line: string) => user.run(['sh', '-c', line, CHECKOUT]).stdout.trim()
  expect(Number(runShell('id -u'))).toBeGreaterThan(0)
  expect(runShell('cat /proc/net/route && echo end')).toMatch(/^(Iface.*\n)?end$/)
  expect(runShell('command -v node || echo none')).toBe('none')
  expect(runShell('ls -A "$0" 2>&-; echo end')).toBe('end')
})

test('the archive imports, trains, classifies and exports, with no display', async () => {
  const { samples, sampleRate, bursts } = generateExampleScene()
  writeFileSync(join(user.home, 'scene.cf32'), samples)
  const readHomeFile = (name: string) => readFileSync(join(user.home, name), 'latin1')

  expect(runWavesift('doctor')).toMatchObject({ backend: 'tensorflow', compiled: true })
  const fixture = join(user.home, 'frames.h5')
  writeFileSync(fixture, readFileSync(join(CHECKOUT, 'tests/formats/fixtures/complex-gzip.h5')))
  expect(runWavesift('inspect', fixture).frames).toBeGreaterThan(0)

  writeFileSync(join(user.home, 'frames.npz'), await createLabelledFrames())
  expect(runWavesift('import', 'frames.npz', '--name', 'mine').classes).toEqual({ 0: 200, 1: 200, 2: 200 })
  const { run, metrics } = runWavesift('train', '--dataset', 'mine', '--unknown', '2', '--budget', 'smoke')
  expect(metrics.accuracy).toBeGreaterThan(0.6)
  expect(runWavesift('classify', 'frames.npz', '--run', `${run}`).frames).toHaveLength(600)
  const found = runWavesift('classify', 'scene.cf32', '--rate', `${sampleRate}`).bursts
  expect(found.length).toBeGreaterThan(bursts.length / 2)

  runWavesift('report', `${run}`, '--out', 'report.pdf')
  runWavesift('export-model', `${run}`, '--out', 'mine.model')
  expect([readHomeFile('report.pdf').slice(0, 5), readHomeFile('mine.model').slice(0, 8)]).toEqual([
    '%PDF-',
    'WAVESIFT',
  ])
})

test("the archive's window opens, in Chromium's sandbox if the system allows it, and its engine starts", async () => {
  const app = user.startOnDisplay(
    [join(unpacked, 'wavesift-app'), '--remote-debugging-pipe'],
    ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  )
  let stderr = ''
  app.stderr?.on('data', (text) => (stderr += text))
  const exited = once(app, 'exit')
  const { send, evaluate } = connectDevtools(app)

  async function checkWindow() {
    await expect
      .poll(() => evaluate('document.querySelector("h1")?.textContent'), { timeout: 120_000 })
      .toBeTruthy()
    expect((await evaluate('wavesift.call("runs.list", {})')).value).toContainEqual(
      expect.objectContaining({ origin: 'trained' }),
    )
    expect(await evaluate('wavesift.call("system.device", {})')).toMatchObject({
      value: { backend: 'tensorflow' },
    })
    if (!user.hasSandbox) return console.warn("This system does not allow Chromium's sandbox: not checked.")
    const { processInfo } = await send('SystemInfo.getProcessInfo')
    const renderer = processInfo.find(({ type }: any) => type === 'renderer').id
    // Only a sandboxed process has a second process id, in a namespace of its own.
    expect(readFileSync(`/proc/${renderer}/status`, 'utf8')).toMatch(/^NSpid:\s+\d+\t\d+/m)
  }

  try {
    await Promise.race([
      checkWindow(),
      exited.then(() => Promise.reject(new Error(`The app ended: ${stderr}`))),
    ])
  } finally {
    if (app.exitCode === null && app.signalCode === null) process.kill(-Number(app.pid), 'SIGKILL')
    await exited
  }
})

test('the archive carries what WebGPU and workers load, and every licence', () => {
  const app = join(unpacked, 'resources', 'app')
  const script = `await import('bullmq'); await import('ioredis'); await import('msgpackr'); await import('webgpu')
    await import('@tensorflow/tfjs')`
  const node = join(app, '.toolchain', 'node', 'bin', 'node')
  const loading = user.run(['sh', '-c', 'cd "$0" && "$@"', app, node, '--input-type=module', '-e', script])
  expect(loading.status, loading.stderr).toBe(0)

  const licences = readFileSync(join(unpacked, 'THIRD-PARTY-LICENCES.txt'), 'utf8')
  for (const name of [
    'better-sqlite3',
    '@vue/runtime-core',
    'naive-ui',
    '@fontsource-variable/inter',
    'libtensorflow',
    'nodejs',
    'openssl',
  ])
    expect(licences).toMatch(new RegExp(`^${name} \\d.*\\n\\n(?!The standard text)`, 'm'))
  expect(licences).toContain('Standard text: Apache-2.0')
  expect(readdirSync(unpacked)).toEqual(
    expect.arrayContaining(['LICENSE', 'LICENSE.electron.txt', 'LICENSES.chromium.html']),
  )
})

test('the .deb holds the same program, with a desktop entry, an icon and the sandbox helper', () => {
  const installed = join(directory, 'installed')
  const listing = runInCheckout('dpkg-deb', '--vextract', findArtifact('.deb'), installed)
  for (const path of ['applications/wavesift.desktop', 'icons/hicolor/512x512/apps/wavesift.png'])
    expect(listing).toContain(`./usr/share/${path}`)
  expect(runInCheckout('stat', '--format=%a', join(installed, 'opt/wavesift/chrome-sandbox'))).toBe('4755\n')
  expect(runInCheckout('dpkg-deb', '--field', findArtifact('.deb'), 'Depends')).toContain('libnss3')
  const { stdout, stderr } = user.run([join(installed, 'usr/bin/wavesift'), 'datasets', '--json'])
  expect(stdout, stderr).toContain('"mine"')
})
