// Entry point of every npm script: runs the set-up steps that the task requires, so each works in a fresh clone.
import './setup/nodeVersion.js'
import { join } from 'node:path'
import { ensureBuild } from './setup/build.js'
import { ensureElectron } from './setup/electron.js'
import { ensurePackages } from './setup/packages.js'
import { ensureQueueServer } from './setup/queueServer.js'
import { runMain, runInForeground, modulesDirectory, root } from './setup/process.js'
import { requireDesktopLibraries, requireTestPrograms } from './setup/system.js'
import { ensureTensorflow } from './setup/tensorflow.js'

const [taskName = '', ...args] = process.argv.slice(2)

/** @param {string[]} nodeArgs @param {NodeJS.ProcessEnv} [env] */
const runNode = (nodeArgs, env) =>
  runInForeground(process.execPath, [...nodeArgs, ...args], { cwd: root, env: { ...process.env, ...env } })

/** @param {string} script Relative to node_modules. @param {string[]} toolArgs */
const runTool = (script, ...toolArgs) => runNode([join(modulesDirectory, script), ...toolArgs])

/** @param {string} script */
async function runTensorflowScript(script) {
  const { getTensorflowEnvironment } = await import('../src-main/engine/native/environment.ts')
  return runNode([script], getTensorflowEnvironment())
}

function installBinaries(shouldRetry = false) {
  ensureTensorflow(shouldRetry)
  return ensureElectron()
}

function buildApp() {
  const electron = installBinaries()
  requireDesktopLibraries(electron)
  ensureBuild()
  return electron
}

function prepareTests() {
  buildApp()
  requireTestPrograms()
  ensureQueueServer()
}

function startApp() {
  // Chromium's sandbox refuses to start as root.
  const sandboxArgs = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return runInForeground(buildApp(), [root, ...sandboxArgs, ...args], { cwd: process.env.INIT_CWD })
}

const runUnitTests = () => runTool('vitest/vitest.mjs', 'run')
const runWindowTests = () => runTool('@playwright/test/cli.js', 'test')

/** @type {Record<string, { prepare?: () => unknown, run?: () => Promise<number> }>} */
const TASKS = {
  setup: { prepare: () => installBinaries(true) },
  // A script named `build` makes npm's global install from git link to a directory that it then deletes.
  compile: { prepare: buildApp },
  start: { run: startApp },
  package: { prepare: buildApp, run: () => runNode(['scripts/package/main.ts']) },
  test: { prepare: prepareTests, run: async () => (await runUnitTests()) || runWindowTests() },
  unit: { prepare: prepareTests, run: runUnitTests },
  window: { prepare: prepareTests, run: runWindowTests },
  bench: { prepare: buildApp, run: () => runTensorflowScript('bench/main.ts') },
  bundle: { prepare: installBinaries, run: () => runTensorflowScript('bench/bundle/build.ts') },
  quality: { prepare: installBinaries, run: () => runTensorflowScript('bench/quality/main.ts') },
  starter: { prepare: installBinaries, run: () => runTensorflowScript('scripts/starter.ts') },
  'signal-types': { run: () => runNode(['scripts/signalTypes.ts']) },
  lint: { run: () => runTool('eslint/bin/eslint.js', '--max-warnings', '0') },
  layers: {
    run: () =>
      runTool('dependency-cruiser/bin/dependency-cruiser.mjs', 'src-main', 'src-preload', 'src-renderer'),
  },
  typecheck: { run: () => runTool('vue-tsc/bin/vue-tsc.js', '--noEmit') },
  format: { run: () => runTool('prettier/bin/prettier.cjs', '--write', '--log-level', 'warn', '.') },
  'format-check': { run: () => runTool('prettier/bin/prettier.cjs', '--check', '.') },
}

await runMain(async () => {
  const task = TASKS[taskName]
  if (!task) throw new Error(`Unknown task "${taskName}"; expected one of ${Object.keys(TASKS).join(', ')}.`)
  ensurePackages()
  task.prepare?.()
  return (await task.run?.()) ?? 0
})
