import { basename, join } from 'node:path'
import type { RecordingFile } from '../../jobs/handlers/openRecording.ts'
import * as store from '../../store/library/recordings.ts'
import type { Workspace } from '../../store/types.ts'
import { getCacheDirectory } from '../../store/workspace.ts'
import type { Context } from '../context.ts'

/** Holds the unpacked copy of a compressed or text recording. It is made again when it is missing. */
export const getRecordingCacheDirectory = ({ workspace }: Pick<Context, 'workspace'>, id: number) =>
  join(getCacheDirectory(workspace), 'recordings', String(id))

export function getRecordingFile(workspace: Workspace, id: number): Required<RecordingFile> {
  const { path, options, fingerprint } = store.getRecording(workspace, id)
  return { paths: [path], options, scratch: getRecordingCacheDirectory({ workspace }, id), fingerprint }
}

export const readRecordingMetadata = ({ jobs }: Context, file: RecordingFile) =>
  jobs.run('recordingFacts', { file }, { title: `Opening ${basename(file.paths[0])}` })
