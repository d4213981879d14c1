import type { Deletable, Deletion } from '../../../src-preload/contract/deletion.ts'
import type { Topic } from '../../../src-preload/contract/system.ts'
import { InputError } from '../../common/errors.ts'
import { removeDirectory } from '../../formats/io/temporary.ts'
import type { Context } from '../../queries/context.ts'
import { getRecordingCacheDirectory } from '../../queries/library/recordingFile.ts'
import * as dependents from '../../store/dependents.ts'
import { collectGarbageFiles } from '../../store/files/garbageCollection.ts'
import { deleteDataset, getDataset } from '../../store/library/datasets.ts'
import { deleteRecording, getRecording } from '../../store/library/recordings.ts'
import { removeRun, removeUnusedPlans } from '../../store/runs/edits.ts'
import { getRun } from '../../store/runs/runs.ts'
import { getStudy, removeStudy } from '../../store/training/studies.ts'
import type { Workspace } from '../../store/types.ts'
import { runTransaction } from '../../store/workspace.ts'

const KINDS = {
  dataset: {
    get: getDataset,
    find: dependents.findDatasetDependents,
    remove: deleteDataset,
    effect: 'Its frames are deleted permanently. The files that it came from are not touched.',
  },
  run: {
    get: getRun,
    find: dependents.findRunDependents,
    remove: removeRun,
    effect: 'Its model and results are deleted permanently. Datasets and labels stay.',
  },
  study: {
    get: getStudy,
    find: dependents.findStudyDependents,
    remove: removeStudy,
    effect: 'Its tables are deleted. Its finished runs stay.',
  },
  recording: {
    get: getRecording,
    find: dependents.findRecordingDependents,
    remove: deleteRecording,
    effect:
      'It is removed from the library. A file that you opened is not touched, and datasets made from it stay.',
  },
}

const AFFECTED_TOPICS: Topic[] = ['datasets', 'recordings', 'bursts', 'runs', 'trainings', 'scorings']
const MAX_LISTED_ITEMS = 8

const truncateList = (lines: string[]) =>
  lines.length > MAX_LISTED_ITEMS
    ? [...lines.slice(0, MAX_LISTED_ITEMS - 1), `And ${lines.length - MAX_LISTED_ITEMS + 1} more`]
    : lines

export function previewDeletion(workspace: Workspace, { kind, id }: Deletable): Deletion {
  const { get, find, effect } = KINDS[kind]
  const { blockers, losses, labels } = find(workspace, id)
  return {
    name: get(workspace, id).name,
    effect,
    blockers: truncateList(blockers),
    losses: truncateList(losses),
    labels,
  }
}

/** `labelActions` is how many the user has agreed to lose. Any that another window has added since stop the deletion. */
export async function deleteItem(
  context: Context,
  { labelActions, ...item }: Deletable & { labelActions: number },
) {
  const { workspace } = context
  runTransaction(workspace, () => {
    const { name, blockers, labels } = previewDeletion(workspace, item)
    if (blockers.length > 0) {
      throw new InputError(
        `"${name}" cannot be deleted while other work depends on it. Delete these first: ${blockers.join('; ')}.`,
      )
    }
    if (labels && labels.actions > labelActions) {
      throw new InputError(`"${name}" was not deleted: it now has ${labels.description}.`)
    }
    KINDS[item.kind].remove(workspace, item.id)
    removeUnusedPlans(workspace)
  })
  for (const topic of AFFECTED_TOPICS) context.changed(topic)
  collectGarbageFiles(workspace)
  if (item.kind === 'recording') await removeDirectory(getRecordingCacheDirectory(context, item.id))
}
