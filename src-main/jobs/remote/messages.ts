// Messages between a client and a worker. Each side validates what it reads, and no field is a path.
import { Packr } from 'msgpackr'
import { z } from 'zod'
import { experimentSchema } from '../../../src-preload/contract/experiments.ts'
import { recipeSchema } from '../../../src-preload/contract/recipe.ts'
import type { Progress, TrainResult } from '../../../src-preload/contract/types/methods.ts'
import { shortText } from '../../../src-preload/contract/types/workers.ts'
import { InputError } from '../../common/errors.ts'
import { EMBEDDING_SIZE } from '../../methods/types.ts'

const hash = z.string().regex(/^[0-9a-f]{64}$/)
const floats: z.ZodType<Float32Array> = z.instanceof(Float32Array)
const integers: z.ZodType<Int32Array> = z.instanceof(Int32Array)
const bytes: z.ZodType<Uint8Array> = z.instanceof(Uint8Array)
const count = z.int().nonnegative()
const metricValue = z.number().or(z.nan())

/** A job's data on the queue. */
export const jobDataSchema = z.strictObject({ request: hash, title: shortText, cancelled: z.boolean() })

/** A finished job's value on the queue. */
export const jobOutcomeSchema = z.union([
  z.strictObject({ delivery: hash }),
  z.object({ failure: z.object({ kind: z.enum(['input', 'cancelled', 'fault']), message: shortText }) }),
])

export const progressSchema = z.object({
  stage: shortText,
  fraction: z.number(),
  secondsLeft: z.number().optional(),
  notice: shortText.optional(),
  point: z.object({ step: count, loss: z.number(), accuracy: z.number().optional() }).optional(),
}) satisfies z.ZodType<Progress>

/** In the shared directory: a TrainRequest without its paths. */
export const requestSchema = z
  .object({
    frames: z.object({ hash, count, frameLength: count }),
    index: z.object({ classes: z.array(z.string()), label: integers, snr: floats, group: integers }),
    experiment: z.object(experimentSchema.omit({ datasetId: true }).shape),
    recipe: recipeSchema,
  })
  .refine(({ frames, index }) =>
    [index.label, index.snr, index.group].every(({ length }) => length === frames.count),
  )

const resultSchema = z
  .object({
    test: z.object({
      frame: integers,
      predicted: integers,
      raw: floats,
      calibrated: floats,
      condition: bytes,
      embedding: floats,
      classScores: floats.optional(),
    }),
    truth: integers,
    metrics: z.object({
      accuracy: metricValue,
      auroc: metricValue.nullable(),
      oscr: metricValue.nullable(),
      tnr: metricValue.nullable(),
      tpr: metricValue,
      ccr: metricValue,
      precision: metricValue,
      recall: metricValue,
      f1: metricValue,
    }),
    counts: z.object({ train: count, calibration: count, test: count }),
    seconds: z.object({ train: z.number(), score: z.number() }),
    device: z.object({
      backend: z.enum(['tensorflow', 'webgpu', 'javascript']),
      device: shortText,
      precision: z.enum(['float32', 'bfloat16', 'float16']),
      reason: shortText,
      versions: z.record(shortText, shortText),
    }),
    exhibits: z.array(
      z.discriminatedUnion('kind', [
        z.object({
          kind: z.literal('generated-frames'),
          className: z.string(),
          generated: floats,
          real: floats,
        }),
        z.object({ kind: z.literal('filter-response'), className: z.string(), gainsDb: z.array(floats) }),
      ]),
    ),
  })
  .refine(
    ({ test, truth }) =>
      test.embedding.length === truth.length * EMBEDDING_SIZE &&
      [test.frame, test.predicted, test.raw, test.calibrated, test.condition].every(
        ({ length }) => length === truth.length,
      ),
  ) satisfies z.ZodType<Omit<TrainResult, 'model'>>

/** In the shared directory: the model file, which describes itself, and the rest of a TrainResult. */
export const trainingArtifactSchema = z.object({ modelFile: bytes, result: resultSchema })

export type RemoteJobData = z.output<typeof jobDataSchema>
export type RemoteJobOutcome = z.output<typeof jobOutcomeSchema>

export function validateMessage<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { success, data, error } = schema.safeParse(value)
  if (success) return data
  const [{ path, message }] = error.issues
  throw new InputError(`A message from the queue was refused (${[...path, message].join(': ')}).`)
}

/** Unlike JSON it keeps typed arrays, and unlike V8's own format it is the same under Node and Electron. */
const packer = new Packr({ moreTypes: true, useRecords: false })

export const encodeMessage = <Value>(schema: z.ZodType<Value>, value: Value) =>
  packer.pack(schema.parse(value))
export const decodeMessage = <Value>(schema: z.ZodType<Value>, packed: Buffer) =>
  validateMessage(schema, packer.unpack(packed))
