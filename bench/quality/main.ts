// usage: npm run quality -- DATA_DIRECTORY WORK_DIRECTORY [PATTERN...]
// Runs the cases whose "table method" matches a pattern, pattern by pattern, then prints every finished table.
// The pattern "loop" clusters the first case's rejects and teaches it their classes.
// "fidelity" tests the few-shot generator's frames.
// "scenes", "captures", "invariance", "bits", "ber", "left-out" and "trained" each print a table on bursts.
// "signal-types" recognises and groups the captures of ism/.
// Results and networks stay in the work directory, so a second call resumes where the first stopped.
import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { mean, sum } from '../../src-main/common/statistics.ts'
import { generateFrames, GENERATOR_DEFAULTS } from '../../src-main/dsp/simulation/generator.ts'
import { startBackend } from '../../src-main/engine/backend.ts'
import { computeThresholds } from '../../src-main/evaluation/calibration.ts'
import { computeGroupMetrics, listGroups, type GroupMetrics } from '../../src-main/evaluation/groups.ts'
import { computeClasswiseAuroc, computeConfusionMatrix } from '../../src-main/evaluation/metrics.ts'
import { createDefaultExperiment } from '../../src-main/evaluation/protocols.ts'
import { writeFrames } from '../../src-main/formats/datasets/writeFrames.ts'
import { importFiles } from '../../src-main/formats/importFiles.ts'
import { hasGroupScorer } from '../../src-main/methods/frames/groups/groupScorer.ts'
import { classifyGroups } from '../../src-main/methods/inference/classifyGroups.ts'
import { readModel } from '../../src-main/methods/model/modelFile.ts'
import { createRecipe } from '../../src-main/methods/recipes/catalogue.ts'
import { trainRun } from '../../src-main/methods/training/trainRun.ts'
import type { TrainRequest } from '../../src-main/methods/types.ts'
import type { Metrics } from '../../src-preload/contract/types/evaluation.ts'
import { BURST_TABLES } from './bursts/tables.ts'
import { CASES, FIDELITY_CASE, FIDELITY_REFERENCE_CASE, type QualityCase } from './cases.ts'
import { measureFidelity } from './fidelity.ts'
import { measureLoop } from './loop.ts'

interface Outcome {
  key: string
  metrics: Metrics
  /** TNR for each unknown class. */
  rejected: Record<string, number>
  /** For each known class. */
  classwiseAuroc: Record<string, number>
  groups?: GroupMetrics
}

const [dataDirectory, workDirectory, ...patterns] = process.argv.slice(2)
const log = join(workDirectory, 'outcomes.jsonl')
const SOURCES = {
  gnuradio: ['gnuradio/eleven-classes.npz'],
  'high-snr': ['gnuradio/eleven-classes-high-snr.npz'],
  '04c': ['-08', '+00', '+12', '+14', '+16', '+18'].map((label) => `rml2016.04c/snr_${label}.npz`),
}
const datasets = new Map<QualityCase['data'], Pick<TrainRequest, 'frames' | 'index'>>()

async function loadDataset(data: QualityCase['data']) {
  const path = join(workDirectory, `${data}.${process.pid}.frames`)
  if (data !== 'generated')
    return importFiles(
      SOURCES[data].map((file) => join(dataDirectory, file)),
      path,
    )
  const { index, batches } = generateFrames({
    ...GENERATOR_DEFAULTS,
    frames: 4000 * GENERATOR_DEFAULTS.classes.length,
  })
  return { index, frames: await writeFrames(path, GENERATOR_DEFAULTS.frameLength, batches) }
}

function getCaseRecipe({ method, change }: QualityCase) {
  const recipe = createRecipe(method, 'standard')
  return { ...recipe, ...change, training: { ...recipe.training, ...change?.training } }
}

const getCaseKey = (testCase: QualityCase) =>
  JSON.stringify([testCase.data, testCase.experiment, getCaseRecipe(testCase)])

function readOutcomes(): Map<string, Outcome> {
  const lines = existsSync(log) ? readFileSync(log, 'utf8').trim().split('\n') : []
  return new Map(lines.map((line): Outcome => JSON.parse(line)).map((outcome) => [outcome.key, outcome]))
}

async function createRequest(testCase: QualityCase): Promise<TrainRequest> {
  const dataset = datasets.get(testCase.data) ?? (await loadDataset(testCase.data))
  datasets.set(testCase.data, dataset)
  const experiment = createDefaultExperiment(dataset.index.classes, testCase.experiment)
  const modelPath = join(workDirectory, `${testCase.table} ${testCase.row} ${experiment.seed}.model`)
  return {
    ...dataset,
    experiment,
    recipe: getCaseRecipe(testCase),
    modelPath,
    cacheDirectory: join(workDirectory, 'cache'),
  }
}

