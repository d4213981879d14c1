import type { Review } from '../../../src-preload/contract/types/review.ts'
import { InputError } from '../../common/errors.ts'
import { collectGarbageFiles } from '../files/garbageCollection.ts'
import { commitStagedFile, readValues, stageValues, withScratchDirectory } from '../files/storage.ts'
import type { Workspace } from '../types.ts'
import { insertRow, runTransaction } from '../workspace.ts'

const SELECT = `SELECT r.id, scoring_id AS scoringId, acceptance, run_id AS runId, dataset_id AS datasetId,
  recording_id AS recordingId, kind FROM reviews r JOIN scorings s ON s.id = scoring_id`

export const listReviews = ({ db }: Workspace) => db.prepare<[], Review>(`${SELECT} ORDER BY r.id DESC`).all()

export function getReview({ db }: Workspace, id: number): Review {
  const review = db.prepare<[number], Review>(`${SELECT} WHERE r.id = ?`).get(id)
  if (!review) throw new InputError('That review is no longer in the workspace.')
  return review
}

export function readClusters(workspace: Workspace, reviewId: number): Int32Array[] {
  return workspace.db
    .prepare<[number], string>(
      'SELECT members_hash FROM review_clusters WHERE review_id = ? ORDER BY position',
    )
    .pluck()
    .all(reviewId)
    .map((hash) => readValues(workspace, hash, Int32Array))
}

/** Replaces the scoring's review, if it has one. */
export function addReview(
  workspace: Workspace,
  scoringId: number,
  acceptance: number,
  clusters: Int32Array[],
) {
  return withScratchDirectory(workspace, async (scratch) => {
    const files = await Promise.all(clusters.map((members) => stageValues(scratch, members)))
    const id = runTransaction(workspace, () => {
      workspace.db.prepare('DELETE FROM reviews WHERE scoring_id = ?').run(scoringId)
      const reviewId = insertRow(workspace, 'reviews', { scoring_id: scoringId, acceptance })
      files.forEach((file, position) =>
        insertRow(workspace, 'review_clusters', {
          review_id: reviewId,
          position,
          members_hash: commitStagedFile(workspace, file),
        }),
      )
      return reviewId
    })
    collectGarbageFiles(workspace)
    return getReview(workspace, id)
  })
}
