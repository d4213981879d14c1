import type { Budget, Recipe } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import { getMethodCatalogue, createRecipe } from '../../methods/recipes/catalogue.ts'
import { buildCustomRecipe, type RecipeOverrides } from '../experiments/recipes.ts'

/** A method as a study names it. */
interface Arm {
  id: string
  name: string
  recipe(budget: Budget): Recipe
}

/** Every ablation arm uses Opendistance's training settings, so that only the network and the loss differ. */
function createAblationArm(id: string, name: string, overrides: (budget: Budget) => RecipeOverrides): Arm {
  const plain = { objective: 'softmax', scorer: 'probability' }
  return {
    id,
    name,
    recipe: (budget) => buildCustomRecipe('opendistance', budget, { ...plain, ...overrides(budget) }),
  }
}

/** The second paper's closed-set comparison. Opendistance's own backbone is DRSN with the filter. */
export const ABLATION_ARMS = [
  createAblationArm('cnn', 'CNN', () => ({ backbone: 'cnn' })),
  createAblationArm('resnet', 'ResNet', () => ({ backbone: 'resnet' })),
  // A step for every sample is too slow for the shorter budgets.
  createAblationArm('lstm', 'LSTM', (budget) => ({
    backbone: 'lstm',
    settings: [['backbone.samplesPerStep', budget === 'paper' ? 1 : 4]],
  })),
  createAblationArm('drsn', 'DRSN', () => ({ settings: [['backbone.filters', 0]] })),
  createAblationArm('drsn-filter', 'DRSN + filter', () => ({})),
  createAblationArm('drsn-filter-centre', 'DRSN + filter + centre loss', () => ({ objective: 'centre' })),
]

export const listStudyArms = (): Arm[] => [
  ...getMethodCatalogue().methods.map(({ id, name }) => ({
    id,
    name,
    recipe: (budget: Budget) => createRecipe(id, budget),
  })),
  ...ABLATION_ARMS,
]

export function getStudyArm(id: string): Arm {
  const arms = listStudyArms()
  const arm = arms.find((other) => other.id === id)
  if (arm) return arm
  throw new InputError(
    `There is no method "${id}". Choose from: ${arms.map((other) => other.id).join(', ')}.`,
  )
}
