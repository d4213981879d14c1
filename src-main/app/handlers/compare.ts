import { setImmediate as breathe } from 'node:timers/promises'
import type { compareCalls } from '../../../src-preload/contract/compare.ts'
import { RunComparison } from '../../queries/compare/disagreements.ts'
import { computeScoreHistogram } from '../../queries/compare/histogram.ts'
import { selectFrames } from '../../queries/compare/selection.ts'
import { computeRunStatistics } from '../../queries/compare/statistics.ts'
import { preloadTestSets, getTestSet } from '../../queries/compare/testSet.ts'
import { saveOperatingPoint } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import type { Handlers } from './context.ts'
import { frameHandlers } from './frames.ts'

/** Yields to the event loop between runs. */
async function mapRuns<Result>(workspace: Workspace, runIds: number[], compute: (runId: number) => Result) {
  await preloadTestSets(workspace, runIds)
  return Array.fromAsync(runIds, (runId) => breathe().then(() => compute(runId)))
}

export const compareHandlers: Handlers<typeof compareCalls> = {
  ...frameHandlers,
  'compare.figures': ({ workspace }, { runIds, acceptance }) =>
    mapRuns(workspace, runIds, (runId) => computeRunStatistics(workspace, runId, acceptance)),
  'compare.scores': ({ workspace }, { runIds, acceptance, className }) =>
    mapRuns(workspace, runIds, (runId) => computeScoreHistogram(workspace, runId, acceptance, className)),
  'compare.disagreements': async ({ workspace }, { runIds, acceptance }) => {
    await preloadTestSets(workspace, runIds)
    const tests = runIds.map((runId) => getTestSet(workspace, runId))
    return new RunComparison(tests[0], tests, acceptance).listPatterns()
  },
  'compare.select': async ({ workspace }, query) => {
    await preloadTestSets(workspace, [query.filter.runId, ...query.runIds])
    return selectFrames(workspace, query)
  },
  'compare.saveOperatingPoint': ({ workspace, changed }, { runIds, acceptance }) => {
    for (const runId of runIds) saveOperatingPoint(workspace, runId, acceptance)
    changed('runs')
  },
}
