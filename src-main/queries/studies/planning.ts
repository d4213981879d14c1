import type { StudyRequest } from '../../../src-preload/contract/studies.ts'
import type { TrainingPlan } from '../../../src-preload/contract/types/runs.ts'
import { formatPercent, formatSnrRange } from '../../../src-preload/shared/format.ts'
import { InputError } from '../../common/errors.ts'
import { createDefaultExperiment } from '../../evaluation/protocols.ts'
import { splitDataset } from '../../evaluation/split.ts'
import { clampTrainingFraction } from '../../evaluation/trainingFraction.ts'
import { readFrameIndex } from '../../store/library/datasets.ts'
import type { Workspace } from '../../store/types.ts'
import type { Context } from '../context.ts'
import { estimateTrainings } from '../experiments/estimates.ts'
import { getStudyArm } from './arms.ts'
import { getStudyKind } from './kinds.ts'

const MAX_TRAININGS = 2000

/** Proposes the held-out protocol for every kind. The caller can select a paper's protocol instead. */
export function proposeStudy(workspace: Workspace, kindId: string, datasetId: number): StudyRequest {
  const index = readFrameIndex(workspace, datasetId)
  const { protocol, acceptance, seed } = createDefaultExperiment(index.classes)
  const kind = getStudyKind(kindId)
  return {
    kind: kind.id,
    name: kind.name,
    datasetId,
    protocol,
    acceptance,
    budget: 'standard',
    leftOut: [],
    snrBands: [null],
    trainingFractions: [null],
    seeds: [seed],
    ...kind.propose(index),
  }
}

function deduplicateNonEmpty<Item>(items: Item[], itemName: string): Item[] {
  if (items.length === 0) throw new InputError(`A study needs at least one ${itemName}.`)
  return [...new Map(items.map((item) => [JSON.stringify(item), item])).values()]
}

/** Seeds come outermost, so that a study stopped early has a first result in every cell. */
export function planStudy(workspace: Workspace, request: StudyRequest): TrainingPlan[] {
  const { datasetId, protocol, acceptance, leftOut } = request
  const index = readFrameIndex(workspace, datasetId)
  const arms = deduplicateNonEmpty(request.methods, 'method').map(getStudyArm)
  const seeds = deduplicateNonEmpty(request.seeds, 'seed')
  const unknownSets = deduplicateNonEmpty(
    request.unknownSets.map((names) => names.toSorted()),
    'set of unknown classes',
  )
  const bands = deduplicateNonEmpty(request.snrBands, 'SNR band')
  const clampFraction = (trainingFraction: number | null) =>
    clampTrainingFraction(createDefaultExperiment([], { protocol, trainingFraction })).trainingFraction
  const fractions = deduplicateNonEmpty(request.trainingFractions.map(clampFraction), 'training fraction')
  const count = [arms, seeds, unknownSets, bands, fractions].reduce(
    (product, list) => product * list.length,
    1,
  )
  if (count > MAX_TRAININGS)
    throw new InputError(`That is ${count} trainings. A study holds at most ${MAX_TRAININGS}.`)
  const absent = leftOut.find((name) => !index.classes.includes(name))
  if (absent !== undefined) throw new InputError(`The dataset has no class "${absent}" to leave out.`)
  const conflicting = leftOut.find((name) => unknownSets.some((names) => names.includes(name)))
  if (conflicting !== undefined) throw new InputError(`"${conflicting}" cannot be both unknown and left out.`)
  const kind = getStudyKind(request.kind)
  if (kind.needsUnknown && unknownSets.some((names) => names.length === 0)) {
    throw new InputError(`"${kind.name}" needs unknown classes. Choose at least one.`)
  }

  const classes = index.classes.filter((name) => !leftOut.includes(name))
  const conditions = unknownSets.flatMap((unknown) =>
    bands.flatMap((snr) =>
      fractions.map((trainingFraction) => {
        const spec = createDefaultExperiment(classes, {
          protocol,
          acceptance,
          unknown,
          snr,
          trainingFraction,
          seed: seeds[0],
        })
        splitDataset(index, spec)
        const qualifiers = [
          unknownSets.length > 1 && `${unknown.length} unknown`,
          bands.length > 1 && formatSnrRange(snr),
          trainingFraction !== null && `${formatPercent(trainingFraction)}%`,
        ]
        return { spec, marks: qualifiers }
      }),
    ),
  )
  const recipes = arms.map((arm) => arm.recipe(request.budget))
  return seeds.flatMap((seed) =>
    conditions.flatMap(({ spec, marks: qualifiers }) =>
      arms.map((arm, index) => ({
        name: [arm.name, ...qualifiers, seeds.length > 1 && `seed ${seed}`].filter(Boolean).join(', '),
        arm: arm.name,
        experiment: { ...spec, datasetId, seed },
        recipe: recipes[index],
      })),
    ),
  )
}

/** Times the first seed's trainings, since the others cost the same. */
export async function estimateStudy(
  context: Context,
  request: StudyRequest,
  signal?: AbortSignal,
): Promise<number> {
  const plans = planStudy(context.workspace, request)
  const first = plans.filter(({ experiment }) => experiment.seed === plans[0].experiment.seed)
  return ((await estimateTrainings(context, first, signal)) * plans.length) / first.length
}
