import { join } from 'node:path'
import type { LearnRequest } from '../../../src-preload/contract/types/methods.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { parseAnnotationLabel } from '../../../src-preload/shared/labelText.ts'
import { getAnnotationBox } from '../../../src-preload/shared/tuning.ts'
import { InputError } from '../../common/errors.ts'
import { groupIndicesByLabel } from '../../common/rows.ts'
import type { ImportedDataset } from '../../formats/importFiles.ts'
import type { Context } from '../../queries/context.ts'
import { dispatchByFileKind, formatFilesTitle, type FileRequest } from '../../queries/library/files.ts'
import { readRecordingMetadata } from '../../queries/library/recordingFile.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import { teachClasses } from './teach.ts'

/** The frames of a recording's annotations, each with its annotation's label and in a group of its own. */
async function extractAnnotatedFrames(
  context: Context,
  parent: Run,
  file: Required<FileRequest>,
): Promise<ImportedDataset> {
  const facts = await readRecordingMetadata(context, file)
  const bursts = facts.annotations.flatMap((annotation, group) => {
    const className = parseAnnotationLabel(annotation)?.name
    const isTrainingExample = className && annotation.sampleCount > 0
    return isTrainingExample
      ? [{ box: getAnnotationBox(facts, annotation), overrides: {}, group, className }]
      : []
  })
  const modelPath = getModelPath(context.workspace, parent)
  return context.jobs.run(
    'writeBurstFrames',
    { modelPath, recordings: [{ file, bursts }], framesPath: join(file.scratch, 'frames') },
    { title: `Preparing the annotations of ${formatFilesTitle(file.paths)}` },
  )
}

/** The audit groups overlapping frames, so that no held-out frame shares samples with a taught one. */
const importAuditedFrames = ({ jobs }: Context, file: Required<FileRequest>) =>
  jobs.run(
    'importFiles',
    { ...file, framesPath: join(file.scratch, 'frames') },
    { title: `Reading ${formatFilesTitle(file.paths)}` },
  )

/** Teaches every class that a dataset's labels or a recording's annotations name. */
export function teachFromFile(
  context: Context,
  parent: Run,
  request: FileRequest,
  mode: LearnRequest['mode'],
) {
  function teachFromFrames({ frames, index }: ImportedDataset) {
    const name = formatFilesTitle(request.paths)
    // An export of labels also holds these two, which are not classes.
    const isTeachable = (className: string) =>
      parent.classes.includes(className) || !['Noise', 'Unsure'].includes(className)
    const members = groupIndicesByLabel(index.label, index.classes.length)
    const classes = new Map(
      index.classes.flatMap((className, classIndex) =>
        members[classIndex].length && isTeachable(className)
          ? [[className, Int32Array.from(members[classIndex])] as const]
          : [],
      ),
    )
    if (classes.size === 0)
      throw new InputError(`${name} has no labels that a person gave, so there is nothing to learn from it.`)
    return teachClasses(context, parent, { name, frames, index, classes, unlabelled: [] }, mode)
  }
  return dispatchByFileKind(context, request, {
    dataset: async (file) => teachFromFrames(await importAuditedFrames(context, file)),
    recording: async (file) => teachFromFrames(await extractAnnotatedFrames(context, parent, file)),
  })
}
