import { InvalidArgumentError, Option, type Command } from 'commander'
import type { ExperimentSpec } from '../../../src-preload/contract/types/evaluation.ts'
import type { Budget, Settings } from '../../../src-preload/contract/types/methods.ts'
import type { Run, TrainingPlan } from '../../../src-preload/contract/types/runs.ts'
import { formatDuration, formatPercent, METRIC_KEYS, METRICS } from '../../../src-preload/shared/format.ts'
import { parseTypedNumber } from '../../../src-preload/shared/typedNumbers.ts'
import { createDefaultExperiment, createPaperExperiment, PROTOCOL_INFO } from '../../evaluation/protocols.ts'
import type { Context } from '../../queries/context.ts'
import type { RecipeOverrides } from '../../queries/experiments/recipes.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { printWarnings } from '../contentOutput.ts'
import {
  createAcceptanceOption,
  createBudgetOption,
  createProtocolOption,
  createRepeatableParser,
} from '../experimentOptions.ts'
import { buildMetricBreakdown } from '../metricBreakdown.ts'
import { parseIntegerOption, parseNameList, parseFractionOption, parseSnrRange } from '../optionParsers.ts'
import { formatTable } from '../table.ts'

interface TrainOptions extends Partial<ExperimentSpec>, Omit<RecipeOverrides, 'settings'> {
  dataset: string
  method?: string
  budget: Budget
  preset?: 'paper-a' | 'paper-b'
  set?: RecipeOverrides['settings']
  name?: string
  estimate?: boolean
  byGroup?: boolean
}

function parseSetting(text: string): [string, Settings[string]] {
  const [, path, value] = /^([^=]+)=(.+)$/.exec(text) ?? []
  if (!path)
    throw new InvalidArgumentError('Write it as PART.NAME=VALUE; `wavesift methods METHOD` lists the names.')
  if (value === 'true' || value === 'false') return [path, value === 'true']
  return [
    path,
    parseTypedNumber(value).value ??
      parseTypedNumber(value, { kind: value.endsWith('%') ? 'fraction' : 'integer' }).value ??
      value,
  ]
}

export function addTrainCommand(program: Command, runCommand: CommandRunner): void {
  program
    .command('train')
    .description('train a method and test it; the same command again resumes an interrupted training')
    .requiredOption('--dataset <name>', 'a dataset of the workspace')
    .option('--unknown <classes>', 'classes to hold out, as A,B', parseNameList)
    .option('--known <classes>', 'classes to train on (default: all the others)', parseNameList)
    .option('--snr <lo:hi>', 'use only frames with these SNR labels, in dB', parseSnrRange)
    .addOption(createProtocolOption())
    .addOption(
      new Option('--preset <paper>', "start from a paper's protocol, unknown classes and SNR range").choices([
        'paper-a',
        'paper-b',
      ]),
    )
    .option('--test-share <fraction>', 'of each known class, for the test', parseFractionOption)
    .option('--calibration-share <fraction>', 'of each known class, for the thresholds', parseFractionOption)
    .option('--training-fraction <fraction>', 'of each known class, to train on', parseFractionOption)
    .addOption(createAcceptanceOption())
    .option('--seed <n>', 'for the split and the training (default: 1)', parseIntegerOption)
    .option('--method <id>', 'see `wavesift methods` (default: sift, or burst on a dataset of bursts)')
    .addOption(createBudgetOption())
    .option('--backbone <id>', "in place of the method's own")
    .option('--objective <id>', "in place of the method's own")
    .option('--scorer <id>', "in place of the method's own")
    .option(
      '--set <part.name=value>',
      'change a setting; may be repeated',
      createRepeatableParser(parseSetting),
    )
    .option('--name <name>', "the run's name")
    .option('--by-group', 'also test on whole groups of frames from one transmission')
    .option('--estimate', 'only say how long it would take')
    .action((options: TrainOptions) => runCommand((context) => runTrainCommand(context, options)))
}

async function buildTrainingPlan({ workspace }: Context, options: TrainOptions): Promise<TrainingPlan> {
  const { getDatasetByName, readFrameIndex } = await import('../../store/library/datasets.ts')

  const { buildCustomRecipe, getDefaultMethod, formatRecipeName } =
    await import('../../queries/experiments/recipes.ts')
  const dataset = getDatasetByName(workspace, options.dataset)
  const recipe = buildCustomRecipe(options.method ?? getDefaultMethod(dataset), options.budget, {
    ...options,
    settings: options.set,
  })
  const { id, classes } = dataset
  const { protocol, unknown, snr } = options.preset
    ? createPaperExperiment(options.preset, readFrameIndex(workspace, id))
    : options
  const experiment = {
    ...createDefaultExperiment(classes, { protocol, unknown, snr, ...options }),
    datasetId: id,
  }
  return { name: options.name?.trim() || formatRecipeName(recipe), experiment, recipe }
}

async function runTrainCommand(context: Context, options: TrainOptions): Promise<CommandOutput> {
  const plan = await buildTrainingPlan(context, options)
  const { listNoiseClassWarnings } = await import('../../queries/experiments/noiseWarnings.ts')
  const { datasetId, known, unknown } = plan.experiment
  const warnings = listNoiseClassWarnings(context.workspace, datasetId, [...known, ...unknown])
  printWarnings(warnings)
  if (options.estimate || options.budget === 'paper') {
    const { estimateTraining } = await import('../../queries/experiments/estimates.ts')
    const estimate = buildEstimateOutput(await estimateTraining(context, plan))
    if (options.estimate) return estimate
    console.error(estimate.text)
  }
  const { queueTraining, runTraining } = await import('../../services/training/trainings.ts')
  const run = await runTraining(context, queueTraining(context, plan))
  const { json, text } = buildRunOutput(run, run.experiment ?? plan.experiment)
  const breakdown = await buildMetricBreakdown(context, run, options.byGroup)
  return {
    json: { ...json, ...breakdown.json, warnings },
    text: [text, ...breakdown.paragraphs].join('\n\n'),
  }
}

export const buildEstimateOutput = (seconds: number): CommandOutput => ({
  json: { estimatedSeconds: seconds },
  text: `This takes about ${formatDuration(seconds)}.`,
})

function buildRunOutput({ id, name, metrics, cost, recipe, parameters }: Run, experiment: ExperimentSpec) {
  const { protocol, known, unknown, snr, trainingFraction, acceptance, seed } = experiment
  const text = formatTable([
    ['Run', `${id}, ${name}`],
    ['Protocol', `${PROTOCOL_INFO[protocol].name}, δ = ${acceptance}`],
    ...(trainingFraction === null
      ? []
      : [['Trained on', `${formatPercent(trainingFraction)}% of the known frames`]]),
    ...METRIC_KEYS.flatMap((key) =>
      metrics?.[key] === null ? [] : [[METRICS[key].name, `${formatPercent(metrics?.[key], 2)}%`]],
    ),
    ...(cost
      ? [
          [
            'Time',
            `${formatDuration(cost.seconds.train)} training, ${formatDuration(cost.seconds.score)} scoring`,
          ],
        ]
      : []),
  ])
  const experimentFields = { protocol, known, unknown, snr, trainingFraction, acceptance, seed }
  return { json: { run: String(id), name, metrics, ...cost, ...experimentFields, parameters, recipe }, text }
}
