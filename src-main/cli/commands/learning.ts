import { Option, type Command } from 'commander'
import type { LearnRequest } from '../../../src-preload/contract/types/methods.ts'
import { formatCount, formatPercent } from '../../../src-preload/shared/format.ts'
import { formatLearningMetricName, formatUnmeasuredClasses } from '../../../src-preload/shared/labelText.ts'
import type { Context } from '../../queries/context.ts'
import { getLearning } from '../../store/runs/learnings.ts'
import { resolveRunReference } from '../../store/runs/runs.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { createModelOption, RUN_HELP } from '../experimentOptions.ts'
import { pickReadOptions, addReadOptions } from '../readOptions.ts'
import { formatTable } from '../table.ts'

async function runLearnCommand(
  context: Context,
  file: string,
  options: { run?: string; mode: LearnRequest['mode'] },
): Promise<CommandOutput> {
  const { teachFromFile } = await import('../../services/learning/fromFile.ts')
  const { resolveRunOrStarter } = await import('../../services/bursts/starterRun.ts')
  const parent = await resolveRunOrStarter(context, options.run)
  const child = await teachFromFile(
    context,
    parent,
    { paths: [file], options: pickReadOptions(options) },
    options.mode,
  )
  const learning = getLearning(context.workspace, child.id)
  const rows = (learning?.figures ?? []).map((figure) => [
    formatLearningMetricName(figure),
    formatCount(figure.frames),
    ...[figure.parentHits, figure.childHits].map((hits) => formatPercent(hits / figure.frames)),
  ])
  const figures = formatTable([
    ['On frames that were not taught', 'Frames', 'Before (%)', 'After (%)'],
    ...rows,
  ])
  return {
    json: { run: String(child.id), parent: String(parent.id), classes: child.classes, ...learning },
    text: [
      `Run ${child.id}: ${child.name}`,
      ...(rows.length > 0 ? [figures] : []),
      ...(learning ? formatUnmeasuredClasses(learning) : []),
    ].join('\n'),
  }
}

async function runLineageCommand(
  context: Context,
  reference: string,
  shouldAdopt: boolean,
): Promise<CommandOutput> {
  const { adoptRun } = await import('../../services/learning/adopt.ts')
  const { getLineage } = await import('../../queries/runs/lineage.ts')
  const { id } = resolveRunReference(context.workspace, reference)
  if (shouldAdopt) adoptRun(context, id)
  const family = getLineage(context.workspace, id)
  const rows = family.map(({ run, generation, learning, inUse }) => [
    run.id,
    '  '.repeat(generation) + run.name,
    learning?.mode ?? run.origin,
    inUse ? 'yes' : '',
  ])
  const runs = family.map(({ run, learning, inUse }) => ({
    run: String(run.id),
    parent: run.parentId === null ? null : String(run.parentId),
    name: run.name,
    classes: run.classes,
    learning,
    inUse,
  }))
  return { json: { runs }, text: formatTable([['Run', 'Name', 'Made by', 'In use'], ...rows]) }
}

export function addLearningCommands(program: Command, runCommand: CommandRunner): void {
  addReadOptions(program.command('learn'))
    .description(
      'make a child run that also knows the classes labelled in a dataset or annotated in a recording',
    )
    .argument('<file>')
    .addOption(createModelOption())
    .addOption(
      new Option('--mode <mode>', 'fine-tune, or add class statistics')
        .choices(['replay', 'instant'])
        .default('replay'),
    )
    .action((file, options) => runCommand((context) => runLearnCommand(context, file, options)))

  program
    .command('lineage')
    .description("list a run's family, and which run of it is in use")
    .argument('<run>', RUN_HELP)
    .action((run) => runCommand((context) => runLineageCommand(context, run, false)))

  program
    .command('adopt')
    .description('put a run in use for its family; adopt an ancestor to roll back')
    .argument('<run>', RUN_HELP)
    .action((run) => runCommand((context) => runLineageCommand(context, run, true)))
}
