import { statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { InputError } from '../../common/errors.ts'
import type { FileBytes } from '../io/bytes.ts'
import { resolveSampleOffset, replaceSigmfSuffix } from '../recordings/sigmf.ts'
import type { RecordingReader } from '../types.ts'
import { createCaptureFinder, buildAnnotationFields, NO_SAMPLE_RATE_WARNING } from './annotationFields.ts'
import { createSigmfDataset, type SigmfDataset } from './dataset.ts'
import { DATASET_NAME, getNumberField, getSampleStart, writeSigmfDocument } from './document.ts'
import { assertMetadataReplaceable, createRecordingOverwriteError, findExistingFile } from './outputPath.ts'
import { isSourceFile, isSameFile, writeSampleData } from './samples.ts'
import type { BurstAnnotation, SigmfDocument, SigmfFields, ExportResult } from './types.ts'

export interface AnnotationExport {
  recording: RecordingReader
  notes: BurstAnnotation[]
  /** Ends in .sigmf-meta. */
  path: string
  /** Also writes the samples beside it, so that the pair opens anywhere. */
  withSamples: boolean
}

/** The fields that an export overwrites in an annotation that it wrote before. */
const MANAGED_FIELDS = /^(wavesift:|signal:detail$|core:label$)/

function mergeAnnotations(
  { global, annotations }: SigmfDocument,
  { recording, notes }: AnnotationExport,
): SigmfFields[] {
  const offset = getNumberField(global, 'core:offset') ?? 0
  // Some writers omit core:offset from their positions, which the specification makes absolute.
  const missingOffset = offset - resolveSampleOffset(annotations.map(getSampleStart), offset)
  const findCapture = createCaptureFinder(recording)
  const existing = new Map(annotations.map((fields) => [fields['core:uuid'], fields]))
  const replaced = new Set<SigmfFields | undefined>()
  const added = notes.map((note) => {
    const { sampleStart, sampleCount } = note.box
    const before = note.uuid ? existing.get(note.uuid) : undefined
    replaced.add(before)
    return {
      ...Object.fromEntries(Object.entries(before ?? {}).filter(([key]) => !MANAGED_FIELDS.test(key))),
      'core:sample_start': offset + sampleStart,
      'core:sample_count': sampleCount,
      ...buildAnnotationFields(note, recording.sampleRate, findCapture(sampleStart).centerFrequency ?? 0),
    }
  })
  const kept = annotations
    .filter((fields) => !replaced.has(fields))
    .map((fields) =>
      missingOffset ? { ...fields, 'core:sample_start': getSampleStart(fields) + missingOffset } : fields,
    )
  return [...kept, ...added]
}

const createSourceOverwriteError = (path: string) =>
  new InputError(
    `${basename(path)} is a file of the recording itself, which is never overwritten. Choose another name.`,
  )

const mergeGlobalFields = (document: SigmfDocument, fields: SigmfFields): SigmfDocument => ({
  ...document,
  global: { ...document.global, 'core:dataset': undefined, 'core:metadata_only': undefined, ...fields },
})

function holdsDataset(file: FileBytes, dataset: SigmfDataset): boolean {
  if (file.size !== dataset.bytes) return false
  let position = 0
  for (const chunk of dataset.readChunks()) {
    if (!file.read(position, chunk.length).equals(chunk)) return false
    position += chunk.length
  }
  return true
}

/** References or copies the samples, and returns the document that describes the result. */
async function linkOrCopySamples(
  dataset: SigmfDataset,
  request: AnnotationExport,
  written: ExportResult,
  report?: (done: number) => void,
): Promise<SigmfDocument> {
  const { recording, path, withSamples } = request
  const directory = dirname(path)
  const standard = join(directory, replaceSigmfSuffix(basename(path), 'data'))
  const { inPlace, conforming } = dataset
  // A member of an archive is no file of its own.
  if (inPlace && inPlace.file.size === statSync(inPlace.file.path).size) {
    const name = basename(inPlace.file.path)
    if (isSameFile(inPlace.file.path, standard)) return mergeGlobalFields(inPlace.document, {})
    const isSibling =
      DATASET_NAME.test(name) &&
      !/\.sigmf-data$/i.test(name) &&
      isSameFile(inPlace.file.path, join(directory, name))
    if (!withSamples && isSibling && !findExistingFile(standard))
      return mergeGlobalFields(inPlace.document, { 'core:dataset': name })
  }
  const dataPath = conforming ? standard : standard.replace(/sigmf-data$/, 'dat')
  const named = { 'core:dataset': conforming ? undefined : basename(dataPath) }
  if (isSourceFile(recording, dataPath)) throw createSourceOverwriteError(dataPath)
  const existingData = findExistingFile(dataPath)
  if (existingData) {
    if (!holdsDataset(existingData, dataset)) throw createRecordingOverwriteError(dataPath)
    if (withSamples) written.paths.push(dataPath)
    return mergeGlobalFields(dataset.document, named)
  }
  if (!withSamples) {
    written.warnings.push(
      inPlace && recording.origin.sigmfMetadata
        ? `It is metadata only. To open it, put the recording's samples beside it as ${basename(dataPath)}.`
        : 'It is metadata only: SigMF can point only at a raw or WAV file in the same directory. Export it with the samples to open it elsewhere.',
    )
    return mergeGlobalFields(dataset.document, conforming ? { 'core:metadata_only': true } : named)
  }
  const sha512 = await writeSampleData(dataPath, dataset.readChunks(), (bytes) =>
    report?.(bytes / dataset.bytes),
  )
  written.paths.push(dataPath)
  return mergeGlobalFields(dataset.document, {
    ...named,
    'core:sha512': dataset.document.global['core:sha512'] ?? sha512,
  })
}

/** Writes the recording's metadata, with all that it held and the notes as further annotations. */
export async function writeAnnotations(
  request: AnnotationExport,
  report?: (done: number) => void,
): Promise<ExportResult> {
  const { recording, path, notes } = request
  if (isSourceFile(recording, path)) throw createSourceOverwriteError(path)
  if (!path.endsWith('.sigmf-meta'))
    throw new InputError(`The name of SigMF metadata must end in .sigmf-meta, but it is ${basename(path)}.`)
  const dataset = createSigmfDataset(recording)
  assertMetadataReplaceable(path, (file) => isSourceFile(recording, file.path) || holdsDataset(file, dataset))
  const written = { paths: [path], warnings: [...dataset.warnings] }
  const document = await linkOrCopySamples(dataset, request, written, report)
  written.warnings.push(
    ...(await writeSigmfDocument(path, { ...document, annotations: mergeAnnotations(document, request) })),
  )
  if (!recording.sampleRate && notes.length) written.warnings.push(NO_SAMPLE_RATE_WARNING)
  return written
}
