import { z } from 'zod'
import { BUDGETS, type Recipe } from './types/methods.ts'

const settings = z.record(z.string(), z.union([z.number(), z.string(), z.boolean()]))
const choice = z.strictObject({ id: z.string(), settings })

/** Only the shape. `checkRecipe` knows the parts and their settings. */
export const recipeSchema = z.strictObject({
  method: z.string(),
  budget: z.enum(BUDGETS),
  backbone: choice,
  objective: choice,
  scorer: choice,
  training: settings,
}) satisfies z.ZodType<Recipe>
