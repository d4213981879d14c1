import { spawnSync } from 'node:child_process'
import { resolve } from 'node:path'

export const CLI = resolve(import.meta.dirname, '../../out/main/cli.js')

/** The built command line on one workspace. */
export function createCliRunner(workspace: string) {
  const run = (...args: string[]) =>
    spawnSync(process.execPath, [CLI, ...args, '--workspace', workspace], {
      encoding: 'utf8',
      maxBuffer: 1 << 28,
    })
  /** Throws unless the command succeeds. */
  const json = (...args: string[]) => {
    const { status, stdout, stderr } = run(...args, '--json')
    if (status !== 0) throw new Error(`wavesift ${args.join(' ')} ended with ${status}: ${stderr}`)
    return JSON.parse(stdout)
  }
  return { run, json }
}
