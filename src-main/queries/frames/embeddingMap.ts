import { range } from '../../common/frames.ts'
import { Random } from '../../common/random.ts'
import { createLassoTest } from '../../evaluation/discovery/lasso.ts'
import { sampleIndices } from '../../evaluation/discovery/points.ts'
import { readMap } from '../../store/review/embeddingMaps.ts'
import { getRun } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import { memoizeById } from '../memoize.ts'
import { filterIndices, getScoringResults } from './results.ts'

const MAX_DRAWN_POINTS = 4000

export function findRejectedPositions(workspace: Workspace, scoringId: number): Int32Array {
  const results = getScoringResults(workspace, scoringId)
  return results.findPositionsByVerdict('unknown', getRun(workspace, results.scoring.runId).acceptance)
}

export const getCachedMap = memoizeById(8, (workspace, scoringId) => {
  const coordinates = readMap(workspace, scoringId)
  const random = new Random('drawn')
  const drawn = [
    ...sampleIndices(range(coordinates.length / 2), MAX_DRAWN_POINTS, random),
    ...sampleIndices(findRejectedPositions(workspace, scoringId), MAX_DRAWN_POINTS / 4, random),
  ]
  const { positionByFrame, scores } = getScoringResults(workspace, scoringId)
  return { places: coordinates, drawn: drawn.map((position) => positionByFrame[scores.frame[position]]) }
})

/** Every frame inside the outline, also those that the map does not draw. */
export function findPositionsInLasso(
  workspace: Workspace,
  scoringId: number,
  outline: [number, number][],
): Int32Array {
  const { places: coordinates } = getCachedMap(workspace, scoringId)
  const containsPoint = createLassoTest(outline)
  return filterIndices(coordinates.length / 2, (position) =>
    containsPoint(coordinates[2 * position], coordinates[2 * position + 1]),
  )
}
