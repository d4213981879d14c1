#!/usr/bin/env node
// The `wavesift` command: sets up and builds if needed, then runs the command line.
import './setup/nodeVersion.js'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ensureBuild } from './setup/build.js'
import { ensureElectron } from './setup/electron.js'
import { ensureUserCopy, isGlobalInstall } from './setup/globalInstall.js'
import { ensurePackages } from './setup/packages.js'
import { runMain, runInForeground, root } from './setup/process.js'
import { ensureTensorflow } from './setup/tensorflow.js'

// The copy's own command ends the process.
if (isGlobalInstall) await import(pathToFileURL(join(ensureUserCopy(), 'scripts', 'wavesift.js')).href)

await runMain(() => {
  ensurePackages()
  ensureTensorflow()
  ensureElectron()
  ensureBuild()
  // `npm run` changes directory to the checkout, but the user's paths are relative to where they typed the command.
  const cwd = process.env.npm_lifecycle_event === 'wavesift' ? process.env.INIT_CWD : undefined
  const commandLine = [join(root, 'out', 'main', 'cli.js'), ...process.argv.slice(2)]
  return runInForeground(process.execPath, commandLine, { cwd })
})
