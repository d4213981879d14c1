import { z } from 'zod'
import { idSchema, defineCall } from './define.ts'
import { acceptanceSchema, frameCalls, outlineSchema } from './frames.ts'
import { MAX_COMPARED_RUNS } from './shell.ts'
import type { Disagreement, RunStatistics, ScoreHistogram, FrameSelection } from './types/comparison.ts'

const position = z.int().nonnegative()
const comparison = { runIds: z.array(idSchema).min(1).max(MAX_COMPARED_RUNS), acceptance: acceptanceSchema }

/** Test frames of one run. Each field that is given narrows them. */
const filter = z.strictObject({
  runId: idSchema,
  side: z.enum(['known', 'unknown']).optional(),
  /** Of the run's confusion matrix. */
  row: position.optional(),
  column: position.optional(),
  snr: z.number().optional(),
  /** `misnamed` ignores the thresholds. */
  only: z.enum(['mistakes', 'misnamed', 'rejected']).optional(),
  /** A bar of the score histogram. */
  bar: z.strictObject({ className: z.string().nullable(), bin: position }).optional(),
  outline: outlineSchema.optional(),
  frame: position.optional(),
  /** Where the comparable runs differ: anywhere, or with just these outcomes (null is a rejection). */
  disagree: z.union([z.literal(true), z.array(z.string().nullable())]).optional(),
})
export type FrameFilter = z.infer<typeof filter>

export const compareCalls = {
  ...frameCalls,
  'compare.figures': defineCall(comparison).returns<RunStatistics[]>(),
  'compare.scores': defineCall({ ...comparison, className: z.string().nullable() }).returns<
    (ScoreHistogram | null)[]
  >(),
  'compare.disagreements': defineCall(comparison).returns<{ frames: number; patterns: Disagreement[] }>(),
  'compare.select': defineCall({ ...comparison, filter }).returns<FrameSelection>(),
  'compare.saveOperatingPoint': defineCall(comparison).returns(),
}
