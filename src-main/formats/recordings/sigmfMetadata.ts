import { z } from 'zod'
import { InputError } from '../../common/errors.ts'
import type { FileBytes } from '../io/bytes.ts'
import { checkLimit, LIMITS } from '../limits.ts'
import { DATATYPES, stripByteOrderOfBytes } from './datatypes.ts'

const position = z.int({ error: 'it must be an integer below 2^53' }).min(0)

const fileName = z.string().regex(/^[^/\\:\0]+$/, 'it must be a bare file name in the same directory')

const optionalText = z.string().optional().catch(undefined)
const optionalNumber = z.number().optional().catch(undefined)

const schema = z.object({
  global: z.object({
    'core:datatype': z.preprocess(
      (value) => (typeof value === 'string' ? stripByteOrderOfBytes(value) : value),
      z.enum(DATATYPES, {
        error: ({ input }) =>
          `${JSON.stringify(input)} is none of SigMF's datatypes, such as cf32_le, ci16_le or cu8`,
      }),
    ),
    'core:sample_rate': z.number().min(0).nullish(),
    'core:num_channels': position.min(1).nullish(),
    'core:offset': position.nullish(),
    'core:dataset': fileName.nullish(),
    'core:trailing_bytes': position.nullish(),
    'core:metadata_only': z.boolean().nullish(),
    'core:sha512': z.string().nullish(),
    'core:extensions': z.array(z.object({ name: z.string(), optional: z.boolean() })).catch([]),
  }),
  captures: z
    .array(
      z.object({
        'core:sample_start': position.default(0),
        'core:header_bytes': position.nullish(),
        'core:global_index': z.number().nullish(),
        'core:frequency': z.number().nullish(),
        'core:datetime': z.unknown().optional(),
      }),
    )
    .default([]),
  annotations: z
    .array(
      z.object({
        'core:sample_start': position,
        'core:sample_count': position.nullish(),
        'core:freq_lower_edge': z.number().nullish(),
        'core:freq_upper_edge': z.number().nullish(),
        'core:label': z.coerce.string().nullish(),
        'core:comment': optionalText,
        'core:generator': optionalText,
        'wavesift:labelled_by': optionalText,
        'wavesift:verdict': optionalText,
        'wavesift:nearest_class': optionalText,
        'wavesift:lower_edge': optionalNumber,
        'wavesift:upper_edge': optionalNumber,
      }),
    )
    .default([]),
})

export type SigmfMetadata = z.output<typeof schema>

/** The fields that reading needs. Others, of any namespace, are left alone. */
export const readSigmfMetadata = (file: FileBytes) => readJson(file, schema)

const stream = z.union([
  z.object({ name: fileName }).transform(({ name }) => name),
  z.tuple([fileName, z.string()]).transform(([name]) => name),
])
const collection = z.object({ collection: z.object({ 'core:streams': z.array(stream) }) })

/** The names of a collection's recordings. */
export const readSigmfCollection = (file: FileBytes) => readJson(file, collection).collection['core:streams']

function readJson<Value>(file: FileBytes, schema: z.ZodType<Value>): Value {
  checkLimit(file.size, LIMITS.metadataBytes, 'bytes of metadata')
  const text = new TextDecoder().decode(file.read(0, file.size))
  let json: unknown
  try {
    json = JSON.parse(text)
  } catch (error) {
    throw new InputError(
      `Its metadata is not JSON in UTF-8 (${(error as Error).message.replace(/\s+/g, ' ')}).`,
    )
  }
  const { success, data, error } = schema.safeParse(json)
  if (success) return data
  const [{ path, message }] = error.issues
  throw new InputError(`Its SigMF metadata is wrong at ${path.join('.') || 'the top'}: ${message}.`)
}
