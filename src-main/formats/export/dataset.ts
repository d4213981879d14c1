// A recording of any format, described as SigMF.
import { isDeepStrictEqual } from 'node:util'
import type { FileBytes } from '../io/bytes.ts'
import { DATATYPES, parseSampleFormat } from '../recordings/datatypes.ts'
import { resolveSampleOffset } from '../recordings/sigmf.ts'
import { getBytesPerSample } from '../recordings/stream.ts'
import type { StoredSamples } from '../recordings/storedSamples.ts'
import type { RecordingReader } from '../types.ts'
import { createCaptureFinder } from './annotationFields.ts'
import { EDGE_FIELDS, getNumberField, readSigmfDocument, SIGMF_VERSION, getSampleStart } from './document.ts'
import { encodeFloatSamples, getFloatDatatype, readInChunks } from './samples.ts'
import type { SigmfDocument, SigmfFields } from './types.ts'

export interface SigmfDataset {
  /** Describes the bytes of `readChunks`. */
  document: SigmfDocument
  readChunks(): Iterable<Uint8Array>
  bytes: number
  /** False if the data has headers or trailing bytes, so that it must not be named .sigmf-data. */
  conforming: boolean
  /** The source's own file, and the document that describes it in place, where SigMF can. */
  inPlace?: { file: FileBytes; document: SigmfDocument }
  warnings: string[]
}

/** Applies the user's sample rate and centre frequency. Existing frequency edges are rescaled to stay on their signals. */
function applyTuningOverrides(document: SigmfDocument, recording: RecordingReader): boolean {
  const { global, captures, annotations } = document
  const findCapture = createCaptureFinder(recording)
  const offset = getNumberField(global, 'core:offset') ?? 0
  const [captureOffset, noteOffset] = [captures, annotations].map((items) =>
    resolveSampleOffset(items.map(getSampleStart), offset),
  )
  const statedRate = getNumberField(global, 'core:sample_rate')
  const rateRatio = (recording.sampleRate ?? NaN) / (statedRate || NaN) || 1
  if (!captures.some((capture) => getSampleStart(capture) === captureOffset)) {
    const [first] = captures.toSorted((a, b) => getSampleStart(a) - getSampleStart(b))
    const added = { 'core:sample_start': captureOffset, 'core:frequency': first?.['core:frequency'] }
    if (recording.captures[0].centerFrequency !== null) captures.unshift(added)
  }
  const stated = new Map(
    captures.map((capture) => [
      findCapture(getSampleStart(capture) - captureOffset),
      getNumberField(capture, 'core:frequency'),
    ]),
  )
  let moved = false
  for (const note of annotations) {
    const capture = findCapture(getSampleStart(note) - noteOffset)
    const [before, after] = [stated.get(capture) ?? 0, capture.centerFrequency ?? 0]
    for (const key of before === after && rateRatio === 1 ? [] : EDGE_FIELDS) {
      const edge = getNumberField(note, key)
      if (edge === undefined) continue
      note[key] = after + rateRatio * (edge - before)
      moved = true
    }
  }
  const setField = (fields: SigmfFields, key: string, value: number | null) => {
    if (value !== null && value !== getNumberField(fields, key)) fields[key] = value
  }
  setField(global, 'core:sample_rate', recording.sampleRate)
  for (const capture of captures)
    setField(capture, 'core:frequency', findCapture(getSampleStart(capture) - captureOffset).centerFrequency)
  return moved
}

function createFromSigmf(
  recording: RecordingReader,
  metadata: FileBytes,
  { bytes: file }: StoredSamples,
): SigmfDataset {
  const document = readSigmfDocument(metadata)
  const warnings = []
  if (applyTuningOverrides(document, recording))
    warnings.push(
      'The frequency edges of its existing annotations were moved with the rate and centre that you gave.',
    )
  if (recording.origin.swapped)
    warnings.push(
      'The edges are for I and Q swapped, but the samples stay as stored. Swap them again wherever this is opened.',
    )
  const conforming =
    !getNumberField(document.global, 'core:trailing_bytes') &&
    !document.captures.some((capture) => getNumberField(capture, 'core:header_bytes'))
  const readChunks = () => readInChunks(0, file.size, (start, count) => file.read(start, count))
  return { document, readChunks, bytes: file.size, conforming, inPlace: { file, document }, warnings }
}

function createDocument(
  { sampleRate, captures }: RecordingReader,
  datatype: string,
  channels = 1,
): SigmfDocument {
  return {
    global: {
      'core:datatype': datatype,
      'core:version': SIGMF_VERSION,
      'core:sample_rate': sampleRate ?? undefined,
      'core:num_channels': channels > 1 ? channels : undefined,
    },
    captures: captures.map(({ sampleStart, centerFrequency, datetime }) => ({
      'core:sample_start': sampleStart,
      'core:frequency': centerFrequency ?? undefined,
      'core:datetime': datetime ?? undefined,
    })),
    annotations: [],
  }
}

/** Raw samples and WAV, whose chunks become the headers of captures. */
function createFromStoredSamples(
  recording: RecordingReader,
  { bytes: file, format, segments, samples }: StoredSamples,
  datatype: string,
): SigmfDataset {
  const sampleBytes = getBytesPerSample(format)
  const lengths = segments.map(
    ({ sampleStart }, index) => ((segments[index + 1]?.sampleStart ?? samples) - sampleStart) * sampleBytes,
  )
  const ends = segments.map(({ position }, index) => position + lengths[index])
  const document = createDocument(recording, datatype, format.channels)
  const captures = new Map(document.captures.map((capture) => [getSampleStart(capture), capture]))
  const findCapture = createCaptureFinder(recording)
  const described = {
    ...document,
    global: { ...document.global, 'core:trailing_bytes': file.size - ends[ends.length - 1] || undefined },
    captures: segments.map(({ sampleStart, position }, index) => ({
      // A capture's time belongs to its first sample only.
      ...(captures.get(sampleStart) ?? {
        'core:frequency': findCapture(sampleStart).centerFrequency ?? undefined,
      }),
      'core:sample_start': sampleStart,
      'core:header_bytes': position - (ends[index - 1] ?? 0) || undefined,
    })),
  }
  function* readChunks() {
    for (const [index, { position }] of segments.entries())
      yield* readInChunks(position, lengths[index], (start, count) => file.read(start, count))
  }
  return {
    document,
    readChunks,
    bytes: samples * sampleBytes,
    conforming: true,
    inPlace: { file, document: described },
    warnings: [],
  }
}

export function createSigmfDataset(recording: RecordingReader): SigmfDataset {
  const { origin, complex, samples } = recording
  const { stored, sigmfMetadata, swapped } = origin
  if (stored && sigmfMetadata) return createFromSigmf(recording, sigmfMetadata, stored)
  const datatype = DATATYPES.find((name) =>
    isDeepStrictEqual(parseSampleFormat(name, stored?.format.channels), stored?.format),
  )
  if (stored && datatype && !swapped) return createFromStoredSamples(recording, stored, datatype)
  return {
    document: createDocument(recording, getFloatDatatype(complex)),
    readChunks: () =>
      readInChunks(0, samples, (start, count) => encodeFloatSamples(recording.read(start, count), complex)),
    bytes: samples * (complex ? 8 : 4),
    conforming: true,
    warnings: [],
  }
}
