import type { LearnRequest } from '../../../src-preload/contract/types/methods.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { resolveItemSource } from '../../../src-preload/shared/itemSource.ts'
import { InputError } from '../../common/errors.ts'
import { Random } from '../../common/random.ts'
import { createSingleFlight } from '../../common/singleFlight.ts'
import { sampleIndices } from '../../evaluation/discovery/points.ts'
import type { Context } from '../../queries/context.ts'
import { getCachedFrameIndex, getScoringResults } from '../../queries/frames/results.ts'
import { getItemLabelState, getLabelState, NO_LABEL } from '../../queries/labels/labelState.ts'
import { withScratchDirectory } from '../../store/files/storage.ts'
import { getFrameFile, getDataset } from '../../store/library/datasets.ts'
import { getLastLabelEntryId } from '../../store/review/labelLog.ts'
import { getReview } from '../../store/review/reviews.ts'
import { getRun } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import { extractLabelledBursts } from './fromBursts.ts'
import { findTaughtClassRenames } from './renames.ts'
import type { TeachingSource } from './source.ts'
import { teachClasses } from './teach.ts'

const UNLABELLED_SAMPLE_SIZE = 2000

const shareTeaching = createSingleFlight<Run>()

function selectLabelledFrames(
  workspace: Workspace,
  parent: Run,
  { datasetId, scoringId, classes: names }: { datasetId: number; scoringId: number; classes: string[] },
): TeachingSource {
  const labelState = getLabelState(workspace, datasetId)
  const classes = new Map(names.map((name) => [name, labelState.findFramesByLabel({ kind: 'class', name })]))
  for (const [name, frames] of classes) {
    if (frames.length === 0) throw new InputError(`No frame is labelled "${name}".`)
  }

  const results = getScoringResults(workspace, scoringId)
  const random = new Random('unlabelled')
  const unlabelled = (['unknown', 'known'] as const).flatMap((verdict) => {
    const frames = results.getFrameIndices(results.findPositionsByVerdict(verdict, parent.acceptance))
    const withoutLabel = frames.filter((frame) => labelState.codes[frame] === NO_LABEL)
    return [...sampleIndices(withoutLabel, UNLABELLED_SAMPLE_SIZE, random)]
  })
  return {
    name: getDataset(workspace, datasetId).name,
    frames: getFrameFile(workspace, datasetId),
    index: getCachedFrameIndex(workspace, datasetId),
    classes,
    unlabelled,
  }
}

/**
 * A review of bursts teaches from the labels of all recordings. A request that repeats a pending one, on the same
 * labels, shares its child run.
 */
export function teachFromReview(
  context: Context,
  request: { reviewId: number; mode: LearnRequest['mode']; classes: string[] },
) {
  const { workspace } = context
  const { mode, classes } = request
  const review = getReview(workspace, request.reviewId)
  const parent = getRun(workspace, review.runId)
  const items = resolveItemSource(review)
  const renames = findTaughtClassRenames(workspace, parent, getItemLabelState(workspace, items), classes)
  const teachFromSource = (source: TeachingSource) =>
    teachClasses(context, parent, { ...source, renames }, mode)
  const key = [workspace.session.id, request, getLastLabelEntryId(workspace)]
  if ('datasetId' in items) {
    const source = selectLabelledFrames(workspace, parent, { ...items, scoringId: review.scoringId, classes })
    return shareTeaching(key, () => teachFromSource(source))
  }
  return shareTeaching(key, () =>
    withScratchDirectory(workspace, async (scratch) =>
      teachFromSource(await extractLabelledBursts(context, parent, { ...items, classes, scratch })),
    ),
  )
}
