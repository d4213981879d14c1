import { Option, type Command } from 'commander'
import { resolve } from 'node:path'
import type { StudyRequest } from '../../../src-preload/contract/studies.ts'
import { InputError } from '../../common/errors.ts'
import type { Context } from '../../queries/context.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { renderDocumentText } from '../documentText.ts'
import {
  createAcceptanceOption,
  createBudgetOption,
  createProtocolOption,
  createRepeatableParser,
} from '../experimentOptions.ts'
import {
  parseIntegerOption,
  parseNameList,
  createNumberListParser,
  parseFractionOption,
  parseSnrRange,
} from '../optionParsers.ts'
import { printPdf } from '../printPdf.ts'
import { formatTable } from '../table.ts'
import { buildEstimateOutput } from './train.ts'
import { printWarnings } from '../contentOutput.ts'

interface StudyOptions extends Partial<StudyRequest> {
  dataset?: string
  unknown?: StudyRequest['unknownSets']
  snr?: StudyRequest['snrBands']
  leaveOut?: string[]
  estimate?: boolean
  resume?: number
  show?: number
  out?: string
}

const PLANNING_OPTIONS = [
  'dataset',
  'methods',
  'unknown',
  'leaveOut',
  'snr',
  'trainingFractions',
  'seeds',
  'protocol',
  'budget',
  'acceptance',
  'name',
  'estimate',
]

const createOptionalParser =
  <Value>(parse: (text: string) => Value) =>
  (text: string) =>
    text === 'all' ? null : parse(text)

export function addStudyCommands(program: Command, runCommand: CommandRunner): void {
  program
    .command('study')
    .description('train a grid, or a ready-made study of either paper, and give mean ± spread')
    .argument('[kind]', 'see `wavesift studies`', 'grid')
    .option('--dataset <name>', 'a dataset of the workspace')
    .option('--methods <ids>', 'as A,B', parseNameList)
    .option(
      '--unknown <classes>',
      'a set of unknown classes, as A,B; may be repeated',
      createRepeatableParser(parseNameList),
    )
    .option('--leave-out <classes>', 'classes to use for nothing', parseNameList)
    .option(
      '--snr <lo:hi>',
      'an SNR band, or all; may be repeated',
      createRepeatableParser(createOptionalParser(parseSnrRange)),
    )
    .option(
      '--training-fractions <fractions>',
      'as 0.05,0.2,all',
      createNumberListParser(createOptionalParser(parseFractionOption)),
    )
    .option('--seeds <seeds>', 'as 1,2,3', createNumberListParser(parseIntegerOption))
    .addOption(createProtocolOption())
    .addOption(createBudgetOption())
    .addOption(createAcceptanceOption())
    .option('--name <name>', "the study's name")
    .option('--estimate', 'only say how long it would take')
    .addOption(
      new Option('--resume <id>', 'resume an interrupted study')
        .argParser(parseIntegerOption)
        .conflicts(PLANNING_OPTIONS),
    )
    .addOption(
      new Option('--show <id>', 'give the results so far')
        .argParser(parseIntegerOption)
        .conflicts([...PLANNING_OPTIONS, 'resume']),
    )
    .option('--out <file>', 'also write tables and charts to .html, .pdf, .csv or .json')
    .action((kind: string, options: StudyOptions) =>
      runCommand((context) => runStudyCommand(context, kind, options)),
    )

  program
    .command('studies')
    .description("list the ready-made studies, and the workspace's own")
    .action(() => runCommand(listStudies))
}

async function buildStudyRequest(
  { workspace }: Context,
  kind: string,
  options: StudyOptions,
): Promise<StudyRequest> {
  if (options.dataset === undefined) throw new InputError('--dataset is required to start a study.')
  const { getDatasetByName } = await import('../../store/library/datasets.ts')
  const { proposeStudy } = await import('../../queries/studies/planning.ts')
  const proposed = proposeStudy(workspace, kind, getDatasetByName(workspace, options.dataset).id)
  // What was given overrides what the study's kind proposes for the same class.
  const {
    unknown = proposed.unknownSets.map((names) => names.filter((name) => !options.leaveOut?.includes(name))),
    snr = proposed.snrBands,
    leaveOut = proposed.leftOut.filter((name) => !unknown.flat().includes(name)),
  } = options
  return { ...proposed, ...options, unknownSets: unknown, snrBands: snr, leftOut: leaveOut }
}

async function runStudyCommand(
  context: Context,
  kind: string,
  options: StudyOptions,
): Promise<CommandOutput> {
  const { workspace } = context
  const { resolveDocumentFormat, writeDocument } = await import('../../queries/documents/write.ts')
  const { estimateStudy } = await import('../../queries/studies/planning.ts')
  const { buildStudyResults } = await import('../../queries/studies/results.ts')
  const { queueStudy, requeueStudy, runStudy } = await import('../../services/training/studies.ts')
  const path = options.out === undefined ? undefined : resolve(options.out)
  if (path) resolveDocumentFormat(path)

  let id = options.show ?? options.resume
  let warnings: string[] = []
  if (id === undefined) {
    const request = await buildStudyRequest(context, kind, options)
    const { listNoiseClassWarnings } = await import('../../queries/experiments/noiseWarnings.ts')
    warnings = listNoiseClassWarnings(workspace, request.datasetId, request.unknownSets.flat())
    printWarnings(warnings)
    if (options.estimate) return buildEstimateOutput(await estimateStudy(context, request))
    if (request.budget === 'paper')
      console.error(buildEstimateOutput(await estimateStudy(context, request)).text)
    id = queueStudy(context, request)
    console.error(`This is study ${id}. If it is interrupted, resume it with: wavesift study --resume ${id}`)
  }
  if (options.resume !== undefined) requeueStudy(context, id)
  if (options.show === undefined) await runStudy(context, id)

  const results = await buildStudyResults(context, id)
  if (path) await writeDocument({ workspace, printPdf }, path, results)
  for (const { name, failure } of results.data.failures) console.error(`error: ${name}: ${failure}`)
  if (results.data.failures.length > 0) process.exitCode = 1
  return { json: { ...results.data, path, warnings }, text: renderDocumentText(results.document) }
}

async function listStudies({ workspace }: Context): Promise<CommandOutput> {
  const { STUDY_KINDS } = await import('../../queries/studies/kinds.ts')
  const studies = (await import('../../store/training/studies.ts')).listStudies(workspace)
  const kinds = STUDY_KINDS.map(({ id, name, description }) => ({ id, name, description }))
  const text = [
    formatTable([['Kind', ''], ...kinds.map(({ id, description }) => [id, description])]),
    formatTable([
      ['Study', 'Name', 'State', 'Finished'],
      ...studies.map(({ id, name, state, finished, total }) => [id, name, state, `${finished} of ${total}`]),
    ]),
  ]
  return { json: { kinds, studies }, text: text.join('\n\n') }
}
