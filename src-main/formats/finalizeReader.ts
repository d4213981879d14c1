import type { ReadOptions } from '../../src-preload/contract/types/formats.ts'
import { InputError } from '../common/errors.ts'
import { checkSamples } from './recordings/checks.ts'
import { parseFileNameMetadata } from './recordings/fileNames.ts'
import { findLikelierDatatype } from './recordings/guessDatatype.ts'
import { normalizeDatetime, parseFileNameTime } from './recordings/startTime.ts'
import { AmbiguousInput, type DatasetReader, type Reader, type RecordingReader } from './types.ts'

const SYSTEM_CAUSES: Record<string, string> = {
  ENOENT: 'There is no such file.',
  ENOTDIR: 'There is no such file.',
  EACCES: 'Permission is denied.',
  EPERM: 'Permission is denied.',
  ENOSPC: 'The disk is full.',
}

/** Prefixes an input or file-system error with the file's `name`; other errors are returned unchanged. */
export function prefixErrorWithFileName(name: string, error: unknown): unknown {
  const cause = error instanceof Error && SYSTEM_CAUSES[(error as NodeJS.ErrnoException).code ?? '']
  if (cause) return new InputError(`${name}: ${cause}`)
  if (error instanceof AmbiguousInput) return new AmbiguousInput(`${name}: ${error.reason}`, error.question)
  return error instanceof InputError ? new InputError(`${name}: ${error.message}`) : error
}

/** Corruption may surface only when frames are read, so read errors also name the file. */
export function wrapReadErrors<Kind extends Reader>(name: string, reader: Kind): Kind {
  return {
    ...reader,
    read(start: number, count: number) {
      try {
        return reader.read(start, count)
      } catch (error) {
        throw prefixErrorWithFileName(name, error)
      }
    },
  }
}

/** Applies the format-independent options and validation. */
export const finalizeReader = (name: string, reader: Reader, options: ReadOptions): Reader =>
  reader.kind === 'dataset'
    ? finalizeDataset(reader, options)
    : finalizeRecording(addFileNameMetadata(name, reader), options)

function finalizeDataset(reader: DatasetReader, { swapIq }: ReadOptions): DatasetReader {
  if (!reader.index.label.length) throw new InputError('It holds no frames.')
  if (!swapIq) return reader
  const { frameLength } = reader
  const getSwappedIndex = (index: number) =>
    index % (2 * frameLength) < frameLength ? index + frameLength : index - frameLength
  return {
    ...reader,
    read: (start, count) =>
      reader.read(start, count).map((_, index, values) => values[getSwappedIndex(index)]),
  }
}

/** Fills in what the content does not state. Readers of stored samples weigh the name's tuning themselves. */
function addFileNameMetadata(name: string, reader: RecordingReader): RecordingReader {
  const { rate, center } = reader.origin.stored ? {} : parseFileNameMetadata(name)
  const [first] = reader.captures
  const stated = first.datetime && normalizeDatetime(first.datetime)
  const startTime = stated
    ? { time: stated, source: 'metadata' as const }
    : (reader.startTime ?? parseFileNameTime(name))
  return {
    ...reader,
    startTime,
    sampleRate: reader.sampleRate ?? rate ?? null,
    captures: reader.captures.with(0, {
      ...first,
      centerFrequency: first.centerFrequency ?? center ?? null,
      datetime: first.datetime ?? (startTime?.time.endsWith('Z') ? startTime.time : null),
    }),
  }
}

function checkRecording(reader: RecordingReader, frameLength: number | undefined): string[] {
  const { stored } = reader.origin
  const isHeaderless = stored && stored.segments.length === 1 && stored.segments[0].position === 0
  const likelier = isHeaderless && findLikelierDatatype(stored.bytes, stored.format.type)
  return [
    ...(likelier
      ? [
          `The sample type is probably wrong: it is read as ${reader.datatype}, but its bytes look like ${likelier}. ${reader.origin.sigmfMetadata ? 'Correct core:datatype' : 'Choose the type (--datatype)'}.`,
        ]
      : []),
    // Frames get the dataset's audit instead.
    ...(frameLength ? [] : checkSamples(reader)),
  ]
}

function finalizeRecording(
  reader: RecordingReader,
  { swapIq, rate, center, frameLength }: ReadOptions,
): RecordingReader {
  if (reader.samples === 0) throw new InputError('It is too short to hold a sample.')
  const warnings = [...reader.warnings, ...checkRecording(reader, frameLength)]
  if (!reader.complex) {
    warnings.unshift(
      reader.channels === 1
        ? 'It holds one channel of real samples, such as mono audio, not I/Q.'
        : `It holds ${reader.channels} channels of real samples, not I/Q. Two can be paired as I and Q (--channel iq).`,
    )
  }
  const sampleRate =
    rate ??
    (reader.sampleRate !== null && reader.sampleRate > 0 && reader.sampleRate < Infinity
      ? reader.sampleRate
      : null)
  if (sampleRate === null && !warnings.some((warning) => warning.includes('--rate'))) {
    warnings.push('It does not state its sample rate. Give it (--rate) to see times and frequencies.')
  }
  // Later captures keep their frequency offset from the first.
  const stated = reader.captures[0].centerFrequency
  const captures = reader.captures.map((capture) =>
    center === undefined
      ? capture
      : {
          ...capture,
          centerFrequency: center + (stated === null ? 0 : (capture.centerFrequency ?? stated) - stated),
        },
  )
  const finalized = { ...reader, sampleRate, captures, warnings }
  if (!swapIq || !reader.complex) return finalized
  return {
    ...finalized,
    origin: { ...reader.origin, swapped: true },
    read(start, count) {
      const values = reader.read(start, count)
      for (let index = 0; index < values.length; index += 2) {
        const i = values[index]
        values[index] = values[index + 1]
        values[index + 1] = i
      }
      return values
    },
  }
}
