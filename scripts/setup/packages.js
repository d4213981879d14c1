import { createHash } from 'node:crypto'
import { copyFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { modulesDirectory, printStatus, root, runOnce, runStep, SetupError } from './process.js'

/** npm never packs package-lock.json, and npm 12 ignores npm-shrinkwrap.json, so the package contains this copy. */
export const PACKED_LOCK_FILE = join(root, 'scripts', 'setup', 'packed-lock.json')

export function ensurePackages() {
  const lockFile = join(root, 'package-lock.json')
  const lockHash = createHash('sha256').update(readFileSync(lockFile))
  runOnce(join(modulesDirectory, '.wavesift-packages'), lockHash.digest('hex'), () => {
    printStatus('Installing npm packages…')
    // Install scripts are disabled: the two packages with native binaries have their own set-up steps.
    const command = 'npm ci --ignore-scripts --include=dev --no-audit --no-fund --loglevel=error'
    if (!runStep(command, [], { shell: true })) throw new SetupError('"npm ci" failed; its message is above.')
    copyFileSync(lockFile, PACKED_LOCK_FILE)
  })
}
