import { z } from 'zod'
import { idSchema, defineCall } from './define.ts'
import type { FrameRow, MapView } from './types/frames.ts'
import type { LogLine } from './types/labels.ts'
import type { Explanation } from './types/methods.ts'

export const acceptanceSchema = z.number().gt(0).lt(1)
/** Exactly one is given. */
export const itemSourceShape = { datasetId: idSchema.optional(), recordingId: idSchema.optional() }
/** A frame's index in a dataset, or a burst's number in a recording. */
export const frameIndexSchema = z.int().nonnegative()
export const frameIndicesSchema = z.custom<Int32Array>(
  (value) => value instanceof Int32Array,
  'Expected an Int32Array of frame indices.',
)
/** A lasso on a map. */
export const outlineSchema = z
  .array(z.tuple([z.number(), z.number()]))
  .min(3)
  .max(10_000)

const MAX_ROWS = 1000

/** Looking at frames, as Compare and Review both do. True classes are sent only when `reveal` is set. */
export const frameCalls = {
  'frames.rows': defineCall({
    ...itemSourceShape,
    frames: z.array(frameIndexSchema).max(MAX_ROWS),
    scoringIds: z.array(idSchema),
    acceptance: acceptanceSchema,
    reveal: z.boolean(),
  }).returns<FrameRow[]>(),
  'frames.explain': defineCall({
    ...itemSourceShape,
    frame: frameIndexSchema,
    runId: idSchema,
    acceptance: acceptanceSchema,
  }).returns<Explanation>(),
  'frames.history': defineCall({ ...itemSourceShape, frame: frameIndexSchema }).returns<LogLine[]>(),
  'frames.map': defineCall({
    scoringId: idSchema,
    acceptance: acceptanceSchema,
    /** Drawn even where the map shows only a sample. */
    include: frameIndicesSchema,
    reveal: z.boolean(),
  }).returns<MapView>(),
}
