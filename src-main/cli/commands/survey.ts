import type { Command } from 'commander'
import { resolve } from 'node:path'
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { formatCount, MISSING } from '../../../src-preload/shared/format.ts'
import * as text from '../../../src-preload/shared/signalText.ts'
import { ACCEPTANCE_SPEC } from '../../../src-preload/shared/typedNumbers.ts'
import { InputError } from '../../common/errors.ts'
import type { Context } from '../../queries/context.ts'
import { withStatementCache } from '../../store/database/statementCache.ts'
import { listSurveys, updateSurvey } from '../../store/surveys/surveys.ts'
import { runTransaction } from '../../store/workspace.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { createModelOption } from '../experimentOptions.ts'
import { createNumberParser } from '../optionParsers.ts'
import { printPdf } from '../printPdf.ts'
import { addReadOptions, pickReadOptions } from '../readOptions.ts'
import { formatTable } from '../table.ts'

interface SurveyOptions {
  run?: string
  out?: string
  name?: string
  baseline?: string
  acceptance?: number
}

export function addSurveyCommands(program: Command, runCommand: CommandRunner): void {
  addReadOptions(program.command('survey'))
    .description('list the known and the new signals in many captures')
    .argument('<paths...>', 'captures, or directories that are searched with their subdirectories')
    .addOption(createModelOption())
    .option('--out <file>', 'write the report, ending in .pdf, .html, .csv or .json')
    .option('--name <name>', "the survey's name (default: that of the directory)")
    .option('--baseline <survey>', 'the name of an earlier survey to compare with')
    .option(
      '--acceptance <fraction>',
      "δ, the fraction of a type's own bursts to accept",
      createNumberParser(ACCEPTANCE_SPEC),
    )
    .action((paths: string[], options: SurveyOptions) =>
      runCommand((context) => runSurveyCommand(context, paths, options)),
    )

  program
    .command('signals')
    .description('list the signal library, after importing or exporting it')
    .option('--import <file>', 'add the types of a library file')
    .option('--export <file>', 'write the library as one file')
    .action((options: { import?: string; export?: string }) =>
      runCommand((context) => runSignalsCommand(context, options)),
    )
}

function findBaselineId({ workspace }: Context, name: string): number {
  const surveys = listSurveys(workspace)
  const baseline = surveys.find((survey) => survey.name === name)
  if (baseline) return baseline.id
  const names = surveys.map((survey) => `"${survey.name}"`).join(', ')
  throw new InputError(
    `--baseline must name a survey of the workspace (${names || 'it has none'}); got "${name}".`,
  )
}

/** The same paths with the same options continue the same survey, so only what has changed is scanned. */
async function scanPaths(context: Context, paths: string[], options: SurveyOptions): Promise<number> {
  const { workspace } = context
  const sources = await import('../../services/surveys/sources.ts')
  const { scanSurvey } = await import('../../services/surveys/scanning.ts')
  const { importRunTypes } = await import('../../services/surveys/libraryFile.ts')
  const { resolveDefaultRun, resolveRunOrStarter } = await import('../../services/bursts/starterRun.ts')
  const { name, acceptance } = options
  const files = await sources.findCaptures(paths)
  const baselineId = options.baseline === undefined ? undefined : findBaselineId(context, options.baseline)
  const run = await (options.run ? resolveRunOrStarter(context, options.run) : resolveDefaultRun(context))
  if (options.run) importRunTypes(context, run)
  const settings = { options: pickReadOptions(options), runId: options.run ? run.id : null }
  const surveyId = runTransaction(workspace, () => {
    const id =
      sources.findIdenticalSurvey(workspace, paths, settings)?.id ??
      sources.createSurvey(context, paths, settings)
    updateSurvey(workspace, id, { name, baselineId, acceptance })
    return id
  })
  await sources.retainFiles(context, surveyId, files)
  await sources.queueFiles(context, surveyId, [], files)
  await scanSurvey(context, surveyId, run)
  return surveyId
}

