import type { Run } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import type { Measures } from '../../evaluation/measures.ts'
import { readModelInfo } from '../../methods/model/modelFile.ts'
import { getModelPath } from '../../store/runs/runs.ts'
import { readColumn, readScores } from '../../store/runs/scorings.ts'
import type { Context } from '../context.ts'
import { getCachedFrameIndex } from '../frames/results.ts'
import { memoizeById } from '../memoize.ts'

const CACHE_SIZE = 2000
const getCacheEntry = memoizeById(CACHE_SIZE, (): { measures?: Measures } => ({}))

/** Measured at the experiment's own δ, so the result is cached. Runs in an engine: a large run takes a second. */
export async function measureRun(context: Context, run: Run): Promise<Measures> {
  const cacheEntry = getCacheEntry(context.workspace, run.id)
  return (cacheEntry.measures ??= await computeMeasures(context, run))
}

function computeMeasures({ workspace, jobs }: Context, run: Run): Promise<Measures> {
  const { experiment, testScoringId: scoringId } = run
  if (!experiment || !scoringId) throw new InputError(`"${run.name}" has no test results.`)
  const scores = readScores(workspace, scoringId)
  const { snr } = getCachedFrameIndex(workspace, experiment.datasetId)
  return jobs.runInteractive('measure', [
    { ...scores, classScores: readColumn(workspace, scoringId, 'classScores') },
    readColumn(workspace, scoringId, 'truth'),
    readModelInfo(getModelPath(workspace, run)).calibration,
    experiment,
    new Float32Array(scores.frame.length).map((_, index) => snr[scores.frame[index]]),
  ])
}
