// From launch to an answer, on a workspace with a dataset, two runs, labels and a study.
import { execFileSync } from 'node:child_process'
import { cpSync } from 'node:fs'
import { join } from 'node:path'
import { median } from '../src-main/common/statistics.ts'
import { withTemporaryDirectory } from '../src-main/formats/io/temporary.ts'
import { CommandLine, ROOT } from './support/command.ts'
import { flattenFigures, type Benchmarks, type Figures } from './support/figures.ts'
import { getPeakMegabytes, waitForCondition, withApp } from './support/window.ts'
import { measureMedianSeconds } from './timing.ts'

const WORKSPACE = join(ROOT, 'tests/store/fixtures/format-1')
const ROUNDS = 5

const benchmarkCommands = () =>
  withTemporaryDirectory(async (directory) => {
    const cli = new CommandLine(directory)
    cpSync(WORKSPACE, cli.workspace, { recursive: true })
    const light = {
      ...Object.fromEntries(
        ['datasets', 'runs', 'studies', 'methods', 'check'].map((name) => [name, [name]]),
      ),
      lineage: ['lineage', '1'],
      showStudy: ['study', '--show', '1'],
      inspect: ['inspect', join(ROOT, 'tests/formats/fixtures/int16-one-hot.npz')],
      reportCsv: ['report', '1', '--out', join(directory, 'report.csv')],
      reportHtml: ['report', '1', '--out', join(directory, 'report.html')],
    }
    const costs: Record<string, Figures> = {}
    for (const [name, args] of Object.entries(light)) {
      const rounds = Array.from({ length: ROUNDS }, () => cli.cost(...args))
      costs[name] = { ...rounds[0], seconds: median(rounds.map(({ seconds }) => seconds)) }
    }
    return flattenFigures({ ...costs, doctor: cli.cost('doctor') })
  })

/** As a checkout runs a command: it first checks that the set-up and the build are current. */
async function benchmarkLauncher(): Promise<Figures> {
  const seconds = (script: string) =>
    measureMedianSeconds(() => execFileSync(process.execPath, [join(ROOT, script), '--version']), ROUNDS, 1)
  return { directSeconds: seconds('out/main/cli.js'), seconds: seconds('scripts/wavesift.js') }
}

/** Until the first screen is in the page, with the time that Playwright takes to attach. */
const benchmarkWindow = () =>
  withApp(async (app) => {
    cpSync(WORKSPACE, app.workspace, { recursive: true })
    const times: number[] = []
    for (let round = 0; round <= ROUNDS; round++) {
      await app.stop()
      const started = performance.now()
      const page = await app.start({ screen: 'Survey' })
      await waitForCondition(page, `document.querySelector('main .empty')?.textContent`)
      times.push((performance.now() - started) / 1000)
    }
    const [firstSeconds, ...later] = times
    return { firstSeconds, seconds: median(later), peakMegabytes: await getPeakMegabytes(app) }
  })

export const benchmarks: Benchmarks = {
  'startup.commands': benchmarkCommands,
  'startup.launcher': benchmarkLauncher,
  'startup.window': benchmarkWindow,
}