function evaluateGroups({ modelPath, frames, index, experiment }: TrainRequest, testFrames: Int32Array) {
  if (!hasGroupScorer(readModel(modelPath))) return undefined
  const request = {
    modelPath,
    frames,
    groups: listGroups(index, testFrames),
    acceptance: experiment.acceptance,
  }
  return computeGroupMetrics(
    classifyGroups(request, () => {}),
    index,
    experiment,
  )
}

async function runCase(testCase: QualityCase): Promise<Outcome> {
  const request = await createRequest(testCase)
  const { experiment } = request
  const { metrics, test, truth, model } = trainRun(request, () => {})
  const rows = computeConfusionMatrix(
    test,
    truth,
    computeThresholds(model.calibration, model.acceptance),
    experiment.unknown.length,
  )
  const rejected = rows
    .slice(model.classes.length)
    .map((row, index) => [experiment.unknown[index], row[row.length - 1] / sum(row)])
  return {
    key: getCaseKey(testCase),
    metrics,
    rejected: Object.fromEntries(rejected),
    groups: evaluateGroups(request, test.frame),
    classwiseAuroc: Object.fromEntries(
      computeClasswiseAuroc(test, truth).map((area, label) => [model.classes[label], area]),
    ),
  }
}

function printTables(): void {
  const outcomes = readOutcomes()
  const formatPercent = (values: (number | null)[]) => (100 * mean(values.map(Number))).toFixed(1)
  const columns = ['accuracy', 'auroc', 'oscr', 'tnr', 'tpr', 'f1'] as const
  for (const [name, cases] of Map.groupBy(CASES, (testCase) => testCase.table)) {
    if (!cases.some((testCase) => outcomes.has(getCaseKey(testCase)))) continue
    console.log(
      `\n${name}\n\n| Method | Runs | ${columns.join(' | ')} | TNR by class | AUROC by class | On groups |`,
    )
    for (const [row, repeats] of Map.groupBy(cases, (testCase) => testCase.row)) {
      const done = repeats.flatMap((testCase) => outcomes.get(getCaseKey(testCase)) ?? [])
      if (done.length === 0) continue
      const byClass = (getFigures: (outcome: Outcome) => Record<string, number>) => {
        const entries = Map.groupBy(
          done.flatMap((outcome) => Object.entries(getFigures(outcome))),
          ([className]) => className,
        )
        return [...entries]
          .map(
            ([className, classEntries]) =>
              `${className} ${formatPercent(classEntries.map(([, value]) => value))}`,
          )
          .join(', ')
      }
      const cells = columns.map((column) => formatPercent(done.map(({ metrics }) => metrics[column])))
      cells.push(
        byClass(({ rejected }) => rejected),
        byClass(({ classwiseAuroc }) => classwiseAuroc),
        byClass(({ groups }) =>
          groups ? { accuracy: groups.accuracy, TPR: groups.tpr, ...groups.tnrByClass } : {},
        ),
      )
      console.log(`| ${[row, `${done.length}/${repeats.length}`, ...cells].join(' | ')} |`)
    }
  }
}

mkdirSync(workDirectory, { recursive: true })
for (const pattern of patterns) {
  await startBackend()
  if (Object.hasOwn(BURST_TABLES, pattern)) await BURST_TABLES[pattern](dataDirectory, workDirectory)
  if (pattern === 'loop') {
    const request = await createRequest(CASES[0])
    console.log(
      measureLoop(
        request,
        trainRun(request, () => {}),
      ),
    )
  }
  if (pattern === 'fidelity') {
    const reference = await createRequest(FIDELITY_REFERENCE_CASE)
    trainRun(reference, () => {})
    console.log(measureFidelity(await createRequest(FIDELITY_CASE), reference.modelPath))
  }
  for (const testCase of CASES.filter(({ table, row }) =>
    new RegExp(`^(${pattern})$`).test(`${table} ${row}`),
  )) {
    if (readOutcomes().has(getCaseKey(testCase))) continue
    console.error(`${testCase.table}: ${testCase.row}`)
    appendFileSync(log, `${JSON.stringify(await runCase(testCase))}\n`)
  }
}
for (const { frames } of datasets.values()) rmSync(frames.path)
printTables()
