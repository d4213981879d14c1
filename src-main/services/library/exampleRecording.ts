import { join } from 'node:path'
import { findUnusedName } from '../../../src-preload/shared/names.ts'
import type { Context } from '../../queries/context.ts'
import { previewFiles } from '../../queries/library/files.ts'
import { stageFile, withScratchDirectory } from '../../store/files/storage.ts'
import { addRecording, findGeneratedRecordingId, listRecordings } from '../../store/library/recordings.ts'
import { createRecordingSource } from './recordings.ts'

/** Generates the multi-signal example recording unless it exists. Returns the recording's id. */
export async function addExampleRecording(context: Context): Promise<number> {
  const { workspace, jobs, changed } = context
  const name = 'Example recording'
  return (
    findGeneratedRecordingId(workspace) ??
    withScratchDirectory(workspace, async (scratch) => {
      const path = join(scratch, 'example')
      const options = await jobs.run(
        'writeExampleRecording',
        { path },
        { title: 'Generating the example recording' },
      )
      const source = createRecordingSource(
        path,
        options,
        await previewFiles(context, { paths: [path], options, scratch }),
      )
      const file = await stageFile(path)
      const { id } = addRecording(workspace, findUnusedName(name, listRecordings(workspace)), source, file)
      changed('recordings')
      return id
    })
  )
}
