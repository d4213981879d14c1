import type { FrameGroup } from '../../../src-preload/contract/review.ts'
import { VERDICTS } from '../../../src-preload/contract/types/evaluation.ts'
import { InputError } from '../../common/errors.ts'
import type { Context } from '../context.ts'
import { findPositionsInLasso } from '../frames/embeddingMap.ts'
import { NO_POSITION, getEmbeddingPath, getScoringResults } from '../frames/results.ts'
import { getItemLabelState, NO_LABEL } from '../labels/labelState.ts'
import { openReview } from './reviews.ts'

const SIMILAR_FRAME_COUNT = 200
const UNKNOWN = VERDICTS.indexOf('unknown')

/** Frame indices, or burst numbers. */
export async function getGroupFrames(
  { workspace, jobs }: Context,
  reviewId: number,
  group: FrameGroup,
): Promise<Int32Array> {
  const { review, source, clusters, rejects } = openReview(workspace, reviewId)
  const { scoringId, acceptance } = review
  const results = getScoringResults(workspace, scoringId)
  switch (group.of) {
    case 'cluster':
      // A copy, so that IPC does not serialize the whole underlying buffer.
      return clusters[group.position]?.slice() ?? new Int32Array()
    case 'unlabelled': {
      const { codes } = getItemLabelState(workspace, source)
      return rejects.filter((frame) => codes[frame] === NO_LABEL)
    }
    case 'label':
      return getItemLabelState(workspace, source)
        .findFramesByLabel(group.label)
        .filter((item) => !results.bursts || results.hasItem(item))
    case 'accepted': {
      const classIndex = results.classes.indexOf(group.className)
      const { predicted } = results.scores
      return results.getFrameIndices(
        results
          .findPositionsByVerdict('known', acceptance)
          .filter((candidatePosition) => predicted[candidatePosition] === classIndex),
      )
    }
    case 'verdict':
      return results.getFrameIndices(results.findPositionsByVerdict(group.verdict, acceptance))
    case 'lasso': {
      const verdicts = results.getVerdicts(acceptance)
      const inside = findPositionsInLasso(workspace, scoringId, group.outline).filter((position) =>
        results.isRepresentative(position),
      )
      return results.getFrameIndices(
        group.rejectsOnly
          ? inside.filter((candidatePosition) => verdicts[candidatePosition] === UNKNOWN)
          : inside,
      )
    }
    case 'similar': {
      const position = results.positionByFrame[group.frame] ?? NO_POSITION
      if (position === NO_POSITION)
        throw new InputError(`Frame ${group.frame} is not among the frames under review.`)
      const input = {
        embedding: getEmbeddingPath(workspace, scoringId),
        position,
        count: SIMILAR_FRAME_COUNT,
      }
      return results.getFrameIndices(await jobs.runInteractive('similar', input))
    }
  }
}
