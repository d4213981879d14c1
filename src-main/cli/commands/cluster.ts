import type { Command } from 'commander'
import { formatCount, formatPercent } from '../../../src-preload/shared/format.ts'
import type { Context } from '../../queries/context.ts'
import { createSensitivityOption, type BurstOptions } from '../burstOutput.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { createAcceptanceOption, createModelOption } from '../experimentOptions.ts'
import { pickReadOptions, addReadOptions } from '../readOptions.ts'
import { formatTable } from '../table.ts'

interface ClusteringResult {
  rejected: number
  clusters: { members: number[]; nearest: { name: string; share: number } | null }[]
}

function formatClusterTable(
  { rejected, clusters }: ClusteringResult,
  total: number,
  itemKind: string,
  getItemNumber = (index: number) => index,
) {
  const rows = clusters.map(({ members, nearest }, index) => [
    index + 1,
    formatCount(members.length),
    `${nearest?.name} (${formatPercent(nearest?.share, 0)}%)`,
    members.slice(0, 3).map(getItemNumber).join(', '),
  ])
  return [
    `${formatCount(rejected)} of ${formatCount(total)} ${itemKind} were rejected.`,
    formatTable([['Cluster', 'Members', 'Nearest known class', `Typical ${itemKind}`], ...rows]),
  ].join('\n')
}

async function runClusterCommand(
  context: Context,
  path: string,
  options: Pick<BurstOptions, 'sensitivity'> & { run?: string; acceptance?: number },
): Promise<CommandOutput> {
  const { serializeAnalysis } = await import('../../queries/bursts/serialize.ts')
  const { analyzeFile } = await import('../../services/bursts/analysis.ts')
  const { resolveModelReference } = await import('../../queries/runs/starter.ts')
  const { dispatchByFileKind, omitLabelColumns } = await import('../../queries/library/files.ts')
  const { clusterBursts, clusterFile } = await import('../../services/review/clusterFile.ts')
  const model = resolveModelReference(context, options)
  return dispatchByFileKind<CommandOutput>(
    context,
    omitLabelColumns({ paths: [path], options: pickReadOptions(options) }),
    {
      async dataset(file) {
        const clustering = await clusterFile(context, model, file)
        const { run, acceptance } = model
        return {
          json: { run, acceptance, ...clustering },
          text: formatClusterTable(clustering, clustering.frames, 'frames'),
        }
      },
      async recording(file) {
        const analysis = await analyzeFile(context, file, model, options.sensitivity)
        const clustering = await clusterBursts(context, analysis)
        const text = formatClusterTable(
          clustering,
          analysis.bursts.length,
          'bursts',
          (index) => analysis.bursts[index].number,
        )
        return { json: { ...serializeAnalysis(analysis), ...clustering }, text }
      },
    },
  )
}

export function addClusterCommand(program: Command, runCommand: CommandRunner): void {
  addReadOptions(program.command('cluster'))
    .description('sort the frames or bursts that a run rejects into candidate classes')
    .argument('<file>')
    .addOption(createModelOption())
    .addOption(createSensitivityOption())
    .addOption(createAcceptanceOption())
    .action((file, options) => runCommand((context) => runClusterCommand(context, file, options)))
}
