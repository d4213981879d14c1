import type { Review } from '../../../src-preload/contract/types/review.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { resolveItemSource } from '../../../src-preload/shared/itemSource.ts'
import { InputError } from '../../common/errors.ts'
import { argMax } from '../../common/statistics.ts'
import type { Context } from '../../queries/context.ts'
import { getEmbeddingPath, getScoringResults } from '../../queries/frames/results.ts'
import { getItemLabelState, NO_LABEL } from '../../queries/labels/labelState.ts'
import { verifyFile } from '../../store/files/storage.ts'
import { getFrameFile, getDataset } from '../../store/library/datasets.ts'
import { addReview, listReviews } from '../../store/review/reviews.ts'
import { getRun, getModelPath } from '../../store/runs/runs.ts'
import { addScoring, findScoring } from '../../store/runs/scorings.ts'

async function applyRun({ workspace, jobs }: Context, run: Run, datasetId: number): Promise<number> {
  const key = { runId: run.id, datasetId, kind: 'applied' } as const
  const existing = findScoring(workspace, key)
  if (existing) return existing.id
  const request = { modelPath: getModelPath(workspace, run), frames: getFrameFile(workspace, datasetId) }
  await verifyFile(workspace, request.frames.hash)
  const title = `Applying ${run.name} to ${getDataset(workspace, datasetId).name}`
  return (await addScoring(workspace, key, await jobs.run('classify', request, { title }))).id
}

/** Moves all the frames of a group to the cluster that holds most of them. Largest first. */
export function assignGroupsToClusters(clusters: Int32Array[], groupByFrame: Int32Array): Int32Array[] {
  const assignments = clusters.flatMap((members, cluster) =>
    Array.from(members, (frame) => ({ frame, cluster })),
  )
  const mergedClusters = clusters.map((): number[] => [])
  for (const members of Map.groupBy(assignments, ({ frame }) => groupByFrame[frame]).values()) {
    const counts = new Int32Array(clusters.length)
    for (const { cluster } of members) counts[cluster]++
    mergedClusters[argMax(counts)].push(...members.map(({ frame }) => frame))
  }
  return mergedClusters
    .filter((members) => members.length > 0)
    .sort((a, b) => b.length - a.length)
    .map((members) => Int32Array.from(members))
}

/** Clusters the rejects at the run's saved operating point. Labels are not touched. */
export async function clusterRejects(
  context: Context,
  scoringId: number,
  unlabelledOnly = false,
): Promise<Review> {
  const { workspace, jobs, changed } = context
  const results = getScoringResults(workspace, scoringId)
  const { name, acceptance } = getRun(workspace, results.scoring.runId)
  const { codes } = getItemLabelState(workspace, resolveItemSource(results.scoring))
  const rejects = results.findPositionsByVerdict('unknown', acceptance)
  const positions = unlabelledOnly
    ? rejects.filter((position) => codes[results.scores.frame[position]] === NO_LABEL)
    : rejects
  const input = { embedding: getEmbeddingPath(workspace, scoringId), positions }
  const clusters = await jobs.run('cluster', input, { title: `Clustering the rejects of ${name}` })
  const members = results.bursts
    ? assignGroupsToClusters(clusters, results.scores.frame)
    : clusters.map((cluster) => results.getFrameIndices(cluster))
  const review = await addReview(workspace, scoringId, acceptance, members)
  changed('scorings')
  return review
}

/** Applies a run to a dataset, or takes its own test frames, and clusters what it rejects. */
export async function startReview(context: Context, runId: number, datasetId?: number): Promise<Review> {
  const run = getRun(context.workspace, runId)
  const scoringId = datasetId === undefined ? run.testScoringId : await applyRun(context, run, datasetId)
  if (scoringId === null) throw new InputError(`${run.name} has no test frames here. Choose a dataset.`)
  return reviewScoring(context, run, scoringId)
}

/** Continues the scoring's review, if it has one at the run's δ. */
export async function reviewScoring(context: Context, run: Run, scoringId: number): Promise<Review> {
  const existing = listReviews(context.workspace).find((review) => review.scoringId === scoringId)
  return existing?.acceptance === run.acceptance ? existing : clusterRejects(context, scoringId)
}
