import { VERDICTS } from '../../../src-preload/contract/types/evaluation.ts'
import type { Majority, ReviewOverview } from '../../../src-preload/contract/types/review.ts'
import { argMax } from '../../common/statistics.ts'
import { MIN_EXAMPLES_PER_NEW_CLASS } from '../../methods/learning/teachingExamples.ts'
import type { Workspace } from '../../store/types.ts'
import { getCachedFrameIndex, getScoringResults } from '../frames/results.ts'
import { openReview } from './reviews.ts'

/** `getCode` returns an index into `names`, or a negative number for none. */
export function findMajorityClass(
  frames: Int32Array,
  names: string[],
  getCode: (frame: number) => number,
): Majority | null {
  const counts = new Int32Array(names.length)
  for (let offset = 0; offset < frames.length; offset++) counts[getCode(frames[offset])]++
  const top = argMax(counts)
  return counts[top] ? { name: names[top], share: counts[top] / frames.length } : null
}

export function getReviewOverview(workspace: Workspace, reviewId: number, reveal: boolean): ReviewOverview {
  const { review, clusters } = openReview(workspace, reviewId)
  const results = getScoringResults(workspace, review.scoringId)
  const { classes, positionByFrame: positionOf, scores } = results
  const truth = reveal && review.datasetId !== null ? getCachedFrameIndex(workspace, review.datasetId) : null
  const verdicts = results.getVerdicts(review.acceptance)
  const counts = VERDICTS.map(() => new Int32Array(classes.length))
  for (let offset = 0; offset < verdicts.length; offset++)
    if (results.isRepresentative(offset)) counts[verdicts[offset]][scores.predicted[offset]]++
  const [known, unknown, noise, undecidable] = counts.map((row) => row.reduce((sum, count) => sum + count, 0))
  return {
    minExampleCount: MIN_EXAMPLES_PER_NEW_CLASS,
    verdicts: { known, unknown, noise, undecidable },
    accepted: classes.map((className, offset) => ({
      className,
      frames: counts[VERDICTS.indexOf('known')][offset],
    })),
    clusters: clusters.map((members) => ({
      frames: members.length,
      nearest: findMajorityClass(members, classes, (frame) => scores.predicted[positionOf[frame]]),
      truth: truth && findMajorityClass(members, truth.classes, (frame) => truth.label[frame]),
    })),
  }
}
