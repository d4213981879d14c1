import type { Command } from 'commander'
import type { Context } from '../../queries/context.ts'
import { getRecording, getRecordingIdByName } from '../../store/library/recordings.ts'
import { buildBurstOutput, addBurstOptions, type BurstOptions } from '../burstOutput.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { addDemodulateCommand } from './demodulate.ts'
import { buildStoredDatasetOutput } from './library.ts'

async function runScanCommand(
  context: Context,
  name: string,
  options: BurstOptions & { run?: string },
): Promise<CommandOutput> {
  const { setRecordingRun, completeScan, scanRecording } = await import('../../services/bursts/scanning.ts')
  const { analyzeRecording } = await import('../../services/bursts/analysis.ts')
  const { resolveRunOrStarter } = await import('../../services/bursts/starterRun.ts')
  const id = getRecordingIdByName(context.workspace, name)
  const { run, sensitivity } = options
  return buildBurstOutput(context, getRecording(context.workspace, id).path, options, async () => {
    if (run !== undefined) setRecordingRun(context, id, await resolveRunOrStarter(context, run))
    await (sensitivity ? scanRecording(context, id, sensitivity) : completeScan(context, id))
    return analyzeRecording(context, id)
  })
}

export function addBurstCommands(program: Command, runCommand: CommandRunner): void {
  addDemodulateCommand(program, runCommand)

  addBurstOptions(program.command('scan'))
    .description("list or export a library recording's bursts, with the boxes and labels given in the window")
    .argument('<recording>', 'its name')
    .option('--run <run>', 'classify its bursts from now on with this run, or with starter')
    .action((name, options) => runCommand((context) => runScanCommand(context, name, options)))

  program
    .command('burst-dataset')
    .description('make a dataset of the labelled bursts of library recordings, grouped by burst')
    .argument('<recordings...>', 'their names')
    .requiredOption('--name <name>', "the dataset's name")
    .action((names: string[], { name }) =>
      runCommand(async (context) => {
        const { createBurstDataset } = await import('../../services/bursts/datasets.ts')
        const ids = names.map((recording) => getRecordingIdByName(context.workspace, recording))
        return buildStoredDatasetOutput(context, await createBurstDataset(context, name, ids))
      }),
    )
}
