import { createHash } from 'node:crypto'
import { posix } from 'node:path'
import type { Annotation, Capture } from '../../../src-preload/contract/types/formats.ts'
import { InputError } from '../../common/errors.ts'
import type { InputSource } from '../archives/members.ts'
import type { FileBytes } from '../io/bytes.ts'
import { findFloorIndex } from '../io/search.ts'
import { formatGroupedInteger } from '../limits.ts'
import type { ReadContext, RecordingReader } from '../types.ts'
import { parseSampleFormat } from './datatypes.ts'
import { parseExportFields } from './sigmfExportFields.ts'
import { readSigmfCollection, readSigmfMetadata, type SigmfMetadata } from './sigmfMetadata.ts'
import { getBytesPerSample, checkTrailingBytes, createSampleStream } from './stream.ts'
import type { Segment } from './storedSamples.ts'

/** Hashing a larger file would delay its preview. */
const MAX_HASHED_BYTES = 2 ** 28

/** Only the known suffix is stripped: `fm.433.92.sigmf-data` goes with `fm.433.92.sigmf-meta`. */
export function replaceSigmfSuffix(name: string, suffix: 'meta' | 'data'): string {
  const ending = `.sigmf-${suffix}`
  const stem = posix.basename(name).replace(/\.sigmf-(meta|data)$/i, '')
  return stem + (/\.SIGMF-(META|DATA)$/.test(name) ? ending.toUpperCase() : ending)
}

export function listCollectionSources(collection: InputSource, file: FileBytes): InputSource[] {
  return readSigmfCollection(file).map((stream) => {
    const meta = collection.findSibling(replaceSigmfSuffix(stream, 'meta'))
    if (!meta)
      throw new InputError(
        `Its recording ${replaceSigmfSuffix(stream, 'meta')} is missing from its directory.`,
      )
    return { ...collection, ...meta }
  })
}

const getDataFileName = (metaName: string, { global }: SigmfMetadata) =>
  global['core:dataset'] ?? replaceSigmfSuffix(metaName, 'data')

type Positioned<Item> = Item & { start: number }

/** The offset to subtract from `starts`. Some writers omit core:offset from them. */
export const resolveSampleOffset = (starts: number[], offset: number) =>
  starts.some((start) => start < offset) ? 0 : offset

/** In order, with positions counted from the file's first sample. */
function normalizePositions<Item extends { 'core:sample_start': number }>(
  items: Item[],
  offset: number,
  itemKind: string,
  warnings: string[],
): Positioned<Item>[] {
  const appliedOffset = resolveSampleOffset(
    items.map((item) => item['core:sample_start']),
    offset,
  )
  if (appliedOffset !== offset)
    warnings.push(
      `Some ${itemKind} start before core:offset (${offset}), so all are taken to count from the file's first sample.`,
    )
  return items
    .map((item) => ({ ...item, start: item['core:sample_start'] - appliedOffset }))
    .sort((a, b) => a.start - b.start)
}

