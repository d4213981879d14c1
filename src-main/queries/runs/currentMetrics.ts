import type { Metrics } from '../../../src-preload/contract/types/evaluation.ts'
import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { listRuns } from '../../store/runs/runs.ts'
import type { Workspace } from '../../store/types.ts'
import { computeRunStatistics } from '../compare/statistics.ts'
import { memoizeById } from '../memoize.ts'

const getMetricsCache = memoizeById(Infinity, (): { acceptance?: number; metrics?: Metrics } => ({}))

/** Null if the run's results are damaged, so that the other runs are still listed. */
function computeCurrentMetrics(workspace: Workspace, { id, acceptance }: Run): Metrics | null {
  const cache = getMetricsCache(workspace, id)
  try {
    if (cache.acceptance !== acceptance)
      Object.assign(cache, { acceptance, metrics: computeRunStatistics(workspace, id, acceptance).metrics })
    return cache.metrics ?? null
  } catch (error) {
    if (error instanceof InputError) return null
    throw error
  }
}

/** Every run with its metrics at its saved δ. The store holds them at the δ of its experiment. */
export const listRunsAtOperatingPoint = (workspace: Workspace): Run[] =>
  listRuns(workspace).map((run) =>
    run.metrics && run.acceptance !== run.experiment?.acceptance
      ? { ...run, metrics: computeCurrentMetrics(workspace, run) }
      : run,
  )
