import { z } from 'zod'
import { displayNameSchema, fileTokenSchema, idSchema, defineCall, type PickedFile } from './define.ts'
import type { DatasetContent, Preview, ReadOptions, Selection } from './types/formats.ts'
import type { GeneratorSettings } from './types/generator.ts'
import type { Dataset, Recording } from './types/library.ts'

export type ListedRecording = Recording & { missing: boolean }

const text = z.string().max(4096)
const files = z.array(fileTokenSchema).min(1)

export const readOptionsSchema = z
  .strictObject({
    samples: text,
    labels: text,
    snrs: text,
    groups: text,
    layout: text,
    classNames: z.array(text),
    frameLength: z.int().positive(),
    datatype: text,
    rate: z.number().positive(),
    center: z.number(),
    channel: text,
    swapIq: z.boolean(),
    member: text,
    decimal: text,
  })
  .partial() satisfies z.ZodType<ReadOptions>
const options = readOptionsSchema

const selection = z
  .strictObject({
    classes: z.array(text).min(1),
    snr: z.tuple([z.number(), z.number()]),
    rename: z.array(z.tuple([text, displayNameSchema])),
    mergeAliases: z.boolean(),
  })
  .partial() satisfies z.ZodType<Selection>

export const generatorRequestSchema = z
  .strictObject({
    classes: z.array(text).min(1),
    frames: z.int().min(1).max(10_000_000),
    frameLength: z.int().min(16).max(65_536),
    snrs: z.array(z.number().min(-100).max(200)).min(1).max(256),
    seed: z.int(),
    samplesPerSymbol: z.number().min(2).max(256),
    rollOff: z.number().min(0.05).max(1),
    multipath: z.boolean(),
    carrierOffset: z.number().min(0).max(0.25),
    clockOffsetPpm: z.number().min(0).max(10_000),
  })
  .partial()
  .extend({ name: displayNameSchema })
export type GeneratorRequest = z.input<typeof generatorRequestSchema>

export const libraryCalls = {
  'library.list': defineCall({}).returns<Dataset[]>(),
  'library.describe': defineCall({ id: idSchema }).returns<DatasetContent>(),
  /** `cell` is an index into the dataset's class-by-SNR grid, and `place` a frame's index within that cell. */
  'library.frame': defineCall({ id: idSchema, cell: z.int().min(0), place: z.int().min(0) }).returns<{
    frame: number
    values: Float32Array
  }>(),
  'library.rename': defineCall({
    kind: z.enum(['datasets', 'recordings']),
    id: idSchema,
    name: displayNameSchema,
  }).returns(),

  'library.pick': defineCall({ folder: z.boolean() }).returns<PickedFile[]>(),
  'library.preview': defineCall({ files, options }).returns<Preview>(),
  'library.import': defineCall({ files, options, selection, name: displayNameSchema }).returns<Dataset>(),
  /** Stops a preview of these files, and removes what was unpacked of them. */
  'library.release': defineCall({ files }).returns(),

  'library.generator': defineCall({}).returns<{ classes: string[]; defaults: GeneratorSettings }>(),
  'library.generate': defineCall(generatorRequestSchema.shape).returns<Dataset>(),

  'recordings.list': defineCall({}).returns<ListedRecording[]>(),
  'recordings.add': defineCall({ files, options, name: displayNameSchema }).returns<Recording>(),
  /** The recording that the library already has of this file, if any. */
  'recordings.find': defineCall({ file: fileTokenSchema }).returns<number | null>(),
  'recordings.preview': defineCall({ id: idSchema }).returns<Preview>(),
  'recordings.setOptions': defineCall({ id: idSchema, options }).returns(),
  'recordings.relink': defineCall({ id: idSchema }).returns(),
}
