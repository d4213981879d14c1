import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

/** How to start the Electron side with `args`. A package's launcher names its executable. */
export function getElectronCommand(args: string[]) {
  const packaged = process.env.WAVESIFT_APP
  // Under plain Node, the `electron` package's one export is the path of its executable.
  const executable: string = packaged ?? createRequire(import.meta.url)('electron')
  const app = packaged ? [] : [join(dirname(process.argv[1]), '..', '..')]
  // Chromium's sandbox refuses to start as root.
  const sandbox = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  return {
    executable,
    args: [...app, ...args, ...sandbox],
    env: { ...process.env, ELECTRON_RUN_AS_NODE: undefined },
  }
}
