import { join } from 'node:path'
import type { libraryCalls } from '../../../src-preload/contract/library.ts'
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { GENERATOR_CLASSES, GENERATOR_DEFAULTS } from '../../dsp/simulation/generator.ts'
import { removeDirectory } from '../../formats/io/temporary.ts'
import { previewFiles } from '../../queries/library/files.ts'
import { synchronizeScannedSamples } from '../../services/bursts/sampleChanges.ts'
import {
  describeDataset,
  readCellFrame,
  generateDataset,
  importDataset,
} from '../../services/library/datasets.ts'
import * as recordings from '../../services/library/recordings.ts'
import { listDatasets } from '../../store/library/datasets.ts'
import { renameLibraryItem } from '../../store/library/names.ts'
import type { Handlers, WindowContext } from './context.ts'

/** The pending preview for each import dialog, by its first file's token. */
const previews = new Map<string, AbortController>()

/** One dialog's previews and its import share a scratch directory, so that an archive is unpacked once. */
const buildFileRequest = (
  { workspace, desktop }: WindowContext,
  { files, options }: { files: string[]; options?: ReadOptions },
) => ({
  paths: files.map((token) => desktop.resolveToken(token)),
  options,
  scratch: join(workspace.session.directory, files[0]),
})

export const libraryHandlers: Handlers<typeof libraryCalls> = {
  'library.list': ({ workspace }) => listDatasets(workspace),
  'library.describe': (context, { id }) => describeDataset(context, id),
  'library.frame': (context, { id, cell, place: indexInCell }) =>
    readCellFrame(context, id, cell, indexInCell),
  'library.rename': ({ workspace, changed }, { kind, id, name }) => {
    renameLibraryItem(workspace, kind, id, name)
    changed(kind)
  },

  'library.pick': ({ desktop }, { folder: isDirectory }) =>
    desktop.pickFiles({
      title: isDirectory ? 'Open a directory of files named by class' : 'Open datasets or a recording',
      multiple: true,
      folder: isDirectory,
    }),
  'library.preview': (context, args) => {
    const controller = new AbortController()
    previews.get(args.files[0])?.abort()
    previews.set(args.files[0], controller)
    return previewFiles(context, buildFileRequest(context, args), controller.signal)
  },
  'library.release': (context, args) => {
    previews.get(args.files[0])?.abort()
    previews.delete(args.files[0])
    return removeDirectory(buildFileRequest(context, args).scratch)
  },
  'library.import': (context, { name, selection, ...args }) =>
    importDataset(context, { name, selection, ...buildFileRequest(context, args) }),

  'library.generator': () => ({ classes: GENERATOR_CLASSES, defaults: GENERATOR_DEFAULTS }),
  'library.generate': generateDataset,

  'recordings.list': recordings.listRecordings,
  'recordings.add': (context, { name, ...args }) =>
    recordings.addRecording(context, { name, ...buildFileRequest(context, args) }),
  'recordings.find': (context, { file }) =>
    recordings.findRecording(context, context.desktop.resolveToken(file)),
  'recordings.preview': async (context, { id }) => {
    // The preview itself says why a file cannot be used.
    await synchronizeScannedSamples(context, id).catch(() => undefined)
    return recordings.previewRecording(context, id)
  },
  'recordings.setOptions': (context, { id, options }) => recordings.setRecordingOptions(context, id, options),
  'recordings.relink': async (context, { id }) => {
    const [file] = await context.desktop.pickFiles({ title: 'Find the recording' })
    if (file) await recordings.relinkRecording(context, id, context.desktop.resolveToken(file.token))
  },
}
