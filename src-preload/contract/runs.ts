import { z } from 'zod'
import { displayNameSchema, idSchema, defineCall } from './define.ts'
import type { Block } from './documents.ts'
import { experimentSchema, recipeArgumentSchema } from './experiments.ts'
import type { Curve, Run, Training } from './types/runs.ts'

export const runCalls = {
  'runs.list': defineCall({}).returns<Run[]>(),
  /** Its set-up, curves and exhibits. */
  'runs.details': defineCall({ id: idSchema }).returns<Block[]>(),
  'runs.rename': defineCall({ id: idSchema, name: displayNameSchema }).returns(),
  /** Gives the file's name, or null if the user cancels. */
  'runs.exportVerdicts': defineCall({ id: idSchema }).returns<string | null>(),
  /** Generates the example dataset and starts training on it. Gives the training's id. */
  'runs.example': defineCall({}).returns<number>(),

  /** Those without a run yet, outside studies. */
  'trainings.list': defineCall({}).returns<Training[]>(),
  'trainings.get': defineCall({ id: idSchema }).returns<Training>(),
  'trainings.curves': defineCall({ id: idSchema }).returns<Curve[]>(),
  /** Answers once the training is queued, with its id. */
  'trainings.start': defineCall({
    name: z.optional(displayNameSchema),
    experiment: experimentSchema,
    recipe: recipeArgumentSchema,
  }).returns<number>(),
  'trainings.stop': defineCall({ id: idSchema }).returns(),
  'trainings.resume': defineCall({ id: idSchema }).returns(),
  'trainings.remove': defineCall({ id: idSchema }).returns(),
}