/** `meta` is the metadata; `given` is the data, if that is what was opened. */
export async function readSigmf(
  meta: InputSource,
  given: FileBytes | undefined,
  context: ReadContext,
): Promise<RecordingReader> {
  const sigmfMetadata = await meta.open()
  const metadata = readSigmfMetadata(sigmfMetadata)
  const { global } = metadata
  const dataName = getDataFileName(meta.name, metadata)
  const file = given ?? (await meta.findSibling(dataName)?.open())
  if (!file) {
    throw new InputError(
      global['core:metadata_only']
        ? 'It is metadata only (core:metadata_only), and has no samples.'
        : `It is only the metadata. The samples, ${dataName}, are missing from its directory.`,
    )
  }
  const warnings: string[] = []
  const format = parseSampleFormat(global['core:datatype'], global['core:num_channels'] ?? 1)
  const sampleBytes = getBytesPerSample(format)
  const offset = global['core:offset'] ?? 0
  const end = file.size - (global['core:trailing_bytes'] ?? 0)
  const declared = normalizePositions(metadata.captures, offset, 'captures', warnings)
  if (declared[0]?.start !== 0)
    declared.unshift({ 'core:sample_start': 0, start: 0, 'core:frequency': declared[0]?.['core:frequency'] })

  let headers = 0
  const segments = declared
    .map(({ start, ...capture }): Segment => ({
      sampleStart: start,
      position: start * sampleBytes + (headers += capture['core:header_bytes'] ?? 0),
    }))
    .filter(({ position }) => position < end)
  const last = segments.at(-1)
  if (!last)
    throw new InputError(
      `${dataName} is too short to hold a sample: it has ${formatGroupedInteger(file.size)} bytes.`,
    )
  const samples = Math.min(
    last.sampleStart + Math.floor((end - last.position) / sampleBytes),
    declared[segments.length]?.start ?? Infinity,
  )
  warnings.push(...checkTrailingBytes(end - last.position, format))
  if (segments.length < declared.length)
    warnings.push('Some captures lie past the end of the data, and are ignored. The file may be cut short.')
  if (
    global['core:sha512'] &&
    file.size <= MAX_HASHED_BYTES &&
    (await computeSha512(file)) !== global['core:sha512'].toLowerCase()
  ) {
    warnings.push('The samples do not match core:sha512: the data file was changed or is corrupt.')
  }
  for (const { name } of global['core:extensions'].filter(({ optional }) => !optional)) {
    warnings.push(`It requires the SigMF extension ${JSON.stringify(name)}, whose fields are not read.`)
  }
  const stream = createSampleStream({ bytes: file, format, segments, samples }, context)
  return {
    ...stream,
    origin: { ...stream.origin, paths: [file.path, sigmfMetadata.path], sigmfMetadata },
    format: 'SigMF',
    datatype: global['core:datatype'],
    sampleRate: global['core:sample_rate'] || null,
    captures: parseCaptures(declared.slice(0, segments.length), warnings),
    annotations: parseAnnotations(
      normalizePositions(metadata.annotations, offset, 'annotations', warnings),
      segments,
      samples,
      warnings,
    ),
    warnings,
  }
}

/** Merges adjacent captures that have the same centre frequency and no discontinuity. */
function parseCaptures(
  declared: Positioned<SigmfMetadata['captures'][number]>[],
  warnings: string[],
): Capture[] {
  if (declared.some((capture) => typeof (capture['core:datetime'] ?? '') !== 'string')) {
    warnings.push('Its core:datetime is not text, as SigMF requires, and is ignored.')
  }
  const distinct = declared.filter(({ start }, index) => start !== declared[index + 1]?.start)
  const countDroppedSamples = ({ start, 'core:global_index': index }: (typeof declared)[number]) =>
    (index ?? start) - start
  return distinct.flatMap((capture, index) => {
    const centerFrequency = capture['core:frequency'] ?? null
    const datetime = typeof capture['core:datetime'] === 'string' ? capture['core:datetime'] : null
    const before = distinct[index - 1]
    const continues =
      before &&
      !datetime &&
      centerFrequency === (before['core:frequency'] ?? null) &&
      countDroppedSamples(capture) === countDroppedSamples(before)
    return continues ? [] : [{ sampleStart: capture.start, centerFrequency, datetime }]
  })
}

function parseAnnotations(
  declared: Positioned<SigmfMetadata['annotations'][number]>[],
  segments: Segment[],
  samples: number,
  warnings: string[],
): Annotation[] {
  const starts = segments.map(({ sampleStart }) => sampleStart)
  const outOfRangeCount = declared.filter(
    (annotation) => annotation.start + (annotation['core:sample_count'] ?? 1) > samples,
  ).length
  if (outOfRangeCount)
    warnings.push(
      `${formatGroupedInteger(outOfRangeCount)} annotation(s) reach past the end of the data. The file may be cut short.`,
    )
  return declared
    .filter(({ start }) => start < samples)
    .map(
      ({
        start,
        'core:sample_count': count,
        'core:freq_lower_edge': lower,
        'core:freq_upper_edge': upper,
        ...annotation
      }) => ({
        sampleStart: start,
        sampleCount: Math.min(
          count ?? (starts[findFloorIndex(starts, start) + 1] ?? samples) - start,
          samples - start,
        ),
        counted: typeof count === 'number',
        edgesHz: typeof lower === 'number' && typeof upper === 'number' ? [lower, upper] : null,
        label: annotation['core:label'] ?? null,
        ...parseExportFields(annotation),
      }),
    )
}

async function computeSha512(file: FileBytes): Promise<string> {
  const hash = createHash('sha512')
  for await (const chunk of file.stream()) hash.update(chunk)
  return hash.digest('hex')
}
