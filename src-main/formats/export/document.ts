// SigMF metadata output: third-party fields are preserved exactly, and core fields conform to the specification.
import { writeFile } from 'node:fs/promises'
import { z } from 'zod'
import { writeFileAtomic } from '../../common/atomicWrite.ts'
import type { FileBytes } from '../io/bytes.ts'
import { stripByteOrderOfBytes } from '../recordings/datatypes.ts'
import { normalizeDatetime } from '../recordings/startTime.ts'
import type { SigmfDocument, SigmfFields } from './types.ts'

export const SIGMF_VERSION = '1.2.5'
const NAMESPACE_VERSIONS = new Map([
  ['wavesift', '1.0.0'],
  ['signal', '1.0.0'],
])
/** For a namespace that the source uses without declaring it. */
const UNKNOWN_VERSION = '0.0.0'
/** The file names that core:dataset can hold. */
export const DATASET_NAME = /^[^/\\:*?"<>|]+$/

/** Source text access in JSON, which TypeScript's library does not describe yet. */
const exactJson = JSON as unknown as {
  parse(text: string, reviver: (key: string, value: unknown, context: { source: string }) => unknown): unknown
  rawJSON(text: string): { rawJSON: string }
}

/** A field's value, with numbers as near as a double holds them. */
const toPlainValue = (value: unknown): unknown =>
  typeof value === 'object' && value ? JSON.parse(JSON.stringify(value)) : value

export function getNumberField(fields: SigmfFields, key: string): number | undefined {
  const value = toPlainValue(fields[key])
  return typeof value === 'number' ? value : undefined
}

export const getSampleStart = (fields: SigmfFields) => getNumberField(fields, 'core:sample_start') ?? 0

/** Numbers keep their spelling, so 64-bit integers stay exact and 1.0 stays a float. The reader has accepted the file. */
export function readSigmfDocument(file: FileBytes): SigmfDocument {
  const parsed = exactJson.parse(new TextDecoder().decode(file.read(0, file.size)), (_, value, { source }) =>
    typeof value === 'number' && source !== String(value) ? exactJson.rawJSON(source) : value,
  ) as Pick<SigmfDocument, 'global'> & Partial<SigmfDocument>
  return { ...parsed, captures: parsed.captures ?? [], annotations: parsed.annotations ?? [] }
}

const text = z.string()
const index = z.number().min(0).refine(Number.isInteger)
const hertz = z.number().min(-1e12).max(1e12)
const point = z.object({
  type: z.literal('Point'),
  coordinates: z.array(z.number()).min(2).max(3),
  bbox: z.array(z.number()).min(4).optional(),
})
const defineFields = (names: string, rule: z.ZodType) =>
  names.split(' ').map((name) => [`core:${name}`, rule] as const)
const GLOBAL_FIELDS = new Map([
  ...defineFields('datatype version author data_doi description hw recorder', text),
  ...defineFields('offset trailing_bytes', index),
  ...defineFields('dataset', text.regex(DATASET_NAME)),
  ...defineFields('sample_rate', hertz.min(1)),
  ...defineFields('num_channels', index.min(1)),
  ...defineFields('metadata_only', z.boolean()),
  ...defineFields('sha512', text.regex(/^[\da-f]{128}$/i)),
  ...defineFields('license', text.regex(/^[a-z][a-z\d+.-]*:[!-~]*$/i)),
  ...defineFields('geolocation', point),
  ...defineFields(
    'extensions',
    z.array(z.strictObject({ name: text, version: text, optional: z.boolean() })),
  ),
])
const CAPTURE_FIELDS = new Map([
  ...defineFields('sample_start header_bytes global_index', index),
  ...defineFields('frequency', hertz),
  ...defineFields('datetime', z.iso.datetime().regex(/T\d\d:\d\d:\d\d/)),
  ...defineFields('geolocation', point),
])
const ANNOTATION_FIELDS = new Map([
  ...defineFields('sample_start sample_count', index),
  ...defineFields('freq_lower_edge freq_upper_edge', hertz),
  ...defineFields('label comment generator', text),
  ...defineFields('uuid', z.guid()),
])
const NAMESPACED = /^[^:]+:/
export const EDGE_FIELDS = ['core:freq_lower_edge', 'core:freq_upper_edge']
/** They describe the source's own metadata file, and are untrue of an export. */
const SOURCE_ONLY_FIELDS = ['core:collection', 'core:meta_doi']

const getRelocatedName = (key: string) => `wavesift:original_${key.replace(/^core:/, '').replace(/\W/g, '_')}`

/** Fields that break the specification are kept in our namespace, and named in `moved`. */
function relocateInvalidFields(
  fields: SigmfFields,
  rules: Map<string, z.ZodType>,
  moved: Set<string>,
): SigmfFields {
  const followsRule = (key: string) => rules.get(key)?.safeParse(toPlainValue(fields[key])).success
  const isValid = (key: string) => {
    if (EDGE_FIELDS.includes(key)) return EDGE_FIELDS.every(followsRule)
    return key.startsWith('core:') ? followsRule(key) : NAMESPACED.test(key)
  }
  return Object.fromEntries(
    Object.entries(fields).flatMap(([key, value]) => {
      // Even a count of 0 would make the dataset non-conforming.
      const isEmptyPadding = /^core:(header|trailing)_bytes$/.test(key) && toPlainValue(value) === 0
      if (value === undefined || isEmptyPadding) return []
      if (isValid(key)) return [[key, value]]
      if (!SOURCE_ONLY_FIELDS.includes(key)) moved.add(key)
      return [[getRelocatedName(key), value]]
    }),
  )
}

/** SigMF allows only UTC, so a time with another offset is converted. */
function convertDatetimeToUtc(capture: SigmfFields): SigmfFields {
  const datetime = capture['core:datetime']
  if (typeof datetime !== 'string' || /^[\d-]{10}T[\d:]{8}(\.\d+)?Z$/.test(datetime)) return capture
  const converted = normalizeDatetime(datetime)
  return converted?.endsWith('Z') ? { ...capture, 'core:datetime': converted } : capture
}

/** Writes the document sorted, with its namespaces declared, and returns warnings. */
export async function writeSigmfDocument(path: string, document: SigmfDocument): Promise<string[]> {
  const moved = new Set<string>()
  const normalizeAndSort = (items: SigmfFields[], rules: Map<string, z.ZodType>) =>
    items
      .map((item) => ({ 'core:sample_start': 0, ...relocateInvalidFields(item, rules, moved) }))
      .sort((a, b) => getSampleStart(a) - getSampleStart(b))
  const { global: stated, captures: segments, annotations: notes, ...unknownFields } = document
  const captures = normalizeAndSort(segments.map(convertDatetimeToUtc), CAPTURE_FIELDS)
  const annotations = normalizeAndSort(notes, ANNOTATION_FIELDS)
  // Every 1.x release is compatible with the one that we write.
  const version = /^1\.\d+\.\d+$/.test(String(stated['core:version']))
    ? stated['core:version']
    : SIGMF_VERSION
  const datatype = stripByteOrderOfBytes(String(stated['core:datatype']))
  const global = relocateInvalidFields(
    { ...stated, 'core:datatype': datatype, 'core:version': version },
    GLOBAL_FIELDS,
    moved,
  )
  for (const [key, value] of Object.entries(unknownFields)) {
    moved.add(key)
    global[getRelocatedName(key)] = value
  }
  const declared = (global['core:extensions'] ?? []) as { name: string }[]
  const used = new Set(
    [global, ...captures, ...annotations].flatMap(Object.keys).map((key) => key.split(':')[0]),
  )
  const added = [...used]
    .filter((name) => name !== 'core' && !declared.some((other) => other.name === name))
    .map((name) => ({ name, version: NAMESPACE_VERSIONS.get(name) ?? UNKNOWN_VERSION, optional: true }))
  if (added.length) global['core:extensions'] = [...declared, ...added]
  const json = `${JSON.stringify({ global, captures, annotations }, null, 2)}\n`
  await writeFileAtomic(path, (partial) => writeFile(partial, json, { flush: true }))
  return moved.size
    ? [
        `These fields break the SigMF specification, so their values are kept as wavesift:original_…: ${[...moved].join(', ')}.`,
      ]
    : []
}
