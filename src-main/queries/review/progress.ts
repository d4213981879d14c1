import type { ReviewProgress } from '../../../src-preload/contract/types/review.ts'
import { argMax } from '../../common/statistics.ts'
import type { Workspace } from '../../store/types.ts'
import { getScoringResults } from '../frames/results.ts'
import { getItemLabelState, NO_LABEL, type LabelState } from '../labels/labelState.ts'
import { buildLogLines } from '../labels/log.ts'
import { openReview } from './reviews.ts'

function summarizeFrameLabels({ codes, labels }: LabelState, frames: Int32Array) {
  const counts = new Int32Array(labels.length)
  for (let index = 0; index < frames.length; index++) counts[codes[frames[index]]]++
  const labelled = frames.length - counts[NO_LABEL]
  counts[NO_LABEL] = 0
  return { labelled, label: labelled ? labels[argMax(counts)] : null }
}

/** A deleted burst keeps its label, and is not under review. */
function countBurstLabels(workspace: Workspace, scoringId: number, labelState: LabelState) {
  const results = getScoringResults(workspace, scoringId)
  return labelState
    .listUsedLabels()
    .map(({ label }) => ({
      label,
      frames: labelState.findFramesByLabel(label).filter((number) => results.hasItem(number)).length,
    }))
    .filter(({ frames }) => frames > 0)
}

export function getReviewProgress(workspace: Workspace, reviewId: number): ReviewProgress {
  const { review, source, clusters, rejects } = openReview(workspace, reviewId)
  const labelState = getItemLabelState(workspace, source)
  const [latest, undo, redo] = [labelState.entries, labelState.done, labelState.undone].map((entries) =>
    entries.slice(-1).flatMap((entry) => buildLogLines(entry)),
  )
  return {
    unlabelledRejects: rejects.length - summarizeFrameLabels(labelState, rejects).labelled,
    clusters: clusters.map((members) => summarizeFrameLabels(labelState, members)),
    labels:
      review.recordingId === null
        ? labelState.listUsedLabels()
        : countBurstLabels(workspace, review.scoringId, labelState),
    latest,
    undo,
    redo,
  }
}
