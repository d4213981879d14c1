import { basename } from 'node:path'
import type { reviewCalls } from '../../../src-preload/contract/review.ts'
import type { Review } from '../../../src-preload/contract/types/review.ts'
import { resolveItemSource } from '../../../src-preload/shared/itemSource.ts'
import { countBurstClasses } from '../../queries/bursts/labelled.ts'
import type { Context } from '../../queries/context.ts'
import { getItemFrames } from '../../queries/frames/items.ts'
import { getLabelLog } from '../../queries/labels/log.ts'
import { getGroupFrames } from '../../queries/review/groups.ts'
import { getReviewOverview } from '../../queries/review/overview.ts'
import { getReviewProgress } from '../../queries/review/progress.ts'
import { listCurrentReviews } from '../../queries/review/reviews.ts'
import { getLineage } from '../../queries/runs/lineage.ts'
import { synchronizeScannedSamples } from '../../services/bursts/sampleChanges.ts'
import { ensureBurstScoring } from '../../services/bursts/scoring.ts'
import {
  labelBursts,
  labelFrames,
  redoLabelAction,
  renameClass,
  undoLabelAction,
} from '../../services/labels/actions.ts'
import { adoptRun } from '../../services/learning/adopt.ts'
import { teachFromReview } from '../../services/learning/fromReview.ts'
import { exportModel, importModel, MODEL_EXTENSION } from '../../services/learning/models.ts'
import { clusterRejects, reviewScoring, startReview } from '../../services/review/clustering.ts'
import { listLabelledRecordingIds } from '../../store/review/labelLog.ts'
import { getReview } from '../../store/review/reviews.ts'
import { getRun } from '../../store/runs/runs.ts'
import type { Handlers } from './context.ts'

const MODEL_FILES = [{ name: 'Wavesift model', extensions: [MODEL_EXTENSION] }]

export const reviewHandlers: Handlers<typeof reviewCalls> = {
  'review.list': ({ workspace }) => listCurrentReviews(workspace),
  'review.start': (context, { runId, datasetId, recordingId }) =>
    recordingId === undefined
      ? startReview(context, runId, datasetId)
      : startBurstReview(context, runId, recordingId),
  'review.clusterAgain': (context, { reviewId, unlabelledOnly }) =>
    clusterRejects(context, getReview(context.workspace, reviewId).scoringId, unlabelledOnly),
  'review.overview': ({ workspace }, { reviewId, reveal }) => getReviewOverview(workspace, reviewId, reveal),
  'review.progress': ({ workspace }, { reviewId }) => getReviewProgress(workspace, reviewId),
  'review.frames': (context, { reviewId, group }) => getGroupFrames(context, reviewId, group),

  'labels.set': (context, { datasetId, recordingId, frames, ...options }) => {
    const source = resolveItemSource({ datasetId, recordingId })
    if ('datasetId' in source) labelFrames(context, { ...source, ...options, frames })
    else labelBursts(context, { ...source, ...options, numbers: [...frames] })
  },
  'labels.rename': (context, { from, to, ...ids }) =>
    renameClass(context, { ...resolveItemSource(ids), from, to }),
  'labels.undo': (context, ids) => undoLabelAction(context, resolveItemSource(ids)),
  'labels.redo': (context, ids) => redoLabelAction(context, resolveItemSource(ids)),
  'labels.log': ({ workspace }, ids) => getLabelLog(workspace, resolveItemSource(ids)),
  'labels.export': async (context, { format, runId, ...ids }) => {
    const source = resolveItemSource(ids)
    const path = await context.desktop.pickSavePath({
      title: 'Export the labelled frames',
      fileName: `${getItemFrames(context.workspace, source, runId).name} labelled.${format}`,
      filters: [{ name: format === 'npz' ? 'NumPy archive' : 'CSV', extensions: [format] }],
    })
    const { exportLabelledFrames } = await import('../../services/labels/export.ts')
    if (path) await exportLabelledFrames(context, { ...source, runId }, path, format)
    return path && basename(path)
  },

  'learning.burstClasses': ({ workspace }) => countBurstClasses(workspace),
  'learning.teach': async (context, request) => {
    const { workspace } = context
    // A label on samples that have changed since is stale, and must not be taught.
    if (getReview(workspace, request.reviewId).recordingId !== null)
      for (const id of listLabelledRecordingIds(workspace)) await synchronizeScannedSamples(context, id)
    return (await teachFromReview(context, request)).id
  },
  'learning.lineage': ({ workspace }, { runId }) => getLineage(workspace, runId),
  'learning.adopt': (context, { runId }) => adoptRun(context, runId),

  'models.export': async (context, { runId, withSamples }) => {
    const { workspace, desktop } = context
    const run = getRun(workspace, runId)
    const fileName = `${run.name}.${MODEL_EXTENSION}`
    const path = await desktop.pickSavePath({ title: 'Export the model', fileName, filters: MODEL_FILES })
    if (path) await exportModel(context, run, path, { withSamples })
    return path && basename(path)
  },
  'models.import': async (context) => {
    const [file] = await context.desktop.pickFiles({ title: 'Import a model', filters: MODEL_FILES })
    return file ? (await importModel(context, context.desktop.resolveToken(file.token))).id : null
  },
}

export async function startBurstReview(
  context: Context,
  runId: number,
  recordingId: number,
): Promise<Review> {
  const run = getRun(context.workspace, runId)
  const review = await reviewScoring(context, run, await ensureBurstScoring(context, recordingId, run))
  context.changed('scorings')
  return review
}
