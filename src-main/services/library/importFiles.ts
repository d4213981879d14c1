import type { RecordingPreview, Selection } from '../../../src-preload/contract/types/formats.ts'
import type { Dataset } from '../../../src-preload/contract/types/library.ts'
import type { Context } from '../../queries/context.ts'
import { formatFilesTitle, type FileRequest } from '../../queries/library/files.ts'
import { withScratchDirectory } from '../../store/files/storage.ts'
import { importDataset } from './datasets.ts'
import { addRecording } from './recordings.ts'

/** For a caller that has not seen a preview: a dataset is imported, and a recording is referenced in place. */
export function importDatasetOrRecording(
  context: Context,
  importRequest: FileRequest & { name: string; selection: Selection },
): Promise<Dataset | RecordingPreview> {
  return withScratchDirectory(context.workspace, async (scratch) => {
    const request = { ...importRequest, options: importRequest.options ?? {}, scratch }
    const kind = await context.jobs.run('kindOfFiles', request, {
      title: `Opening ${formatFilesTitle(request.paths)}`,
    })
    return kind === 'dataset'
      ? importDataset(context, request)
      : (await addRecording(context, request)).content
  })
}
