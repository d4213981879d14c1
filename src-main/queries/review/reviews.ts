import type { Review } from '../../../src-preload/contract/types/review.ts'
import { resolveItemSource } from '../../../src-preload/shared/itemSource.ts'
import { listBurstScorings } from '../../store/bursts/burstScorings.ts'
import { getReview, listReviews, readClusters } from '../../store/review/reviews.ts'
import { getRun } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import { getScoringResults } from '../frames/results.ts'
import { memoizeById } from '../memoize.ts'

/** A review with its clusters, which never change under its id. */
export const openReview = memoizeById(4, (workspace, reviewId) => {
  const review = getReview(workspace, reviewId)
  const results = getScoringResults(workspace, review.scoringId)
  const rejects = results.getFrameIndices(results.findPositionsByVerdict('unknown', review.acceptance))
  // Clusters are stored as frames, of which a burst has several.
  const clusters = readClusters(workspace, reviewId).map((members) =>
    results.bursts ? results.getFrameIndices(members) : members,
  )
  return { review, source: resolveItemSource(review), rejects, clusters }
})

/** Without the reviews of bursts that have changed, and those at another δ than their run's. */
export function listCurrentReviews(workspace: Workspace): Review[] {
  const outdated = listBurstScorings(workspace).filter(({ isCurrent }) => !isCurrent)
  return listReviews(workspace).filter(
    ({ scoringId, runId, acceptance }) =>
      !outdated.some(({ id }) => id === scoringId) && acceptance === getRun(workspace, runId).acceptance,
  )
}
