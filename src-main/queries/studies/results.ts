import type { Cell, Document, Section } from '../../../src-preload/contract/documents.ts'
import type { Training } from '../../../src-preload/contract/types/runs.ts'
import { formatPercent, formatTime, METRIC_KEYS } from '../../../src-preload/shared/format.ts'
import { PROTOCOL_INFO } from '../../evaluation/protocols.ts'
import { formatNameList } from '../../formats/documents/cells.ts'
import { getDataset } from '../../store/library/datasets.ts'
import { getStudy } from '../../store/training/studies.ts'
import { listStudyTrainings } from '../../store/training/trainings.ts'
import type { Context } from '../context.ts'
import { buildCaveatBlock } from '../reports/caveats.ts'
import { getStudyKind } from './kinds.ts'
import { buildCostTable, buildGridTable } from './tableBlocks.ts'
import {
  groupTrialsByCell,
  getConditionKey,
  FACTORS,
  groupTrials,
  aggregateMetric,
  loadTrials,
  type Factor,
  type Trial,
} from './trials.ts'

const factors = Object.keys(FACTORS) as Factor[]

/** What the study has found so far: as a document, and as data for scripts. */
export async function buildStudyResults(context: Context, id: number) {
  const { workspace } = context
  const study = getStudy(workspace, id)
  const trainings = listStudyTrainings(workspace, id)
  const trials = await loadTrials(context, trainings)
  const [{ experiment, recipe }] = trainings
  const dataset = getDataset(workspace, study.datasetId)
  const protocol = PROTOCOL_INFO[experiment.protocol]
  const listUniqueValues = (getValue: (training: Training) => string) => [...new Set(trainings.map(getValue))]
  const listFactorLevels = (factor: Factor) =>
    listUniqueValues((training) => FACTORS[factor].of(training.experiment))
  const varied = factors.filter((factor) => listFactorLevels(factor).length > 1)

  const facts: [string, Cell][] = [
    ['Protocol', `${protocol.name}. ${protocol.description}`],
    ['Dataset', dataset.name],
    ['Dataset SHA-256', dataset.hash],
    ['Classes used', formatNameList([...experiment.known, ...experiment.unknown])],
    ...factors.map((factor): [string, Cell] => [FACTORS[factor].name, listFactorLevels(factor).join('; ')]),
    ['Seeds', formatNameList(listUniqueValues((training) => String(training.experiment.seed)))],
    ['Acceptance δ', `${formatPercent(experiment.acceptance)}%`],
    ['Budget', recipe.budget],
    ['Runs', formatNameList(trials.map(({ run }) => String(run.id)))],
    ['Started', formatTime(study.createdAt)],
  ]
  const failures = trainings.flatMap(({ name, failure }) => (failure === null ? [] : [{ name, failure }]))
  const reasons = failures.map(({ name, failure }): [string, Cell] => [name, failure])
  const failed: Section = {
    title: 'Missing from the results',
    blocks: [{ type: 'facts', title: 'Failed trainings', facts: reasons }],
  }
  const document: Document = {
    title: study.name,
    subtitle: `${protocol.name} protocol · ${dataset.name} · ${recipe.budget} budget · ${study.finished} of ${study.total} trainings finished`,
    sections: [
      ...(failures.length > 0 ? [failed] : []),
      ...(trials.length > 0
        ? buildResultSections(study.kind, trials, varied, `${protocol.name} protocol`)
        : []),
      {
        title: 'Set-up',
        blocks: [{ type: 'facts', title: 'Study', facts }, buildCaveatBlock(dataset)],
      },
    ],
  }
  const data = {
    study: String(id),
    ...{
      name: study.name,
      kind: study.kind,
      state: study.state,
      protocol: experiment.protocol,
      budget: recipe.budget,
    },
    dataset: { name: dataset.name, hash: dataset.hash },
    acceptance: experiment.acceptance,
    cells: groupTrialsByCell(trials).map(serializeCell),
    failures,
    tables: document.sections.flatMap(({ title, blocks }) =>
      blocks.flatMap((block) => (block.type === 'table' ? [{ section: title, ...block }] : [])),
    ),
  }
  return { document, data }
}

function buildResultSections(kindId: string, trials: Trial[], varied: Factor[], protocol: string): Section[] {
  const { views, across } = getStudyKind(kindId)
  const sectionFactors = varied.filter((factor) => factor !== across)
  const sections = groupTrials(trials, (trial) => getConditionKey(trial, sectionFactors)).map(
    ([, sectionTrials]) => ({
      title: [
        protocol,
        ...sectionFactors.map(
          (factor) => `${FACTORS[factor].name}: ${FACTORS[factor].of(sectionTrials[0].experiment)}`,
        ),
      ].join(' · '),
      blocks: views.flatMap((view) => view(sectionTrials)),
    }),
  )
  return [
    ...sections.filter(({ blocks }) => blocks.length > 0),
    {
      title: `Whole grid · ${protocol}`,
      blocks: [buildGridTable(trials, varied), buildCostTable(trials, varied)],
    },
  ]
}

function serializeCell(cell: Trial[]) {
  const [{ arm, run, experiment }] = cell
  const { known, unknown, snr, trainingFraction } = experiment
  const metrics = METRIC_KEYS.map((key) => {
    const { value, spread } = aggregateMetric(cell, (trial) => trial.metrics[key])
    return [key, { mean: value, spread: spread ?? null }]
  })
  return {
    name: arm,
    method: run.recipe.method,
    known,
    unknown,
    snr,
    trainingFraction,
    metrics: Object.fromEntries(metrics),
    runs: cell.map((trial) => ({
      run: String(trial.run.id),
      seed: trial.experiment.seed,
      metrics: trial.metrics,
      seconds: trial.run.cost?.seconds,
    })),
  }
}
