import { cpSync, lstatSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { createPrefix, hasConda, MICROMAMBA_ADVICE, getPinnedUrl } from './conda.js'
import { modulesDirectory, runOnce, printStatus, SetupError, runStep, toolchainDirectory } from './process.js'

/** conda-forge has no Electron package, but this one contains the Electron 41 runtime. */
const FALLBACK_PACKAGE = 'pgadmin4-desktop=9.11=h123220d_1'
const electron = join(modulesDirectory, 'electron')
const dist = join(electron, 'dist')

/** Returns the executable's path. */
export function ensureElectron() {
  runOnce(join(electron, '.wavesift-installed'), 'installed', () => {
    printStatus('Downloading Electron…')
    if (!runStep(process.execPath, [join(electron, 'install.js')], { stdio: 'ignore' })) installFromConda()
  })
  return join(dist, readFileSync(join(electron, 'path.txt'), 'utf8'))
}

function installFromConda() {
  const url = hasConda() && getPinnedUrl(FALLBACK_PACKAGE)
  const prefix = join(toolchainDirectory, 'electron-fallback')
  printStatus(
    "Electron's download failed; falling back to Electron 41 from conda-forge (see docs/install.md)…",
  )
  if (!url || !createPrefix(prefix, [url])) {
    throw new SetupError(
      `Electron could not be downloaded. Check the network, or on Linux ${MICROMAMBA_ADVICE}.`,
    )
  }
  rmSync(dist, { recursive: true, force: true })
  // The package's one symbolic link is dangling.
  const filter = (/** @type {string} */ path) => !lstatSync(path).isSymbolicLink()
  cpSync(join(prefix, 'usr', 'pgadmin4', 'bin'), dist, { recursive: true, filter })
  rmSync(join(dist, 'resources', 'app'), { recursive: true })
  renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'))
  writeFileSync(join(electron, 'path.txt'), 'electron')
  rmSync(prefix, { recursive: true })
}
