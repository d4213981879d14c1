import { existsSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import type { Preview, ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import type { Recording } from '../../../src-preload/contract/types/library.ts'
import { InputError } from '../../common/errors.ts'
import { removeDirectory } from '../../formats/io/temporary.ts'
import { AmbiguousInput } from '../../formats/types.ts'
import type { Context } from '../../queries/context.ts'
import { requirePreviewContent, previewFiles, type FileRequest } from '../../queries/library/files.ts'
import { getRecordingCacheDirectory, getRecordingFile } from '../../queries/library/recordingFile.ts'
import { invalidateScan } from '../../store/bursts/invalidation.ts'
import { retuneOverrides } from '../../store/bursts/retuning.ts'
import * as store from '../../store/library/recordings.ts'
import { deleteSampleChecksums } from '../../store/library/sampleChecksums.ts'
import { runTransaction } from '../../store/workspace.ts'

export function createRecordingSource(
  path: string,
  options: ReadOptions,
  preview: Preview,
): store.RecordingSource {
  const content = requirePreviewContent(preview)
  if (content.kind !== 'recording') throw new InputError(`${basename(path)} is a dataset, not a recording.`)
  const unanswered = preview.questions.find(({ value }) => value === null)
  if (unanswered)
    throw new AmbiguousInput(
      `The ${unanswered.title.toLowerCase()} of ${basename(path)} is ambiguous.`,
      unanswered,
    )
  return { path: resolve(path), options, content }
}

/** Lists a recording in the library. The file stays where it is, and is only ever read. */
export async function addRecording(context: Context, { name, ...request }: FileRequest & { name: string }) {
  const source = createRecordingSource(
    request.paths[0],
    request.options ?? {},
    await previewFiles(context, request),
  )
  const recording = store.addRecording(context.workspace, name, source)
  context.changed('recordings')
  return { ...recording, content: source.content }
}

export const listRecordings = ({ workspace }: Context) =>
  store.listRecordings(workspace).map((recording) => ({ ...recording, missing: !existsSync(recording.path) }))

/** Returns no content if the file's fingerprint has changed since it was added. */
export async function previewRecording({ workspace, jobs }: Context, id: number): Promise<Preview> {
  const { fingerprint, ...request } = getRecordingFile(workspace, id)
  const preview = await jobs.runInteractive('previewFiles', request)
  const { content } = preview
  if (!content || (content.kind === 'recording' && content.fingerprint === fingerprint)) return preview
  const reason =
    'The file no longer holds the samples that were added. Find the original, or open this one anew.'
  return { questions: [], content: null, problem: { message: reason, reason, answerable: false } }
}

/** Either file of a SigMF pair identifies the recording. An overwritten file is a different recording. */
export async function findRecording(context: Context, path: string): Promise<number | null> {
  const normalizePath = (filePath: string) => resolve(filePath).replace(/\.sigmf-data$/i, '.sigmf-meta')
  const existing = store
    .listRecordings(context.workspace)
    .find((other) => normalizePath(other.path) === normalizePath(path))
  return existing && (await previewRecording(context, existing.id)).content ? existing.id : null
}

export async function setRecordingOptions(context: Context, id: number, options: ReadOptions): Promise<void> {
  const { workspace, jobs, changed } = context
  requirePreviewContent(await previewRecording(context, id))
  const { paths, scratch } = getRecordingFile(workspace, id)
  const source = createRecordingSource(
    paths[0],
    options,
    await jobs.runInteractive('previewFiles', { paths, options, scratch }),
  )
  runTransaction(workspace, () => {
    const before = store.getRecording(workspace, id)
    store.updateRecording(workspace, id, source)
    if (before.fingerprint !== source.content.fingerprint) {
      invalidateScan(workspace, id, before.options.swapIq !== Boolean(options.swapIq))
      deleteSampleChecksums(workspace, id)
    }
    retuneOverrides(workspace, id, before, store.getRecording(workspace, id))
  })
  changed('recordings')
  changed('bursts')
}

/** Opens `path` so that it gives the samples of `recording`, answering from the fingerprint what the name leaves open. */
async function previewMovedFile(context: Context, recording: Recording, path: string) {
  const preview = await previewFiles(context, { paths: [path], options: recording.options })
  const question = preview.content ? undefined : preview.questions.find(({ value }) => value === null)
  for (const { value } of question?.choices ?? []) {
    const options = { ...recording.options, ...(question && { [question.option]: value }) }
    const answered = await previewFiles(context, { paths: [path], options })
    if (answered.content?.kind === 'recording' && answered.content.fingerprint === recording.fingerprint)
      return { options, preview: answered }
  }
  return { options: recording.options, preview }
}

/** Points a recording at its file's new path, if that file has the same samples. Its rate and centre stay. */
export async function relinkRecording(context: Context, id: number, path: string) {
  const recording = store.getRecording(context.workspace, id)
  const { name, fingerprint, sampleRate, centerFrequency } = recording
  const { options, preview } = await previewMovedFile(context, recording, path)
  const content = requirePreviewContent(preview)
  if (content.kind !== 'recording' || content.fingerprint !== fingerprint) {
    throw new InputError(
      `${basename(path)} does not hold the samples of "${name}". Open it as a new recording.`,
    )
  }
  // The old name or metadata may have stated what the new file does not.
  const isRateInDoubt = preview.questions.some(({ option, value }) => option === 'rate' && value === null)
  const tuning = {
    ...(sampleRate !== null && (isRateInDoubt || sampleRate !== content.sampleRate) && { rate: sampleRate }),
    ...(centerFrequency !== null &&
      centerFrequency !== content.captures[0].centerFrequency && { center: centerFrequency }),
  }
  const keptOptions = { ...options, ...tuning }
  const source = createRecordingSource(
    path,
    keptOptions,
    Object.keys(tuning).length > 0
      ? await previewFiles(context, { paths: [path], options: keptOptions })
      : preview,
  )
  store.updateRecording(context.workspace, id, source)
  await removeDirectory(getRecordingCacheDirectory(context, id))
  context.changed('recordings')
  return source.content
}
