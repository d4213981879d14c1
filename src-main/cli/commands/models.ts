import type { Command } from 'commander'
import { resolve } from 'node:path'
import type { Context } from '../../queries/context.ts'
import { resolveRunReference } from '../../store/runs/runs.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { RUN_HELP } from '../experimentOptions.ts'

async function runExportModelCommand(
  context: Context,
  reference: string,
  { out, withSamples }: { out: string; withSamples?: boolean },
): Promise<CommandOutput> {
  const models = await import('../../services/learning/models.ts')
  const path = resolve(out)
  await models.exportModel(context, resolveRunReference(context.workspace, reference), path, { withSamples })
  return { json: { path }, text: path }
}

async function runImportModelCommand(context: Context, file: string, name?: string): Promise<CommandOutput> {
  const models = await import('../../services/learning/models.ts')
  const run = await models.importModel(context, file, name)
  const { classes, frameLength, acceptance } = run
  return {
    json: { run: String(run.id), name: run.name, classes, frameLength, acceptance },
    text: `Run ${run.id}: ${run.name}, for frames of ${frameLength} samples of ${classes.join(', ')}`,
  }
}

export function addModelCommands(program: Command, runCommand: CommandRunner): void {
  program
    .command('export-model')
    .description("write a run's model, with its input contract and thresholds, as one file")
    .argument('<run>', RUN_HELP)
    .requiredOption('--out <file>')
    .option('--with-samples', 'include frames of the training data, for replay and for nearest examples')
    .action((run, options) => runCommand((context) => runExportModelCommand(context, run, options)))

  program
    .command('import-model')
    .description('add an exported model to the workspace as a run')
    .argument('<file>')
    .option('--name <name>', "the run's name (default: the file's)")
    .action((file, { name }) => runCommand((context) => runImportModelCommand(context, file, name)))
}
