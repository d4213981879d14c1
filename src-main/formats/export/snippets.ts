import { lstatSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { InputError } from '../../common/errors.ts'
import { describeStorageError } from '../../common/storageErrors.ts'
import { extractChannel } from '../../dsp/measurement/channelise.ts'
import { interleaveIq } from '../../dsp/signal.ts'
import type { RecordingReader } from '../types.ts'
import {
  createCaptureFinder,
  buildAnnotationFields,
  GENERATOR,
  NO_SAMPLE_RATE_WARNING,
} from './annotationFields.ts'
import { readSigmfDocument, SIGMF_VERSION, writeSigmfDocument } from './document.ts'
import { encodeFloatSamples, getFloatDatatype, readInChunks, writeSampleData } from './samples.ts'
import type { BurstAnnotation, SigmfFields, ExportResult } from './types.ts'

export interface SnippetExport {
  recording: RecordingReader
  notes: BurstAnnotation[]
  directory: string
  stem: string
  /** Mixes each burst to its centre, filters it and lowers its rate. Otherwise the whole band is kept as it is. */
  channelised: boolean
}

/** The filter's passband as a multiple of the box's bandwidth, so that the band edges are not attenuated. */
const FILTER_WIDTH = 1.2
/** They hold for any part of a recording, and its licence may ask for them. */
const ATTRIBUTION_FIELDS = ['core:author', 'core:license', 'core:hw', 'core:geolocation']

/** Safe on every file system, and short enough that two of them fit in a name. */
const sanitizeFileName = (text: string) =>
  [...text.replace(/[^\p{L}\p{N}_+.-]+/gu, '_').replace(/^\.+/, '')].slice(0, 28).join('')

function findAvailablePath(directory: string, requestedName: string): string {
  const isNameUsed = (name: string) =>
    ['meta', 'data'].some((suffix) =>
      lstatSync(join(directory, `${name}.sigmf-${suffix}`), { throwIfNoEntry: false }),
    )
  let name = requestedName
  for (let copy = 2; isNameUsed(name); copy++) name = `${requestedName}-${copy}`
  return join(directory, name)
}

/** To the microsecond. */
function offsetDatetime(datetime: string | null, seconds: number): string | undefined {
  const [, wholeSeconds, fraction = '0', zone] =
    /^(.+?)(\.\d+)?(Z|[+-]\d\d:?\d\d)$/.exec(datetime ?? '') ?? []
  const microseconds = Math.round(1e6 * (Number(fraction) + seconds))
  const date = new Date(Date.parse(wholeSeconds + zone) + 1000 * Math.floor(microseconds / 1e6))
  if (!wholeSeconds || Number.isNaN(date.getTime())) return undefined
  return `${date.toISOString().slice(0, -4)}${String(microseconds % 1e6).padStart(6, '0')}Z`
}

/** A burst's samples: `step` of the recording's for each, with `centre` moved to 0. */
function extractBurstSamples(
  recording: RecordingReader,
  { sampleStart, sampleCount, lower, upper }: Box,
  channelised: boolean,
) {
  const count = Math.min(sampleCount, recording.samples - sampleStart)
  if (!channelised) {
    const { complex } = recording
    const chunks = readInChunks(sampleStart, count, (start, length) =>
      encodeFloatSamples(recording.read(start, length), complex),
    )
    return { chunks, count, step: 1, centre: 0, complex }
  }
  const [centre, width] = [(lower + upper) / 2, Math.min(1, FILTER_WIDTH * (upper - lower))]
  const step = Math.max(1, Math.floor(1 / (2 * width)))
  const read = (start: number, length: number) =>
    encodeFloatSamples(
      interleaveIq(
        extractChannel(
          recording,
          { start: sampleStart + start * step, length, rate: 1 / step, centre },
          width,
        ),
      ),
      true,
    )
  const outputCount = Math.ceil(count / step)
  return {
    chunks: readInChunks(0, outputCount, read, 2 ** 15),
    count: outputCount,
    step,
    centre,
    complex: true,
  }
}

/** Writes each burst as a SigMF recording of its own. No file that is already there is replaced. */
export async function writeSnippets(
  { recording, notes, directory, stem, channelised }: SnippetExport,
  report?: (done: number) => void,
): Promise<ExportResult> {
  await mkdir(directory, { recursive: true }).catch((error) => {
    throw new InputError(
      `The directory ${directory} cannot be created. ${describeStorageError(error) ?? 'A file exists at that path.'}`,
    )
  })
  const { sampleRate, origin } = recording
  const source: SigmfFields = origin.sigmfMetadata ? readSigmfDocument(origin.sigmfMetadata).global : {}
  const findCapture = createCaptureFinder(recording)
  const paths: string[] = []
  const warnings = new Set(sampleRate ? [] : [NO_SAMPLE_RATE_WARNING])
  for (const [index, note] of notes.entries()) {
    const { box, label } = note
    const { chunks, count, step, centre, complex } = extractBurstSamples(recording, box, channelised)
    const name = findAvailablePath(
      directory,
      [
        sanitizeFileName(stem),
        String(note.details?.burst ?? index + 1).padStart(4, '0'),
        sanitizeFileName(label ?? ''),
      ]
        .filter(Boolean)
        .join('-'),
    )
    const [meta, data] = [`${name}.sigmf-meta`, `${name}.sigmf-data`]
    const capture = findCapture(box.sampleStart)
    const rate = sampleRate && sampleRate / step
    const shift = centre && centre * (sampleRate ?? NaN)
    const frequency = (capture.centerFrequency ?? NaN) + shift
    const global = {
      'core:datatype': getFloatDatatype(complex),
      'core:version': SIGMF_VERSION,
      'core:sample_rate': rate ?? undefined,
      'core:sha512': await writeSampleData(data, chunks),
      'core:recorder': GENERATOR,
      'core:description': `A burst from ${stem}.`,
      ...Object.fromEntries(ATTRIBUTION_FIELDS.map((key) => [key, source[key]])),
      'wavesift:source_sample_start': box.sampleStart,
      'wavesift:source_decimation': step,
      'wavesift:source_centre': centre,
    }
    const segment = {
      'core:sample_start': 0,
      'core:frequency': Number.isNaN(frequency) ? undefined : frequency,
      'core:datetime': offsetDatetime(
        capture.datetime,
        (box.sampleStart - capture.sampleStart) / (sampleRate ?? NaN),
      ),
    }
    const snippetBox = { ...box, lower: (box.lower - centre) * step, upper: (box.upper - centre) * step }
    const annotation = {
      'core:sample_start': 0,
      'core:sample_count': count,
      ...buildAnnotationFields({ ...note, box: snippetBox }, rate, frequency || 0),
    }
    for (const warning of await writeSigmfDocument(meta, {
      global,
      captures: [segment],
      annotations: [annotation],
    }))
      warnings.add(warning)
    paths.push(meta, data)
    report?.((index + 1) / notes.length)
  }
  return { paths, warnings: [...warnings] }
}
