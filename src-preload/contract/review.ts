import { z } from 'zod'
import { displayNameSchema, idSchema, defineCall } from './define.ts'
import { frameIndexSchema, frameIndicesSchema, itemSourceShape, outlineSchema } from './frames.ts'
import type { Label, LogLine } from './types/labels.ts'
import type { LineageEntry, Review, ReviewOverview, ReviewProgress } from './types/review.ts'

export const noteSchema = z.string().trim().max(2000)

export const labelSchema = z
  .strictObject({ kind: z.enum(['class', 'noise', 'unsure']), name: displayNameSchema.or(z.literal('')) })
  .refine(
    ({ kind, name }) => (kind === 'class') === (name !== ''),
    'A class needs a name, and no other label has one.',
  )

/** A list of frames to look through. */
const group = z.discriminatedUnion('of', [
  z.strictObject({ of: z.literal('cluster'), position: z.int().nonnegative() }),
  z.strictObject({ of: z.literal('unlabelled') }),
  z.strictObject({ of: z.literal('label'), label: labelSchema }),
  z.strictObject({ of: z.literal('accepted'), className: z.string() }),
  z.strictObject({ of: z.literal('verdict'), verdict: z.enum(['noise', 'undecidable']) }),
  z.strictObject({ of: z.literal('lasso'), outline: outlineSchema, rejectsOnly: z.boolean() }),
  z.strictObject({ of: z.literal('similar'), frame: frameIndexSchema }),
])
export type FrameGroup = z.output<typeof group>

/** The name of the file that was written, or null if the user cancelled. */
type SavedFileName = string | null

export const reviewCalls = {
  /** Without the reviews of bursts that have changed since. */
  'review.list': defineCall({}).returns<Review[]>(),
  /** Without a dataset or a recording, reviews the run's own test frames. */
  'review.start': defineCall({
    runId: idSchema,
    ...itemSourceShape,
  }).returns<Review>(),
  'review.clusterAgain': defineCall({ reviewId: idSchema, unlabelledOnly: z.boolean() }).returns<Review>(),
  'review.overview': defineCall({ reviewId: idSchema, reveal: z.boolean() }).returns<ReviewOverview>(),
  'review.progress': defineCall({ reviewId: idSchema }).returns<ReviewProgress>(),
  'review.frames': defineCall({ reviewId: idSchema, group }).returns<Int32Array>(),

  'labels.set': defineCall({
    ...itemSourceShape,
    frames: frameIndicesSchema,
    label: labelSchema.nullable(),
    note: noteSchema,
    keepExisting: z.boolean(),
  }).returns(),
  'labels.rename': defineCall({ ...itemSourceShape, from: z.string(), to: displayNameSchema }).returns(),
  'labels.undo': defineCall(itemSourceShape).returns(),
  'labels.redo': defineCall(itemSourceShape).returns(),
  'labels.log': defineCall(itemSourceShape).returns<LogLine[]>(),
  'labels.export': defineCall({
    ...itemSourceShape,
    /** The run whose frames of the bursts are written. */
    runId: idSchema.optional(),
    format: z.enum(['npz', 'csv']),
  }).returns<SavedFileName>(),

  /** The classes that bursts of any recording are labelled with; `frames` counts the bursts. */
  'learning.burstClasses': defineCall({}).returns<
    { label: Label; frames: number; recordingCount: number }[]
  >(),
  /** Makes a child run, which is in use only once it is adopted. Returns its id. */
  'learning.teach': defineCall({
    reviewId: idSchema,
    mode: z.enum(['replay', 'instant']),
    classes: z.array(z.string()).min(1),
  }).returns<number>(),
  'learning.lineage': defineCall({ runId: idSchema }).returns<LineageEntry[]>(),
  'learning.adopt': defineCall({ runId: idSchema }).returns(),

  'models.export': defineCall({
    runId: idSchema,
    withSamples: z.boolean().optional(),
  }).returns<SavedFileName>(),
  /** Returns the new run's id, or null if the user cancelled. */
  'models.import': defineCall({}).returns<number | null>(),
}