const formatSignalTable = (signals: Signal[]) =>
  formatTable([
    [
      'Signal',
      'Status',
      'Modulation',
      'Line code',
      'Frequency',
      'Bandwidth',
      'Symbol rate',
      'Bursts',
      'Captures',
      'Last seen',
    ],
    ...signals.map((signal) => [
      signal.name,
      [text.STATUS_NAMES[signal.status], signal.change && text.CHANGE_NAMES[signal.change]]
        .filter(Boolean)
        .join(', '),
      signal.modulation ?? MISSING,
      signal.lineCode ?? MISSING,
      text.formatSignalFrequency(signal),
      text.formatMeasurement(signal.bandwidthHz, 'Hz'),
      text.formatMeasurement(signal.symbolRateHz, 'Bd'),
      formatCount(signal.burstCount),
      formatCount(signal.captureCount),
      text.formatSightingTime(signal.lastSeen, 'short'),
    ]),
  ])

async function runSurveyCommand(
  context: Context,
  givenPaths: string[],
  options: SurveyOptions,
): Promise<CommandOutput> {
  const { resolveDocumentFormat } = await import('../../queries/documents/write.ts')
  const { getSurveyOverview } = await import('../../queries/surveys/overview.ts')
  const { serializeCaptureBursts } = await import('../../queries/surveys/recordings.ts')
  const { serializeSignal } = await import('../../queries/surveys/serialize.ts')
  const { listCaptures } = await import('../../store/surveys/captures.ts')
  const reportPath = options.out && resolve(options.out)
  if (reportPath) resolveDocumentFormat(reportPath)
  const surveyId = await scanPaths(context, [...new Set(givenPaths.map((path) => resolve(path)))], options)
  if (reportPath)
    await (
      await import('../../queries/surveys/report.ts')
    ).writeSurveyReport(context, surveyId, reportPath, printPdf)

  const { workspace } = context
  const { survey, signals: allSignals } = getSurveyOverview(workspace, surveyId)
  const signals = allSignals.filter(({ status }) => status !== 'clutter')
  const { captures } = listCaptures(workspace, surveyId)
  const failures = captures.flatMap(({ path, message }) => (message === null ? [] : { path, message }))
  if (failures.length > 0) process.exitCode = 2
  return {
    json: {
      survey: survey.name,
      acceptance: survey.acceptance,
      recordings: serializeCaptureBursts(withStatementCache(workspace), surveyId, allSignals, captures),
      groups: signals.filter(({ change }) => change !== 'gone').map(serializeSignal),
      gone: signals.filter(({ change }) => change === 'gone').map(serializeSignal),
      failures,
      report: reportPath ?? null,
    },
    text: [
      `Survey "${survey.name}": ${text.formatCountedNoun(captures.length - failures.length, 'capture')}`,
      signals.length > 0 ? formatSignalTable(signals) : 'No signal was found.',
      ...failures.map(({ path, message }) => `Not read: ${path}: ${message}`),
      ...(reportPath ? [reportPath] : []),
    ].join('\n'),
  }
}

async function runSignalsCommand(
  context: Context,
  options: { import?: string; export?: string },
): Promise<CommandOutput> {
  const { importLibraryFile, writeLibraryFile } = await import('../../services/surveys/libraryFile.ts')
  const { listLibraryTypes } = await import('../../queries/surveys/library.ts')
  if (options.import) await importLibraryFile(context, resolve(options.import))
  if (options.export) await writeLibraryFile(context.workspace, resolve(options.export))
  const types = listLibraryTypes(context.workspace).map(({ name, notes, parameters, examples }) => ({
    name,
    notes,
    ...parameters,
    exampleCount: examples.length,
  }))
  const rows = types.map((type) => [
    type.name,
    type.modulation ?? MISSING,
    type.lineCode ?? MISSING,
    type.exampleCount,
  ])
  return { json: { types }, text: formatTable([['Type', 'Modulation', 'Line code', 'Examples'], ...rows]) }
}
