import { join } from 'node:path'
import { setTimeout } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { formatTrainingTag } from '../../../src-preload/contract/types/jobs.ts'
import type { TrainResult } from '../../../src-preload/contract/types/methods.ts'
import type { Run, Training, TrainingPlan } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { CancelledError, serializeError, QuitError } from '../../common/failures.ts'
import { createSingleFlight } from '../../common/singleFlight.ts'
import { describeStorageError } from '../../common/storageErrors.ts'
import { splitDataset } from '../../evaluation/split.ts'
import { clampTrainingFraction, measureTrainingFraction } from '../../evaluation/trainingFraction.ts'
import { EngineCrash } from '../../jobs/engineProcess.ts'
import type { JobOptions } from '../../jobs/queue.ts'
import type { Report } from '../../jobs/types.ts'
import { checkRecipe } from '../../methods/recipes/catalogue.ts'
import type { TrainRequest } from '../../methods/types.ts'
import type { Context } from '../../queries/context.ts'
import { getNetworkCacheDirectory, pruneNetworkCache } from '../../store/files/networkCache.ts'
import { verifyFile, withScratchDirectory } from '../../store/files/storage.ts'
import { getFrameFile, readFrameIndex } from '../../store/library/datasets.ts'
import { addExhibits } from '../../store/runs/exhibits.ts'
import { addRun, getRun } from '../../store/runs/runs.ts'
import { addCurvePoints, type CurvePoint } from '../../store/training/curves.ts'
import {
  addTraining,
  endTraining,
  finishTraining,
  getTraining,
  markTrainingStopped,
  ownsTraining,
  setTrainingState,
  getTrainingState,
  listUnfinishedTrainings,
} from '../../store/training/trainings.ts'
import { runTransaction } from '../../store/workspace.ts'
import { dispatchTraining } from './dispatch.ts'

const RETRIES_AFTER_CRASH = 2
const POLL_INTERVAL_MS = 500

/** Validates and stores a training. Returns the existing id if an identical one is unfinished. */
export function queueTraining({ workspace, changed }: Context, plan: TrainingPlan): number {
  const { name } = plan
  const recipe = checkRecipe(plan.recipe)
  splitDataset(readFrameIndex(workspace, plan.experiment.datasetId), plan.experiment)
  const experiment = clampTrainingFraction(plan.experiment)
  const id = runTransaction(workspace, () => {
    const existing = listUnfinishedTrainings(workspace).find((other) =>
      isDeepStrictEqual([other.name, other.experiment, other.recipe], [name, experiment, recipe]),
    )
    if (existing) setTrainingState(workspace, existing.id, 'queued')
    return existing?.id ?? addTraining(workspace, { name, experiment, recipe })
  })
  changed('trainings')
  return id
}

const shareTraining = createSingleFlight<Run>()

/** Trains, from the last checkpoint if there is one, and records the outcome whatever it is. */
export function runTraining(context: Context, id: number, title?: string): Promise<Run> {
  return shareTraining([context.workspace.session.id, id], () => performTraining(context, id, title))
}

async function performTraining(context: Context, id: number, title?: string): Promise<Run> {
  const { workspace, changed } = context
  let training = getTraining(workspace, id)
  if (training.elsewhere) training = await waitForOwner(context, training)
  if (training.runId) return getRun(workspace, training.runId)
  const { name, experiment, recipe } = training
  try {
    const run = await withScratchDirectory(workspace, async (scratch) => {
      const modelPath = join(scratch, 'model')
      const request = {
        frames: getFrameFile(workspace, experiment.datasetId),
        index: readFrameIndex(workspace, experiment.datasetId),
        cacheDirectory: getNetworkCacheDirectory(workspace),
        experiment,
        recipe,
        modelPath,
      }
      await verifyFile(workspace, request.frames.hash)
      const result = await trainInEngine(context, id, request, title ?? `Training ${name}`)
      const { model, metrics, counts, seconds, device } = result
      const test = { ...result.test, truth: result.truth }
      const cost = { counts, seconds, device }
      const trainingFraction = measureTrainingFraction(request.index, experiment, counts.train)
      return addRun(
        workspace,
        {
          name,
          origin: 'trained',
          modelPath,
          model,
          experiment: { ...experiment, trainingFraction },
          test,
          metrics,
          cost,
        },
        (runId) => {
          finishTraining(workspace, id, runId)
          addExhibits(workspace, runId, result.exhibits)
        },
      )
    })
    changed('runs')
    await pruneNetworkCache(workspace)
    return run
  } catch (error) {
    const state = getStateAfterError(error)
    endTraining(workspace, id, state, state === 'failed' ? serializeError(error).message : null)
    throw error
  } finally {
    changed('trainings')
  }
}

/** Nothing is trained twice: this waits for the other process, and takes over only if that one dies. */
function waitForOwner({ workspace, jobs, changed }: Context, { id, name }: Training): Promise<Training> {
  const pollOwner = async (report: Report, signal: AbortSignal) => {
    report({ stage: 'Another window or command is training it', fraction: 0 })
    for (;;) {
      await setTimeout(POLL_INTERVAL_MS, undefined, { signal })
      if (getTrainingState(workspace, id) === 'interrupted') setTrainingState(workspace, id, 'queued')
      const training = getTraining(workspace, id)
      if (training.failure) throw new InputError(training.failure)
      if (!training.elsewhere) return training
    }
  }
  return jobs.trackTask(pollOwner, { title: `Waiting for ${name}` }).finally(() => changed('trainings'))
}

export function getStateAfterError(error: unknown) {
  if (error instanceof QuitError) return 'interrupted'
  return error instanceof CancelledError ? 'stopped' : 'failed'
}

async function trainInEngine(
  { workspace, jobs, changed }: Context,
  id: number,
  request: TrainRequest,
  title: string,
): Promise<TrainResult> {
  const unsaved: CurvePoint[] = []
  const ownershipController = new AbortController()
  const syncTrainingState = () => {
    try {
      if (!ownsTraining(workspace, id)) ownershipController.abort()
      if (unsaved.length === 0) return
      addCurvePoints(workspace, id, unsaved)
      unsaved.length = 0
      changed('curves')
    } catch (error) {
      // A temporarily full disk does not end the training: the points are retried.
      if (!describeStorageError(error)) throw error
    }
  }
  const options: JobOptions = {
    title,
    lane: 'training',
    tag: formatTrainingTag(id),
    signal: ownershipController.signal,
    onProgress: ({ stage, point }) => point && unsaved.push({ stage, ...point }),
  }
  const timer = setInterval(syncTrainingState, POLL_INTERVAL_MS)
  try {
    for (let retries = 0; ; retries++) {
      // A stop that came before there was a job had nothing to cancel.
      if (!ownsTraining(workspace, id)) throw new CancelledError()
      try {
        return await dispatchTraining({ workspace, jobs }, request, options)
      } catch (error) {
        if (!(error instanceof EngineCrash) || retries === RETRIES_AFTER_CRASH) throw error
      }
    }
  } finally {
    clearInterval(timer)
    syncTrainingState()
  }
}

/** The checkpoint stays, so the training can resume. */
export function stopTraining({ workspace, jobs, changed }: Context, { id }: Training): void {
  markTrainingStopped(workspace, id)
  for (const job of jobs.list()) if (job.tag === formatTrainingTag(id)) jobs.cancel(job.id)
  changed('trainings')
}
