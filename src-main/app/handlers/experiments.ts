import type { experimentCalls } from '../../../src-preload/contract/experiments.ts'
import { PROTOCOLS } from '../../../src-preload/contract/types/evaluation.ts'
import { PROTOCOL_INFO } from '../../evaluation/protocols.ts'
import { getMethodCatalogue, checkRecipe, createRecipe } from '../../methods/recipes/catalogue.ts'
import { estimateTraining, abortPreviousEstimate } from '../../queries/experiments/estimates.ts'
import {
  catchInputError,
  getExperimentOptions,
  previewExperiment,
} from '../../queries/experiments/options.ts'
import { changeRecipeBudget, formatRecipeName } from '../../queries/experiments/recipes.ts'
import type { Handlers } from './context.ts'

export const experimentHandlers: Handlers<typeof experimentCalls> = {
  'methods.catalogue': () => ({
    ...getMethodCatalogue(),

    protocols: PROTOCOLS.map((id) => ({ id, ...PROTOCOL_INFO[id] })),
  }),
  'methods.recipe': (_, { method, budget }) => createRecipe(method, budget),
  'methods.rebudget': (_, { recipe, budget }) => changeRecipeBudget(recipe, budget),
  'methods.check': (_, { recipe }) => catchInputError(() => formatRecipeName(checkRecipe(recipe))),
  'experiments.options': ({ workspace }, { datasetId }) => getExperimentOptions(workspace, datasetId),
  'experiments.preview': ({ workspace }, { experiment }) => previewExperiment(workspace, experiment),
  'experiments.estimate': (context, plan) => estimateTraining(context, plan, abortPreviousEstimate()),
  'experiments.stopEstimating': () => void abortPreviousEstimate(),
}
