import { basename, join, resolve } from 'node:path'
import type { Preview, ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { InputError } from '../../common/errors.ts'
import type { ImportedDataset } from '../../formats/importFiles.ts'
import { withTemporaryDirectory } from '../../formats/io/temporary.ts'
import type { Reader } from '../../formats/types.ts'
import type { Context } from '../context.ts'

/** Files outside the library, and how to read them. */
export interface FileRequest {
  paths: string[]
  options?: ReadOptions
  /** The directory into which an earlier preview unpacked the same files. */
  scratch?: string
}

export const formatFilesTitle = (paths: string[]) =>
  paths.length === 1 ? basename(paths[0]) : `${paths.length} files`

/** Does not open the workspace. */
export function previewFiles(context: Context, request: FileRequest, signal?: AbortSignal): Promise<Preview> {
  const { paths, options = {}, scratch } = request
  if (!scratch)
    return withTemporaryDirectory((scratch) => previewFiles(context, { ...request, scratch }, signal))
  const input = { paths: paths.map((path) => resolve(path)), options, scratch }
  return context.jobs.run('previewFiles', input, { title: `Opening ${formatFilesTitle(paths)}`, signal })
}

export function requirePreviewContent({ content, problem }: Preview) {
  if (!content) throw new InputError(problem?.message)
  return content
}

/** For operations that need no labels, so that an ambiguous label column does not fail them. */
export const omitLabelColumns = (request: FileRequest): FileRequest => ({
  ...request,
  options: { labels: 'none', snrs: 'none', groups: 'none', ...request.options },
})

/** Calls the handler for the file's kind. The scratch directory lasts until the handler resolves. */
export function dispatchByFileKind<Result>(
  { jobs }: Context,
  { paths, options = {} }: FileRequest,
  handlers: Record<Reader['kind'], (file: Required<FileRequest>) => Promise<Result>>,
): Promise<Result> {
  return withTemporaryDirectory(async (scratch) => {
    const file = { paths, options, scratch }
    return handlers[await jobs.run('kindOfFiles', file, { title: `Opening ${formatFilesTitle(paths)}` })](
      file,
    )
  })
}

/** Calls `use` with a temporary copy of every frame of files outside the library, in file order, labelled or not. */
export function processFileFrames<Result>(
  { jobs }: Context,
  { paths, options, scratch }: FileRequest,
  use: (file: ImportedDataset) => Promise<Result>,
): Promise<Result> {
  return withTemporaryDirectory(async (directory) => {
    const input = {
      paths,
      options,
      scratch: scratch ?? directory,
      framesPath: join(directory, 'frames'),
      verbatim: true,
    }
    return use(await jobs.run('importFiles', input, { title: `Reading ${formatFilesTitle(paths)}` }))
  })
}
