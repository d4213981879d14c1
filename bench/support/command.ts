import { execFileSync } from 'node:child_process'
import { mkdtempSync, readdirSync, readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { sum } from '../../src-main/common/statistics.ts'

/** What peak.js records of a process. */
type Usage = Record<'kilobytes' | 'microseconds', number>

export const ROOT = resolve(import.meta.dirname, '../..')

/** The built command line on a new workspace in `directory`, or on the one given. */
export class CommandLine {
  private readonly directory: string
  readonly workspace: string

  constructor(directory: string, workspace = mkdtempSync(join(directory, 'workspace'))) {
    this.directory = directory
    this.workspace = workspace
  }

  /** From the command's start to its exit. The memory is the sum of its processes' peaks. */
  run<Json = Record<string, unknown>>(args: (string | number)[], variables: NodeJS.ProcessEnv = {}) {
    const peaks = mkdtempSync(join(this.directory, 'peaks'))
    const hook = new URL('peak.js', import.meta.url)
    const env = {
      ...process.env,
      ...variables,
      NODE_OPTIONS: `--import=${hook}`,
      WAVESIFT_PEAK_DIRECTORY: peaks,
    }
    const all = [join(ROOT, 'out/main/cli.js'), ...args.map(String), '--json', '--workspace', this.workspace]
    const started = performance.now()
    const output = execFileSync(process.execPath, all, {
      env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 29,
    })
    const seconds = (performance.now() - started) / 1000
    const usages = readdirSync(peaks).map((file): Usage =>
      JSON.parse(readFileSync(join(peaks, file), 'utf8')),
    )
    const total = (key: keyof Usage) => sum(usages.map((usage) => usage[key]))
    const cost = {
      seconds,
      processorSeconds: total('microseconds') / 1e6,
      peakMegabytes: (total('kilobytes') * 1024) / 1e6,
    }
    return { cost, json: JSON.parse(output) as Json }
  }

  cost(...args: (string | number)[]) {
    return this.run(args).cost
  }
}
