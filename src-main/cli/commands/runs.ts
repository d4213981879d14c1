import type { Command } from 'commander'
import { formatPercent, METRIC_KEYS, METRICS, MISSING } from '../../../src-preload/shared/format.ts'
import type { CommandRunner } from '../commandRunner.ts'
import { formatTable } from '../table.ts'
import { addClassifyCommand } from './classify.ts'
import { addTrainCommand } from './train.ts'

export function addRunCommands(program: Command, runCommand: CommandRunner): void {
  addTrainCommand(program, runCommand)
  addClassifyCommand(program, runCommand)
  program
    .command('runs')
    .description("list the workspace's runs")
    .action(() =>
      runCommand(async ({ workspace }) => {
        const { listRunsAtOperatingPoint } = await import('../../queries/runs/currentMetrics.ts')
        const runs = listRunsAtOperatingPoint(workspace).reverse()
        const rows = runs.map(({ id, name, experiment, acceptance, metrics }) => [
          ...[id, name, experiment?.protocol ?? MISSING, String(acceptance)],
          ...METRIC_KEYS.map((key) => formatPercent(metrics?.[key])),
        ])
        return {
          json: { runs: runs.map(({ id, ...run }) => ({ run: String(id), ...run })) },
          text: formatTable([
            ['Run', 'Name', 'Protocol', 'δ', ...METRIC_KEYS.map((key) => METRICS[key].name)],
            ...rows,
          ]),
        }
      }),
    )
}
