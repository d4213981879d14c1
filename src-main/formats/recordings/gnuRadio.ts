// Files of GNU Radio's File Meta Sink: segments of samples, each with a header inline or in NAME.hdr.
import { z } from 'zod'
import type { Capture } from '../../../src-preload/contract/types/formats.ts'
import { InputError } from '../../common/errors.ts'
import type { FileBytes } from '../io/bytes.ts'
import { Cursor } from '../io/cursor.ts'
import { checkLimit, formatGroupedInteger, LIMITS } from '../limits.ts'
import type { ReadContext, RecordingReader } from '../types.ts'
import { parseSampleFormat } from './datatypes.ts'
import { readPmtDictionary } from './pmt.ts'
import { formatEpochSeconds } from './startTime.ts'
import type { Segment } from './storedSamples.ts'
import { createSampleStream, getBytesPerSample } from './stream.ts'

/** The size of the fixed dictionary; one of extra tags follows it. */
const MAIN_HEADER_BYTES = 149
/** By gr_file_types. The width of its two long types depends on the platform. */
const COMPONENT_TYPES = ['i8', 'i16_le', 'i32_le', undefined, undefined, 'f32_le', 'f64_le']
// eslint-disable-next-line no-control-regex
const HEADER_START = /^[\x07\x09]\x07\x02\0.(strt|bytes|rx_rate|rx_time|size|type|cplx|version)/s

const headerSchema = z.object({
  strt: z.int().min(MAIN_HEADER_BYTES),
  bytes: z.int().min(0),
  type: z.int(),
  cplx: z.boolean(),
  rx_rate: z.number(),
  rx_time: z.tuple([z.int(), z.number()]),
  rx_freq: z.number().nullable().catch(null),
})
type Header = z.output<typeof headerSchema>

export const hasGnuRadioHeader = (start: Buffer) => HEADER_START.test(start.toString('latin1', 0, 16))

function readHeader(input: Cursor): Header {
  const start = input.position
  const main = readPmtDictionary(input)
  const extras = Number(main.get('strt')) > input.position - start ? readPmtDictionary(input) : []
  const { data, error } = headerSchema.safeParse(Object.fromEntries([...extras, ...main]))
  if (error)
    throw new InputError(
      `Its GNU Radio header at byte ${start} has no valid ${String(error.issues[0].path[0])}.`,
    )
  input.position = start + data.strt
  return data
}

/** Each header, with the position and length of its samples in `file`. */
function readSegments(file: FileBytes, detached: FileBytes | undefined, warnings: string[]) {
  const input = new Cursor(detached ?? file)
  const segments: (Header & { position: number })[] = []
  let position = 0
  const hasNextHeader = () =>
    input.remaining >= MAIN_HEADER_BYTES && hasGnuRadioHeader(input.peek(input.position, 16))
  while (hasNextHeader()) {
    const header = readHeader(input)
    if (!detached) position = input.position
    const available = Math.max(0, file.size - position)
    // A flow graph that is killed leaves its last header with a length of 0.
    const isUnfinished = header.bytes === 0 && available > 0 && !hasNextHeader()
    const bytes = isUnfinished ? available : Math.min(header.bytes, available)
    if (bytes !== header.bytes) {
      warnings.push(
        `A header gives its segment as ${formatGroupedInteger(header.bytes)} bytes, but ${formatGroupedInteger(bytes)} are there, and those are read.`,
      )
    }
    if (bytes > 0) checkLimit(segments.push({ ...header, bytes, position }), LIMITS.segments, 'segments')
    position += bytes
    if (!detached) input.position = position
    if (bytes < header.bytes) break
  }
  if (position < file.size)
    warnings.push(
      `The last ${formatGroupedInteger(file.size - position)} bytes have no header, and are not read.`,
    )
  return segments
}

/** A tag other than rx_time starts a segment that repeats the previous segment's time. */
function isContinuation(previous: Header, header: Header, previousSamples: number): boolean {
  const elapsed = header.rx_time[0] - previous.rx_time[0] + (header.rx_time[1] - previous.rx_time[1])
  return (
    header.rx_freq === previous.rx_freq &&
    header.rx_rate === previous.rx_rate &&
    (elapsed === 0 || Math.abs(elapsed * header.rx_rate - previousSamples) < 1)
  )
}

export function readGnuRadio(
  file: FileBytes,
  detached: FileBytes | undefined,
  context: ReadContext,
): RecordingReader {
  const warnings: string[] = []
  const headers = readSegments(file, detached, warnings)
  const [first] = headers
  if (!first) throw new InputError('It is too short to hold a sample.')
  const component = COMPONENT_TYPES[first.type]
  if (!component)
    throw new InputError(
      `Its GNU Radio header gives the type ${first.type}. Only byte, short, int, float and double are read.`,
    )
  const datatype = (first.cplx ? 'c' : 'r') + component
  const format = parseSampleFormat(datatype)
  const segments: Segment[] = []
  const captures: Capture[] = []
  let samples = 0
  for (const [index, header] of headers.entries()) {
    const previous = headers[index - 1]
    if (!index || !isContinuation(previous, header, samples - segments[index - 1].sampleStart)) {
      const isStale = index > 0 && String(header.rx_time) === String(previous.rx_time)
      const datetime = isStale ? null : formatEpochSeconds(...header.rx_time)
      captures.push({ sampleStart: samples, centerFrequency: header.rx_freq, datetime })
    }
    segments.push({ sampleStart: samples, position: header.position })
    samples += Math.floor(header.bytes / getBytesPerSample(format))
  }
  const changed = headers.findIndex(({ rx_rate }) => rx_rate !== first.rx_rate)
  if (changed > 0) {
    warnings.push(
      `Its sample rate changes from ${first.rx_rate} to ${headers[changed].rx_rate} Hz at sample ${formatGroupedInteger(segments[changed].sampleStart)}. Times and frequencies use one rate (--rate), so they are right on one side only.`,
    )
  }
  const stream = createSampleStream({ bytes: file, format, segments, samples }, context)
  return {
    ...stream,
    origin: { ...stream.origin, paths: detached ? [file.path, detached.path] : [file.path] },
    format: 'GNU Radio metadata file',
    datatype,
    sampleRate: first.rx_rate,
    captures,
    annotations: [],
    warnings,
  }
}
