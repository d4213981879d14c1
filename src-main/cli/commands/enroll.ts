import type { Command } from 'commander'
import type { Context } from '../../queries/context.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { createModelOption } from '../experimentOptions.ts'
import { addReadOptions, pickReadOptions } from '../readOptions.ts'
import { formatTable } from '../table.ts'

export function addEnrollCommand(program: Command, runCommand: CommandRunner): void {
  addReadOptions(program.command('enroll'))
    .description('make a child run that also knows one signal type for each subdirectory of captures')
    .argument('<directory>')
    .addOption(createModelOption())
    .action((directory: string, options: { run?: string }) =>
      runCommand((context) => runEnrollCommand(context, directory, options)),
    )
}

async function runEnrollCommand(
  context: Context,
  directory: string,
  options: { run?: string },
): Promise<CommandOutput> {
  const { enrollSignalTypes, listTypeDirectories } = await import('../../services/signalTypes/enroll.ts')
  const { resolveRunOrStarter } = await import('../../services/bursts/starterRun.ts')
  const directories = listTypeDirectories(directory)
  const parent = await resolveRunOrStarter(context, options.run)
  const { run, types, failures } = await enrollSignalTypes(context, {
    parent,
    directories,
    options: pickReadOptions(options),
  })
  if (failures.length > 0) process.exitCode = 2
  const rows = types.map(({ name, captureCount, examples }) => [name, captureCount, examples.length])
  return {
    json: { run: String(run.id), parent: String(parent.id), types, failures },
    text: [
      `Run ${run.id}: ${run.name}`,
      formatTable([['Signal type', 'Captures', 'Examples'], ...rows]),
      ...failures.map(({ path, message }) => `Not used: ${path}: ${message}`),
    ].join('\n'),
  }
}
