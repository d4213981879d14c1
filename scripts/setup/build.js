import { createHash } from 'node:crypto'
import { readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { modulesDirectory, runOnce, root, printStatus, SetupError, runStep } from './process.js'

const SOURCE_DIRECTORIES = ['src-main', 'src-preload', 'src-renderer']
const BUILD_CONFIG_FILES = ['package-lock.json', 'electron.vite.config.ts']

/** Builds when a source has changed since the last build. */
export function ensureBuild() {
  runOnce(join(root, 'out', '.wavesift-build'), computeSourceFingerprint(), () => {
    printStatus('Building…')
    const builder = join(modulesDirectory, 'electron-vite', 'bin', 'electron-vite.js')
    if (!runStep(process.execPath, [builder, 'build', '--logLevel', 'warn'])) {
      throw new SetupError('The build failed; its message is above.')
    }
  })
}

function computeSourceFingerprint() {
  const sources = SOURCE_DIRECTORIES.flatMap((directory) =>
    readdirSync(join(root, directory), { recursive: true, encoding: 'utf8' }).map((file) =>
      join(directory, file),
    ),
  )
  const hash = createHash('sha256')
  for (const file of [...sources, ...BUILD_CONFIG_FILES])
    hash.update(`${file} ${statSync(join(root, file)).mtimeMs}`)
  return hash.digest('hex')
}
