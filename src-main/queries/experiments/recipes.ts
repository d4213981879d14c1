import type { SettingsSchema } from '../../../src-preload/contract/types/methods.ts'
import { listSettingFields } from '../../../src-preload/shared/settingsFields.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import type { Budget, Recipe, Settings } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import {
  getMethodCatalogue,
  checkRecipe,
  DEFAULT_METHOD,
  createRecipe,
} from '../../methods/recipes/catalogue.ts'

const CATALOGUE = getMethodCatalogue()
const CHOICES = ['backbone', 'objective', 'scorer'] as const
const PARTS = [...CHOICES, 'training'] as const
type Part = (typeof PARTS)[number]

/** Frames cut from bursts share no symbol clock and may end in zeros, which the usual default does not expect. */
export const getDefaultMethod = ({ findings }: Dataset) =>
  findings.some(({ kind }) => kind === 'bursts') ? 'burst' : DEFAULT_METHOD

/** Changes to a named method. A setting is named by its part, such as `training.batch`. */
export interface RecipeOverrides extends Partial<Record<(typeof CHOICES)[number], string>> {
  settings?: [path: string, value: Settings[string]][]
}

const findCatalogueEntry = (recipe: Recipe, part: (typeof CHOICES)[number]) =>
  CATALOGUE[`${part}s`].find(({ id }) => id === recipe[part].id)

const getPartSettings = (recipe: Recipe, part: Part) =>
  part === 'training' ? recipe.training : recipe[part].settings

/** Each part of a recipe with every one of its settings, also those left at their defaults. */
export function listRecipeParts(recipe: Recipe) {
  return PARTS.map((part) => {
    const schema: SettingsSchema =
      (part === 'training' ? CATALOGUE.training : findCatalogueEntry(recipe, part)?.schema) ?? {}
    const name = part === 'training' ? '' : (findCatalogueEntry(recipe, part)?.name ?? recipe[part].id)
    return { part, name, fields: listSettingFields(schema, getPartSettings(recipe, part)) }
  })
}

export function buildCustomRecipe(method: string, budget: Budget, overrides: RecipeOverrides): Recipe {
  return checkRecipe(applyOverrides(createRecipe(method, budget), overrides))
}

function applyOverrides(original: Recipe, overrides: RecipeOverrides): Recipe {
  const recipe = structuredClone(original)
  for (const part of CHOICES) {
    const id = overrides[part]
    if (id !== undefined && id !== recipe[part].id) recipe[part] = { id, settings: {} }
  }
  const known = listRecipeParts(recipe).flatMap(({ part, fields }) =>
    fields.map(({ key }) => ({ part, key, path: `${part}.${key}` })),
  )
  for (const [path, value] of overrides.settings ?? []) {
    const setting = known.find((other) => other.path === path)
    if (!setting) {
      throw new InputError(
        `This method has no setting "${path}". It has: ${known.map(({ path }) => path).join(', ')}.`,
      )
    }
    getPartSettings(recipe, setting.part)[setting.key] = value
  }
  return recipe
}

/** The differences between a recipe and its named method. */
function diffRecipe(recipe: Recipe): Required<Pick<RecipeOverrides, 'settings'>> & RecipeOverrides {
  const named = createRecipe(recipe.method, recipe.budget)
  const swaps = Object.fromEntries(
    CHOICES.filter((part) => recipe[part].id !== named[part].id).map((part) => [part, recipe[part].id]),
  )
  const defaultParts = listRecipeParts(applyOverrides(named, swaps))
  const settings = listRecipeParts(recipe).flatMap(({ part, fields }, index) =>
    fields
      .filter(({ value }, field) => value !== defaultParts[index].fields[field].value)
      .map(({ key, value }): [string, Settings[string]] => [`${part}.${key}`, value]),
  )
  return { ...swaps, settings }
}

export const changeRecipeBudget = (recipe: Recipe, budget: Budget) =>
  applyOverrides(createRecipe(recipe.method, budget), diffRecipe(recipe))

export const getMethodName = (method: string) =>
  CATALOGUE.methods.find(({ id }) => id === method)?.name ?? method

/** Such as "SoftMax", or "SoftMax (LSTM, edited)". */
export function formatRecipeName(recipe: Recipe): string {
  const overrides = diffRecipe(recipe)
  const qualifiers = listRecipeParts(recipe).flatMap(({ part, name }) => (part in overrides ? [name] : []))
  if (overrides.settings.length > 0) qualifiers.push('edited')
  return getMethodName(recipe.method) + (qualifiers.length > 0 ? ` (${qualifiers.join(', ')})` : '')
}
