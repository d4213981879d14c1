import { InvalidArgumentError, type Command } from 'commander'
import type { GeneratorRequest } from '../../../src-preload/contract/library.ts'
import type { Selection } from '../../../src-preload/contract/types/formats.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import type { Context } from '../../queries/context.ts'
import { getRecordingIdByName } from '../../store/library/recordings.ts'
import type { CommandRunner } from '../commandRunner.ts'
import { buildDatasetOutput, buildRecordingOutput } from '../contentOutput.ts'
import {
  createNumberListParser,
  createNumberParser,
  parseDecibelOption,
  parseFractionOption,
  parseIntegerOption,
  parseNameList,
  parseNumberOption,
  parseSnrRange,
} from '../optionParsers.ts'
import { pickReadOptions, addReadOptions } from '../readOptions.ts'
import { formatTable } from '../table.ts'

const loadDatasetServices = () => import('../../services/library/datasets.ts')

const loadRecordingServices = () => import('../../services/library/recordings.ts')

export async function buildStoredDatasetOutput(context: Context, { id, name, findings }: Dataset) {
  return buildDatasetOutput((await loadDatasetServices()).describeDataset(context, id), findings, { name })
}

const parseRenamePairs = (text: string) =>
  parseNameList(text).map((pair) => {
    const sides = pair.split('=')
    if (sides.length !== 2 || sides.includes(''))
      throw new InvalidArgumentError(`Expected OLD=NEW,OLD=NEW; got "${pair}".`)
    return sides
  })

export function addLibraryCommands(program: Command, runCommand: CommandRunner): void {
  addReadOptions(program.command('inspect <file...>'))
    .description('say what a dataset or recording holds, without importing it')
    .action((paths: string[], parsedOptions: object) =>
      runCommand(async (context) => {
        const { requirePreviewContent, previewFiles } = await import('../../queries/library/files.ts')
        const content = requirePreviewContent(
          await previewFiles(context, { paths, options: pickReadOptions(parsedOptions) }),
        )
        if (content.kind === 'recording') return buildRecordingOutput(content)
        return buildDatasetOutput(content, content.findings, {
          format: content.format,
          audited: content.audited,
        })
      }),
    )

  addReadOptions(program.command('import <file...>'))
    .description('import files or a directory as one dataset, or list a recording in the library')
    .requiredOption('--name <name>', 'its name in the workspace')
    .option('--classes <A,B>', 'take only these classes', parseNameList)
    .option('--snr <lo:hi>', 'take only these SNRs, in dB', parseSnrRange)
    .option('--rename <OLD=NEW,...>', 'rename classes; those that get one name are merged', parseRenamePairs)
    .option('--merge-aliases', 'merge spellings of one modulation, such as QAM16 and 16QAM')
    .action((paths: string[], parsedOptions: Selection & { name: string }) =>
      runCommand(async (context) => {
        const { name, classes, snr, rename, mergeAliases } = parsedOptions
        const { importDatasetOrRecording } = await import('../../services/library/importFiles.ts')
        const selection = { classes, snr, rename, mergeAliases }
        const added = await importDatasetOrRecording(context, {
          name,
          paths,
          options: pickReadOptions(parsedOptions),
          selection,
        })
        return 'kind' in added ? buildRecordingOutput(added) : buildStoredDatasetOutput(context, added)
      }),
    )

  program
    .command('generate')
    .description('make a dataset with the built-in generator')
    .requiredOption('--name <name>', 'its name in the workspace')
    .option('--classes <A,B>', 'the modulations, or noise (default: all but noise)', parseNameList)
    .option(
      '--frames <n>',
      'frames in all, shared evenly among classes and SNRs (default: 32000)',
      parseIntegerOption,
    )
    .option('--seed <n>', 'the same seed gives the same frames (default: 1)', parseIntegerOption)
    .option(
      '--snrs <A,B>',
      'true SNRs in dB (default: 12,14,16,18)',
      createNumberListParser(parseDecibelOption),
    )
    .option('--frame-length <samples>', '(default: 128)', parseIntegerOption)
    .option('--samples-per-symbol <n>', '(default: 8)', parseNumberOption)
    .option('--roll-off <factor>', 'of the root raised cosine (default: 0.35)', parseFractionOption)
    .option(
      '--carrier-offset <cycles>',
      'the largest, in cycles a sample (default: 0.0025)',
      parseNumberOption,
    )
    .option('--clock-offset-ppm <ppm>', 'the largest (default: 250)', createNumberParser({ unit: 'ppm' }))
    .option('--no-multipath', 'leave out the fading')
    .action((request: GeneratorRequest) =>
      runCommand(async (context) =>
        buildStoredDatasetOutput(
          context,
          await (await loadDatasetServices()).generateDataset(context, request),
        ),
      ),
    )

  program
    .command('recordings')
    .description("list the workspace's recordings")
    .action(() =>
      runCommand(async (context) => {
        const recordings = (await loadRecordingServices()).listRecordings(context)
        const rows = recordings.map(({ name, samples, path, missing }) => [
          name,
          samples,
          missing ? `${path} (missing)` : path,
        ])
        return { json: { recordings }, text: formatTable([['Name', 'Samples', 'File'], ...rows]) }
      }),
    )

  program
    .command('relink <name> <file>')
    .description('point a recording at the new path of its file')
    .action((name: string, path: string) =>
      runCommand(async (context) => {
        const { relinkRecording } = await loadRecordingServices()
        return buildRecordingOutput(
          await relinkRecording(context, getRecordingIdByName(context.workspace, name), path),
        )
      }),
    )

  program
    .command('datasets')
    .description("list the workspace's datasets")
    .action(() =>
      runCommand(async ({ workspace }) => {
        const { listDatasets } = await import('../../store/library/datasets.ts')
        const datasets = listDatasets(workspace)
        const rows = datasets.map(({ name, frameCount, classes }) => [name, frameCount, classes.length])
        return { json: { datasets }, text: formatTable([['Name', 'Frames', 'Classes'], ...rows]) }
      }),
    )
}
