import { z } from 'zod'
import type {
  Budget,
  Catalogue,
  PartChoice,
  Recipe,
  Settings,
} from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import type { Backbone, Objective, MethodPart, Scorer } from '../parts/interfaces.ts'
import { NAMED_METHODS } from './namedMethods.ts'
import { BACKBONES, OBJECTIVES, SCORERS } from './registry.ts'
import { trainingSchema, type TrainingSettings } from './trainingSettings.ts'

export const DEFAULT_METHOD = 'sift'

export function getMethodCatalogue(): Catalogue {
  const describe = (parts: MethodPart<unknown>[]) =>
    parts.map(({ id, name, description, schema }) => ({
      id,
      name,
      description,
      schema: z.toJSONSchema(schema),
    }))
  return {
    methods: NAMED_METHODS.map(({ id, name, description }) => ({ id, name, description })),
    backbones: describe(BACKBONES),
    objectives: describe(OBJECTIVES),
    scorers: describe(SCORERS),
    training: z.toJSONSchema(trainingSchema),
  }
}

export function createRecipe(methodId: string, budget: Budget): Recipe {
  const { parts, settings } = findById('method', NAMED_METHODS, methodId)
  const mergeSettings = (key: keyof typeof parts | 'training') => ({
    ...settings.always?.[key],
    ...settings[budget]?.[key],
  })
  const choice = (key: keyof typeof parts) => ({ id: parts[key], settings: mergeSettings(key) })
  return checkRecipe({
    method: methodId,
    budget,
    backbone: choice('backbone'),
    objective: choice('objective'),
    scorer: choice('scorer'),
    training: mergeSettings('training'),
  })
}

/** Returns the recipe with every setting filled in, so that a later change of defaults cannot alter a model. */
export function checkRecipe(recipe: Recipe): Recipe {
  const checkChoice = (
    kind: string,
    parts: MethodPart<unknown>[],
    { id, settings }: PartChoice,
  ): PartChoice => {
    const { name, schema } = findById(kind, parts, id)
    return { id, settings: parseSettings(name, schema, settings) }
  }
  const complete = {
    method: recipe.method,
    budget: recipe.budget,
    backbone: checkChoice('backbone', BACKBONES, recipe.backbone),
    objective: checkChoice('objective', OBJECTIVES, recipe.objective),
    scorer: checkChoice('scorer', SCORERS, recipe.scorer),
    training: parseSettings('Training', trainingSchema, recipe.training),
  }
  const { backbone, objective, scorer, training } = assembleMethod(complete)
  if (backbone.featureExtractor && (scorer.workload || training.generatedFrames > 0)) {
    throw new InputError(
      `The backbone "${recipe.backbone.id}" keeps only statistics of its frames, so it can neither denoise nor generate them. Choose another backbone.`,
    )
  }
  if (backbone.frontEnd && objective.extend) {
    throw new InputError(
      `The objective "${recipe.objective.id}" trains a generator through the backbone, which the fixed front end of "${recipe.backbone.id}" does not allow. Choose another backbone.`,
    )
  }
  return complete
}

export interface Method {
  backbone: Backbone
  objective: Objective
  scorer: Scorer
  training: TrainingSettings
}

export function assembleMethod({ backbone, objective, scorer, training }: Recipe): Method {
  return {
    backbone: findById('backbone', BACKBONES, backbone.id).make(backbone.settings),
    objective: findById('objective', OBJECTIVES, objective.id).make(objective.settings),
    scorer: findById('scorer', SCORERS, scorer.id).make(scorer.settings),
    training: trainingSchema.parse(training),
  }
}

export function getScorerName({ scorer }: Recipe): string {
  return findById('scorer', SCORERS, scorer.id).name
}

function findById<T extends { id: string }>(kind: string, items: T[], id: string): T {
  const found = items.find((item) => item.id === id)
  if (found) return found
  throw new InputError(
    `There is no ${kind} "${id}". Choose from: ${items.map((item) => item.id).join(', ')}.`,
  )
}

function parseSettings(owner: string, schema: z.ZodObject, settings: Settings): Settings {
  const parsed = schema.safeParse(settings)
  if (parsed.success) return parsed.data as Settings
  const [{ path, message }] = parsed.error.issues
  const hint =
    path.length === 0 ? ` Its settings are: ${Object.keys(schema.shape).join(', ') || 'none'}.` : ''
  throw new InputError(`${[owner, ...path].join(', ')}: ${message}.${hint}`)
}
