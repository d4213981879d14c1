// `npm install -g` leaves only the sources, in a directory that may be read-only. Each user builds a copy of their own.
import { cpSync, readFileSync, rmSync, statSync } from 'node:fs'
import { homedir } from 'node:os'
import { basename, dirname, join } from 'node:path'
import { PACKED_LOCK_FILE } from './packages.js'
import { runOnce, root, printStatus } from './process.js'

export const isGlobalInstall = basename(dirname(root)) === 'node_modules'

/** Returns the copy's directory. After an update its sources are replaced, and its downloads are kept. */
export function ensureUserCopy() {
  const data = process.env.XDG_DATA_HOME || process.env.LOCALAPPDATA || join(homedir(), '.local', 'share')
  const copy = join(data, 'wavesift')
  const manifest = join(root, 'package.json')
  runOnce(
    join(copy, '.wavesift-source'),
    `${root} ${statSync(manifest).mtimeMs} ${statSync(manifest).birthtimeMs}`,
    () => {
      printStatus(`Setting up Wavesift in ${copy}. This happens once, and needs the network.`)
      cpSync(PACKED_LOCK_FILE, join(copy, 'package-lock.json'))
      for (const entry of ['package.json', ...JSON.parse(readFileSync(manifest, 'utf8')).files]) {
        rmSync(join(copy, entry), { recursive: true, force: true })
        cpSync(join(root, entry), join(copy, entry), { recursive: true })
      }
    },
  )
  return copy
}
