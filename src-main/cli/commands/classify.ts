import { statSync } from 'node:fs'
import type { Command } from 'commander'
import { formatCount } from '../../../src-preload/shared/format.ts'
import { InputError } from '../../common/errors.ts'
import type { Context } from '../../queries/context.ts'
import type { FileRequest } from '../../queries/library/files.ts'
import type { ModelReference } from '../../queries/runs/starter.ts'
import { buildBurstOutput, addBurstOptions, type BurstOptions } from '../burstOutput.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { createAcceptanceOption, createModelOption } from '../experimentOptions.ts'
import { pickReadOptions, addReadOptions } from '../readOptions.ts'
import { formatTable } from '../table.ts'

interface ClassifyOptions extends BurstOptions {
  run?: string
  acceptance?: number
  byGroup?: boolean
}

export function addClassifyCommand(program: Command, runCommand: CommandRunner): void {
  addBurstOptions(addReadOptions(program.command('classify')))
    .description('give a verdict on each burst of one or many recordings, or each frame of a dataset')
    .argument('<path...>', 'a file, several recordings, or directories of recordings')
    .addOption(createModelOption())
    .addOption(createAcceptanceOption())
    .option('--by-group', 'also give a verdict on each group of frames from one transmission')
    .action((paths: string[], options: ClassifyOptions) =>
      runCommand((context) =>
        paths.length > 1 || statSync(paths[0], { throwIfNoEntry: false })?.isDirectory()
          ? classifyRecordings(context, paths, options)
          : runClassifyCommand(context, paths[0], options),
      ),
    )
}

async function runClassifyCommand(
  context: Context,
  path: string,
  options: ClassifyOptions,
): Promise<CommandOutput> {
  const { analyzeFile } = await import('../../services/bursts/analysis.ts')
  const { resolveModelReference } = await import('../../queries/runs/starter.ts')
  const { dispatchByFileKind, omitLabelColumns } = await import('../../queries/library/files.ts')
  const model = resolveModelReference(context, options)
  const request = omitLabelColumns({ paths: [path], options: pickReadOptions(options) })
  return dispatchByFileKind(context, request, {
    recording: (file) =>
      buildBurstOutput(context, path, options, () => analyzeFile(context, file, model, options.sensitivity)),
    async dataset(file) {
      if (options.out ?? options.snippets) {
        throw new InputError(
          '--out and --snippets write bursts, and this file is read as frames. Use --json.',
        )
      }
      if (!options.byGroup) return classifyFrames(context, file, model)
      const { classifyFileGroups } = await import('../../services/runs/groupVerdicts.ts')
      const grouped = { ...file, options: { ...file.options, groups: pickReadOptions(options).groups } }
      const groups = await classifyFileGroups(context, grouped, model)
      const { json, text } = await classifyFrames(context, file, model)
      return { json: { ...json, groups }, text: `${text}\n\n${formatVerdictCounts('Groups', groups)}` }
    },
  })
}

async function classifyRecordings(
  context: Context,
  paths: string[],
  options: ClassifyOptions,
): Promise<CommandOutput> {
  if (options.out ?? options.snippets ?? options.byGroup) {
    throw new InputError(
      '--out, --snippets and --by-group take one file. For many recordings, use --json or survey.',
    )
  }
  const { analyzeFiles } = await import('../../services/bursts/analyzeFiles.ts')
  const { serializeAnalysis } = await import('../../queries/bursts/serialize.ts')
  const { resolveModelReference } = await import('../../queries/runs/starter.ts')
  const model = resolveModelReference(context, options)
  const request = { paths, options: pickReadOptions(options) }
  const outcomes = await analyzeFiles(context, request, model, options.sensitivity)
  const recordings = outcomes.flatMap((outcome) =>
    'analysis' in outcome ? { path: outcome.path, ...serializeAnalysis(outcome.analysis) } : [],
  )
  const failures = outcomes.filter((outcome) => 'message' in outcome)
  if (failures.length > 0) process.exitCode = 2
  const rows = recordings.map(({ path, bursts }) => {
    const byName = Map.groupBy(bursts, ({ verdict, label }) => (verdict === 'known' ? label : verdict))
    return [
      path,
      formatCount(bursts.length),
      [...byName].map(([name, { length }]) => `${length} ${name}`).join(', '),
    ]
  })
  const lines = [
    formatTable([['Recording', 'Bursts', 'Verdicts'], ...rows]),
    ...recordings.flatMap(({ path, warnings }) => warnings.map((warning) => `Warning: ${path}: ${warning}`)),
    ...failures.map(({ path, message }) => `Failed: ${path}: ${message}`),
  ]
  return { json: { recordings, failures }, text: lines.join('\n') }
}

async function classifyFrames(context: Context, file: FileRequest, model: ModelReference) {
  const { processFileFrames } = await import('../../queries/library/files.ts')
  const { createPredictionGetter } = await import('../../services/runs/verdicts.ts')
  const { run, name, modelPath, acceptance } = model
  const scores = await processFileFrames(context, file, ({ frames }) =>
    context.jobs.run('classify', { modelPath, frames }, { title: `Classifying with ${name}` }),
  )
  const getPrediction = createPredictionGetter(modelPath, scores, acceptance)
  const frames = Array.from(scores.frame, (_, index) => getPrediction(index))
  return { json: { run, acceptance, frames }, text: formatVerdictCounts('Frames', frames) }
}

function formatVerdictCounts(unit: string, predictions: { verdict: string; label: string }[]): string {
  const byVerdict = Map.groupBy(predictions, ({ verdict, label }) =>
    verdict === 'known' ? `known: ${label}` : verdict,
  )
  const rows = [...byVerdict]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([verdict, { length }]) => [verdict, formatCount(length)])
  return formatTable([['Verdict', unit], ...rows])
}
