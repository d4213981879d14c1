import { z } from 'zod'
import { displayNameSchema, idSchema, defineCall } from './define.ts'
import { labelSchema, noteSchema } from './review.ts'
import type { BurstDetail, BurstList } from './types/burstList.ts'
import { SENSITIVITIES, type Box, type BurstShape, type Overrides } from './types/bursts.ts'
import type { RecordingMetadata } from './types/library.ts'
import type { Tile, View } from './types/spectrogram.ts'

export type Tuning = Pick<RecordingMetadata, 'samples' | 'complex' | 'sampleRate' | 'captures'>

const BURST_EXPORTS = ['annotations', 'recording', 'snippets', 'csv'] as const
export type BurstExport = (typeof BURST_EXPORTS)[number]

const normalizedFrequency = z
  .number()
  .min(-0.5, 'The frequency must be at least -0.5 cycles/sample.')
  .max(0.5, 'The frequency must be at most 0.5 cycles/sample.')
const area = {
  sampleStart: z.int().min(0),
  sampleCount: z.int().positive(),
  lower: normalizedFrequency,
  upper: normalizedFrequency,
}
const edgeOrderCheck = [
  ({ lower, upper }: Box) => lower < upper,
  'The lower edge must be below the upper edge.',
] as const
const pixels = z.int().min(1).max(8192)

const view = z
  .strictObject({ ...area, columns: pixels, rows: pixels, fftSize: z.int().min(16).max(65_536).optional() })
  .refine(...edgeOrderCheck) satisfies z.ZodType<View>

const overrides = z
  .strictObject({
    centre: normalizedFrequency,
    bandwidth: z.number().positive().max(1),
    symbolRate: z.number().positive().max(1),
    snrDb: z.number().min(-100).max(200),
  })
  .partial() satisfies z.ZodType<Overrides>

/** Without a number, it is a new burst. */
const edit = z.strictObject({
  number: idSchema.optional(),
  box: z.strictObject(area).refine(...edgeOrderCheck),
  overrides,
  deleted: z.boolean(),
})
export type BurstEdit = z.output<typeof edit>

const recordingId = idSchema
const numbers = z.array(idSchema)

export const burstCalls = {
  'recordings.facts': defineCall({ recordingId }).returns<RecordingMetadata>(),
  'recordings.tile': defineCall({ recordingId, view }).returns<Tile>(),
  /** Adds the generated example, unless it is there. Gives its id. */
  'recordings.example': defineCall({}).returns<number>(),

  'bursts.list': defineCall({ recordingId }).returns<BurstList>(),
  /** Null once the burst has gone. */
  'bursts.detail': defineCall({ recordingId, number: idSchema }).returns<BurstDetail | null>(),
  /** As the model sees them. */
  'bursts.frames': defineCall({ recordingId, number: idSchema }).returns<
    { samples: Float32Array; symbols: Float32Array | null }[]
  >(),
  /** Detects the bursts and classifies them. */
  'bursts.scan': defineCall({ recordingId, sensitivity: z.enum(SENSITIVITIES) }).returns(),
  /** Classifies the bursts that have no verdict yet. */
  'bursts.decide': defineCall({ recordingId }).returns(),
  /** Null is the starter model. */
  'bursts.chooseModel': defineCall({ recordingId, runId: idSchema.nullable() }).returns(),
  /** Returns the inverse edits. */
  'bursts.edit': defineCall({ recordingId, edits: z.array(edit) }).returns<BurstShape[]>(),
  /** Says whether any label changed. */
  'bursts.label': defineCall({
    recordingId,
    numbers,
    label: labelSchema.nullable(),
    note: noteSchema,
  }).returns<boolean>(),
  'bursts.undoLabel': defineCall({ recordingId }).returns(),
  'bursts.redoLabel': defineCall({ recordingId }).returns(),
  /** Without numbers, every burst. Null if the user cancels. */
  'bursts.export': defineCall({
    recordingId,
    as: z.enum(BURST_EXPORTS),
    numbers: numbers.optional(),
  }).returns<{
    saved: string
    warnings: string[]
  } | null>(),
  /** The recordings that have labelled bursts, and how many. */
  'bursts.labelled': defineCall({}).returns<{ id: number; name: string; bursts: number }[]>(),
  /** Gives the new dataset's id. */
  'bursts.makeDataset': defineCall({
    recordingIds: z.array(idSchema).min(1),
    name: displayNameSchema,
  }).returns<number>(),
}
