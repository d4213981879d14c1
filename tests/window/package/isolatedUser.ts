import { spawn, spawnSync, type StdioOptions } from 'node:child_process'
import { chmodSync, mkdirSync, symlinkSync } from 'node:fs'
import { join, resolve } from 'node:path'

export const CHECKOUT = resolve(import.meta.dirname, '../../..')

const NOBODY = 65534
const findExecutable = (program: string) =>
  spawnSync('sh', ['-c', `command -v ${program}`], { encoding: 'utf8' }).stdout.trim()

const ISOLATE = ['--mount', '--net', 'sh', '-c', 'mount -t tmpfs tmpfs "$0" && exec "$@"', CHECKOUT]
const AS_NOBODY = ['setpriv', `--reuid=${NOBODY}`, `--regid=${NOBODY}`, '--clear-groups']
const AS_MAPPED_NOBODY = ['unshare', `--map-user=${NOBODY}`, `--map-group=${NOBODY}`]

/** The strictest first. Containers often forbid namespaces, and only root may change its user id. */
const CONFINEMENTS = [
  ['unshare', ...ISOLATE, ...AS_NOBODY],
  ['unshare', '--map-root-user', ...ISOLATE, ...AS_MAPPED_NOBODY],
  AS_NOBODY,
  [],
]

/**
 * An ordinary user whose PATH has no Node. As far as this system allows, they are in namespaces where there is no
 * network and the checkout is an empty directory.
 */
export class IsolatedUser {
  readonly home: string
  readonly isIsolated: boolean
  /** Chromium's sandbox takes namespaces that an ordinary user makes. */
  readonly hasSandbox: boolean
  private readonly env: string[]
  private confinement: string[] = []

  constructor(directory: string) {
    const bin = join(directory, 'bin')
    mkdirSync((this.home = join(directory, 'user home')))
    mkdirSync(bin)
    for (const path of [directory, bin]) chmodSync(path, 0o755)
    chmodSync(this.home, 0o777)
    for (const program of ['sh', 'dirname', 'readlink', 'id', 'ls', 'cat'])
      symlinkSync(findExecutable(program), join(bin, program))
    this.env = [`HOME=${this.home}`, `PATH=${bin}`]

    const canRun = (...command: string[]) => this.run(command).status === 0
    for (this.confinement of CONFINEMENTS) if (canRun('sh', '-c', 'test -w "$HOME"')) break
    this.isIsolated = this.confinement.includes(CHECKOUT)
    this.hasSandbox =
      canRun('sh', '-c', 'test "$(id -u)" != 0') &&
      canRun(findExecutable('unshare'), '--map-root-user', '--pid', '--net', '--fork', 'id')
    if (!this.hasSandbox) this.env.push('ELECTRON_DISABLE_SANDBOX=1')
  }

  run(command: string[]) {
    const [program, ...args] = this.wrapCommand(command)
    return spawnSync(program, args, { cwd: this.home, encoding: 'utf8', maxBuffer: 1 << 28 })
  }

  startOnDisplay(command: string[], stdio: StdioOptions) {
    const [program, ...args] = this.wrapCommand([`DISPLAY=${process.env.DISPLAY}`, ...command])
    return spawn(program, args, { cwd: this.home, stdio, detached: true })
  }

  private wrapCommand(command: string[]): string[] {
    return [...this.confinement, 'env', '-i', ...this.env, ...command]
  }
}
