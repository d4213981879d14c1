import type { TrainingPlan } from '../../../src-preload/contract/types/runs.ts'
import { sum } from '../../common/statistics.ts'
import { splitDataset } from '../../evaluation/split.ts'
import { checkRecipe } from '../../methods/recipes/catalogue.ts'
import type { TrainingTimeEstimate } from '../../methods/training/timeEstimate.ts'
import { readFrameIndex, getDataset } from '../../store/library/datasets.ts'
import type { Context } from '../context.ts'

const estimateCache = new Map<string, TrainingTimeEstimate>()

type Plan = Pick<TrainingPlan, 'experiment' | 'recipe'>

/**
 * Times a few real steps. A network that several of the plans share is counted once, but one that an earlier run has
 * already trained is counted again.
 */
export async function estimateTrainings(
  context: Context,
  plans: Plan[],
  signal?: AbortSignal,
): Promise<number> {
  const networks = new Map<string, number>()
  let rest = 0
  for (const plan of plans) {
    const estimate = await estimatePlan(context, plan, signal)
    for (const [key, seconds] of Object.entries(estimate.networks))
      networks.set(JSON.stringify(plan.experiment) + key, seconds)
    rest += estimate.rest
  }
  return rest + sum([...networks.values()])
}

export const estimateTraining = (context: Context, plan: Plan, signal?: AbortSignal) =>
  estimateTrainings(context, [plan], signal)

async function estimatePlan(
  { workspace, jobs }: Context,
  { experiment, recipe }: Plan,
  signal?: AbortSignal,
): Promise<TrainingTimeEstimate> {
  const request = {
    recipe: checkRecipe(recipe),
    frameLength: getDataset(workspace, experiment.datasetId).frameLength,
    classCount: experiment.known.length,
    trainFrames: splitDataset(readFrameIndex(workspace, experiment.datasetId), experiment).train.length,
  }
  const key = JSON.stringify(request)
  const estimate = estimateCache.get(key) ?? (await jobs.runInteractive('estimate', request, signal))
  estimateCache.set(key, estimate)
  return estimate
}

let latestController: AbortController | undefined

/** The form requests an estimate on every change and needs only the latest. Returns the new request's signal. */
export function abortPreviousEstimate(): AbortSignal {
  latestController?.abort()
  latestController = new AbortController()
  return latestController.signal
}
