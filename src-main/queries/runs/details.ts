import type { Block, Cell } from '../../../src-preload/contract/documents.ts'
import type { Experiment, Run } from '../../../src-preload/contract/types/runs.ts'
import { createTrainingFigures } from '../../../src-preload/shared/charts/training.ts'
import { formatCount, formatPercent, formatSnrRange, formatTime } from '../../../src-preload/shared/format.ts'
import { computeOpenness, PROTOCOL_INFO } from '../../evaluation/protocols.ts'
import { formatNameList, createQuantity } from '../../formats/documents/cells.ts'
import { getDataset } from '../../store/library/datasets.ts'
import { readExhibits } from '../../store/runs/exhibits.ts'
import { getRun } from '../../store/runs/runs.ts'
import { readTrainingCurves } from '../../store/training/curves.ts'
import { findRunTraining } from '../../store/training/trainings.ts'
import type { Workspace } from '../../store/types.ts'
import { getMethodName, listRecipeParts } from '../experiments/recipes.ts'
import { buildDiagnosticBlocks } from './diagnostics.ts'

type Fact = [string, Cell]

export const buildRunDetails = (workspace: Workspace, run: Run): Block[] => [
  ...buildCurveBlocks(workspace, run),
  ...buildDiagnosticBlocks(readExhibits(workspace, run.id), run.frameLength),
  ...buildRunFactBlocks(workspace, run),
]

function buildCurveBlocks(workspace: Workspace, run: Run): Block[] {
  const training = findRunTraining(workspace, run.id)
  const figures = training ? createTrainingFigures(readTrainingCurves(workspace, training.id)) : []
  return figures.length > 0 ? [{ type: 'figures', title: 'Training curves', size: 'medium', figures }] : []
}

/** All that is needed to make the run again. */
export function buildRunFactBlocks(workspace: Workspace, run: Run): Block[] {
  const { experiment } = run
  const classes: Fact[] = [['Known classes', formatNameList(run.classes)]]
  return [
    {
      type: 'facts',
      title: 'Experiment',
      facts: experiment ? listExperimentFacts(workspace, experiment, run.origin) : classes,
    },
    { type: 'facts', title: 'Method', facts: listMethodFacts(run) },
    { type: 'facts', title: 'Provenance', facts: listProvenanceFacts(workspace, run) },
  ]
}

function listExperimentFacts(workspace: Workspace, experiment: Experiment, origin: Run['origin']): Fact[] {
  const { known, unknown, protocol, testShare, calibrationShare, trainingFraction } = experiment
  const dataset = getDataset(workspace, experiment.datasetId)
  const leftOut = dataset.classes.filter((name) => !known.includes(name) && !unknown.includes(name))
  const { ratio, scheirer } = computeOpenness(known.length, unknown.length)
  const shares = Object.entries({ test: testShare, thresholds: calibrationShare, training: trainingFraction })
    .flatMap(([split, share]) => (share ? [`${formatPercent(share)}% for ${split}`] : []))
    .join(', ')
  return [
    ['Dataset', dataset.name],
    ['Dataset SHA-256', dataset.hash],
    ['Protocol', `${PROTOCOL_INFO[protocol].name}. ${PROTOCOL_INFO[protocol].description}`],
    ['Known classes', formatNameList(known)],
    ['Unknown classes', formatNameList(unknown)],
    // A learned run may know a class of the dataset under the name that the analyst gave it.
    ...(origin === 'trained' && leftOut.length > 0
      ? [['Left out', formatNameList(leftOut)] satisfies Fact]
      : []),
    ['Openness', `${ratio.toFixed(3)} as U/C; ${scheirer.toFixed(3)} in Scheirer's form`],
    ['SNR range', formatSnrRange(experiment.snr)],
    ['Split', `${shares}; seed ${experiment.seed}`],
  ]
}

function listMethodFacts({ recipe }: Run): Fact[] {
  const parts = listRecipeParts(recipe).map(({ part, name, fields }): Fact => {
    const settings = fields.map(({ title, value }) => `${title} ${value}`).join('; ')
    return [part[0].toUpperCase() + part.slice(1), [name, settings].filter(Boolean).join(': ')]
  })
  return [['Named method', `${getMethodName(recipe.method)}, at the ${recipe.budget} budget`], ...parts]
}

function listProvenanceFacts(workspace: Workspace, run: Run): Fact[] {
  const facts: Fact[] = [
    ['Run', `${run.id}, ${run.origin} ${formatTime(run.createdAt)}`],
    ['Model SHA-256', run.modelHash],
    ['Model', `${formatCount(run.parameters)} parameters; frames of ${run.frameLength} samples`],
  ]
  if (run.parentId) facts.push(['Parent', `Run ${run.parentId}, ${getRun(workspace, run.parentId).name}`])
  if (!run.cost) return facts
  const { counts, seconds, device } = run.cost
  return [
    ...facts,
    [
      'Frames',
      Object.entries(counts)
        .map(([split, count]) => `${formatCount(count)} ${split}`)
        .join(', '),
    ],
    ['Training time', createQuantity('seconds', seconds.train)],
    ['Scoring time', createQuantity('seconds', seconds.score)],
    ['Device', `${device.device}, ${device.precision}. ${device.reason}`],
    [
      'Versions',
      Object.entries(device.versions)
        .map((pair) => pair.join(' '))
        .join(', '),
    ],
  ]
}
