// A model is one file of numbers and settings. It holds no graph and no path: the networks are rebuilt from the recipe.
import { z } from 'zod'
import { recipeSchema } from '../../../src-preload/contract/recipe.ts'
import type { ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import { readTensorFile, writeTensorFile } from '../../engine/tensorFile.ts'
import { selectByKeyPrefix, createHostVector, addKeyPrefix, type HostArrays } from '../../engine/tf.ts'
import { checkRecipe } from '../recipes/catalogue.ts'
import { FRAME_LENGTHS } from '../types.ts'

/** From format 2, a model may hold no examples. */
const FORMAT = 2

/** Raise this whenever a feature extractor or front end gives other values for the same samples. */
export const FEATURE_VERSION = 1

const SECTIONS = [
  'tuning',
  'network',
  'scorer',
  'taught',
  'embedding',
  'screening',
  'evidence',
  'bursts',
  'examples',
  'signalTypes',
] as const

export interface ModelData extends Record<(typeof SECTIONS)[number], HostArrays> {
  info: ModelInfo
  /** The network names the first this many classes. Any others were taught since, from their statistics. */
  networkClasses: number
  /** The version of the feature extractor that the weights expect. */
  featureVersion: number
}

const metaSchema = z.object({
  format: z.int().min(1).max(FORMAT),
  // Files written before this key existed all expect version 1.
  featureVersion: z.int().positive().default(1),
  classes: z
    .array(z.string())
    .min(2)
    .refine((names) => new Set(names).size === names.length),
  networkClasses: z.int().min(2),
  frameLength: z.int().min(FRAME_LENGTHS.shortest).max(FRAME_LENGTHS.longest),
  normalisation: z.string(),
  snrRange: z.tuple([z.number(), z.number()]).nullable(),
  channel: z
    .object({
      samplesPerSymbol: z.number().min(1).max(FRAME_LENGTHS.longest).nullable(),
      noise: z.number().nonnegative(),
      bands: z
        .array(z.object({ centre: z.number().min(-0.5).max(0.5), core: z.number().min(1e-4).max(1) }))
        .min(1),
    })
    .nullable(),
  recipe: recipeSchema,
  acceptance: z.number().gt(0).lte(1),
  rule: z.enum(['conformal', 'quantile']),
  parameters: z.int().nonnegative(),
})

export function writeModel(path: string, model: ModelData): void {
  const { calibration, ...info } = model.info
  const { networkClasses, featureVersion } = model
  const meta = { format: FORMAT, ...info, networkClasses, featureVersion, rule: calibration.rule }
  const thresholds = Object.fromEntries(
    calibration.scores.map((scores, label) => [label, createHostVector(scores)]),
  )
  const sections = SECTIONS.map((section) => addKeyPrefix(section, model[section]))
  writeTensorFile(path, meta, Object.assign(addKeyPrefix('calibration', thresholds), ...sections))
}

export function readModel(path: string): ModelData {
  const { meta, arrays } = readTensorFile(path)
  if (z.object({ format: z.number().gt(FORMAT) }).safeParse(meta).success) {
    throw new InputError(`${path} was made by a newer Wavesift. Update to open it.`)
  }
  const parsed = metaSchema.safeParse(meta)
  const scores = parsed.data?.classes.map((_, label) => arrays[`calibration/${label}`]?.values)
  if (
    !parsed.success ||
    !scores?.every((own) => own?.length > 0) ||
    parsed.data.networkClasses > scores.length
  ) {
    throw new InputError(`${path} is not a complete Wavesift model.`)
  }
  const {
    classes,
    networkClasses,
    featureVersion,
    frameLength,
    normalisation,
    snrRange,
    channel,
    recipe,
    acceptance,
    rule,
    parameters,
  } = parsed.data
  if (featureVersion > FEATURE_VERSION) {
    throw new InputError(
      `${path} expects feature version ${featureVersion}; this Wavesift computes version ${FEATURE_VERSION}. Update to open it.`,
    )
  }
  const sections = Object.fromEntries(
    SECTIONS.map((section) => [section, selectByKeyPrefix(section, arrays)]),
  )
  return {
    ...(sections as Pick<ModelData, (typeof SECTIONS)[number]>),
    networkClasses,
    featureVersion,
    info: {
      classes,
      frameLength,
      normalisation,
      snrRange,
      channel,
      recipe: checkRecipe(recipe),
      acceptance,
      calibration: { rule, scores },
      parameters,
    },
  }
}

export function readModelInfo(path: string): ModelInfo {
  return readModel(path).info
}
