import type { Command } from 'commander'
import { extname, resolve } from 'node:path'
import { InputError } from '../../common/errors.ts'
import type { Context } from '../../queries/context.ts'
import { getDatasetByName } from '../../store/library/datasets.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'

async function exportLabels(
  context: Context,
  { dataset, out }: { dataset: string; out: string },
): Promise<CommandOutput> {
  const { exportLabelledFrames, LABEL_FORMATS } = await import('../../services/labels/export.ts')
  const format = LABEL_FORMATS.find((name) => extname(out).toLowerCase() === `.${name}`)
  if (!format) throw new InputError(`The name "${out}" must end in .npz or .csv.`)
  const path = resolve(out)
  const frames = await exportLabelledFrames(
    context,
    { datasetId: getDatasetByName(context.workspace, dataset).id },
    path,
    format,
  )
  return { json: { path, frames }, text: path }
}

export function addLabelCommands(program: Command, runCommand: CommandRunner): void {
  program
    .command('export-labels')
    .description('write the frames of a dataset that were labelled in Review')
    .requiredOption('--dataset <name>')
    .requiredOption('--out <file>', 'ending in .npz or .csv')
    .action((options) => runCommand((context) => exportLabels(context, options)))
}
