import { z } from 'zod'
import { idSchema, defineCall } from './define.ts'
import { recipeSchema } from './recipe.ts'
import { PROTOCOLS, type Protocol } from './types/evaluation.ts'
import { BUDGETS, type Catalogue, type Recipe } from './types/methods.ts'
import type { Experiment } from './types/runs.ts'

export const classNamesSchema = z.array(z.string()).max(1000)
export const snrRangeSchema = z.tuple([z.number(), z.number()]).nullable()

export const experimentSchema = z.strictObject({
  datasetId: idSchema,
  known: classNamesSchema,
  unknown: classNamesSchema,
  snr: snrRangeSchema,
  protocol: z.enum(PROTOCOLS),
  calibrationShare: z.number(),
  testShare: z.number(),
  trainingFraction: z.number().nullable(),
  acceptance: z.number(),
  seed: z.int(),
}) satisfies z.ZodType<Experiment>

export const recipeArgumentSchema = recipeSchema

export interface ProtocolSummary {
  id: Protocol
  name: string
  description: string
  calibrationShare: number
  testShare: number
}

/** A value, or the reason why the present choices give none. */
export type ValidationResult<Value> =
  { value: Value; problem?: undefined } | { value?: undefined; problem: string }

/** What a dataset offers to an experiment. */
export interface ExperimentOptions {
  /** The distinct SNR labels, ascending. */
  snrs: number[]
  initial: Experiment
  /** The one to start from. */
  method: string
  presets: { protocol: Protocol; experiment: ValidationResult<Experiment> }[]
}

export interface ExperimentPreview {
  /** Each class of the dataset, with its frames inside the SNR range. */
  classes: { name: string; frames: number }[]
  openness: { ratio: number; scheirer: number }
  counts: ValidationResult<{ train: number; calibration: number; knownTest: number; unknownTest: number }>
}

export const experimentCalls = {
  'methods.catalogue': defineCall({}).returns<Catalogue & { protocols: ProtocolSummary[] }>(),
  'methods.recipe': defineCall({ method: z.string(), budget: z.enum(BUDGETS) }).returns<Recipe>(),
  /** The method's values at another budget, with the analyst's own changes kept. */
  'methods.rebudget': defineCall({ recipe: recipeArgumentSchema, budget: z.enum(BUDGETS) }).returns<Recipe>(),
  /** Gives the name that a run of this recipe would have. */
  'methods.check': defineCall({ recipe: recipeArgumentSchema }).returns<ValidationResult<string>>(),
  'experiments.options': defineCall({ datasetId: idSchema }).returns<ExperimentOptions>(),
  'experiments.preview': defineCall({ experiment: experimentSchema }).returns<ExperimentPreview>(),
  /** In seconds. */
  'experiments.estimate': defineCall({
    experiment: experimentSchema,
    recipe: recipeArgumentSchema,
  }).returns<number>(),
  'experiments.stopEstimating': defineCall({}).returns(),
}
