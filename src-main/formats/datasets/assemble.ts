import { prefixErrorWithFileName } from '../finalizeReader.ts'
import { NONE, recordQuestion } from '../resolveOption.ts'
import {
  AmbiguousInput,
  type DatasetReader,
  type ReadContext,
  type Reader,
  type RecordingReader,
} from '../types.ts'
import { parseClassFromName } from './classFromName.ts'
import { concatenateDatasets, applyDefaultLabel } from './concatenate.ts'
import { createDatasetFromRecording } from './fromRecording.ts'

export interface DatasetPart {
  name: string
  reader: Reader
  /** One of several in a directory or archive, where a file's name is its class. */
  inCollection: boolean
}

const COMMON_FRAME_LENGTHS = [128, 256, 512, 1024, 2048, 4096]
/** A class with fewer recordings has each cut into groups, or it could not be split in proportion. */
const MIN_GROUPS = 12
const MIN_RECORDINGS = 5

/** Files as one dataset. Recordings are cut into frames, and frames without labels take them from their file's name. */
export function assembleDataset(parts: DatasetPart[], context: ReadContext): DatasetReader {
  const recordings = parts.flatMap(({ reader }) => (reader.kind === 'recording' ? [reader] : []))
  const frameLength = recordings.length ? chooseFrameLength(recordings, parts[0].name, context) : 0
  const commonPrefix = findCommonDirectory(parts.map(({ name }) => name))
  const classes = parts.map(({ name, reader, inCollection }) => {
    const fullStem = name.replace(/(\.[a-z][\w-]*)+$/i, '')
    const stem = isNamedByPrediction(fullStem, reader) ? fullStem.replace(/[^/]*$/, '') : fullStem
    if (stem.length <= commonPrefix.length && stem !== fullStem && !parseClassFromName(stem).certain)
      return undefined
    const named = parseClassFromName(stem)
    if (context.options.labels === NONE) return undefined
    return named.certain
      ? named
      : inCollection
        ? parseClassFromName(stem.slice(commonPrefix.length))
        : undefined
  })
  const files = Map.groupBy(classes, (named) => named?.label)
  const warnings = new Set<string>()
  if (new Set(recordings.map(({ sampleRate }) => sampleRate)).size > 1) {
    warnings.add('The recordings differ in sample rate, and their frames are not resampled.')
  }
  const datasets = parts.map(({ name, reader }, index) => {
    const count = files.get(classes[index]?.label)?.length ?? 1
    const groupCount = count >= MIN_RECORDINGS ? 1 : Math.ceil(MIN_GROUPS / count)
    try {
      const dataset =
        reader.kind === 'dataset'
          ? reader
          : createDatasetFromRecording(reader, { name, frameLength, groupCount })
      if (classes[index] && !dataset.index.classes.length)
        warnings.add('Classes are taken from the names of the files.')
      if (classes[index] && reader !== dataset && groupCount > 1 && dataset.index.label.length > 1) {
        warnings.add(
          'Some classes have few recordings, so a split tests on other segments of a recording that it trained on.',
        )
      }
      return { name, reader: applyDefaultLabel(dataset, classes[index]) }
    } catch (error) {
      throw prefixErrorWithFileName(name, error)
    }
  })
  const combined = concatenateDatasets(datasets)
  return { ...combined, warnings: [...combined.warnings, ...warnings] }
}

/** An exported snippet's name ends in its label, which may be a model's verdict. */
const isNamedByPrediction = (stem: string, reader: Reader) =>
  reader.kind === 'recording' &&
  reader.annotations.length === 1 &&
  reader.annotations[0].isPrediction === true &&
  /-\d{4,}-[^/]+$/.test(stem)

/** The directory prefix common to all names, which distinguishes no class. */
function findCommonDirectory([first, ...others]: string[]): string {
  let directory = first.slice(0, first.lastIndexOf('/') + 1)
  while (!others.every((name) => name.startsWith(directory))) directory = directory.replace(/[^/]*\/$/, '')
  return directory
}

/** Many short files of one length are a frame each. */
function chooseFrameLength(recordings: RecordingReader[], name: string, context: ReadContext): number {
  const [{ samples }] = recordings
  const isFramePerFile =
    recordings.length > 1 &&
    samples <= Math.max(...COMMON_FRAME_LENGTHS) &&
    recordings.every((other) => other.samples === samples)
  const length = context.options.frameLength ?? (isFramePerFile ? samples : undefined)
  const lengths = [...new Set([...COMMON_FRAME_LENGTHS, length ?? 128])].map(String)
  const choices = lengths.map((value) => ({ value, label: value }))
  const question = {
    option: 'frameLength',
    title: 'Frame length',
    choices,
    value: length?.toString() ?? null,
  } as const
  recordQuestion(context, question)
  if (length) return length
  const subject = recordings.length > 1 ? 'These are recordings' : `${name} is a recording`
  throw new AmbiguousInput(
    `${subject}, not frames. To cut ${recordings.length > 1 ? 'them' : 'it'} into frames, a length is needed.`,
    question,
  )
}
