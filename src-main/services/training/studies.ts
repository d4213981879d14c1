import { isDeepStrictEqual } from 'node:util'
import pLimit from 'p-limit'
import type { StudyRequest } from '../../../src-preload/contract/studies.ts'
import type { Training, TrainingPlan } from '../../../src-preload/contract/types/runs.ts'
import { InputError } from '../../common/errors.ts'
import { createSingleFlight } from '../../common/singleFlight.ts'
import type { Context } from '../../queries/context.ts'
import { planStudy } from '../../queries/studies/planning.ts'
import { addStudy, getStudy, listStudies } from '../../store/training/studies.ts'
import { setTrainingState, getTrainingState, listStudyTrainings } from '../../store/training/trainings.ts'
import { runTransaction } from '../../store/workspace.ts'
import { getTrainingConcurrency } from './dispatch.ts'
import { runTraining, getStateAfterError, stopTraining } from './trainings.ts'

/** Returns the existing id if an identical study is running. */
export function queueStudy({ workspace, changed }: Context, request: StudyRequest): number {
  const plans = planStudy(workspace, request)
  const listSettings = (trainings: TrainingPlan[]) =>
    trainings.map(({ experiment, recipe }) => [experiment, recipe])
  const running = listStudies(workspace).find(
    ({ id, name, state }) =>
      state === 'queued' &&
      name === request.name &&
      isDeepStrictEqual(listSettings(listStudyTrainings(workspace, id)), listSettings(plans)),
  )
  const id = running?.id ?? addStudy(workspace, request, plans)
  changed('trainings')
  return id
}

/** Queues every training of the study that has made no run. */
export function requeueStudy({ workspace, changed }: Context, id: number): void {
  runTransaction(workspace, () => {
    const { name, state } = getStudy(workspace, id)
    if (state === 'queued') throw new InputError(`"${name}" is already running.`)
    for (const training of listStudyTrainings(workspace, id))
      setTrainingState(workspace, training.id, 'queued')
  })
  changed('trainings')
}

const shareStudy = createSingleFlight()

/**
 * Trains one at a time, or concurrently on workers. A training that fails is recorded and skipped; one that is
 * cancelled stops them all.
 */
export const runStudy = (context: Context, id: number) =>
  shareStudy([context.workspace.session.id, id], () => performStudy(context, id))

async function performStudy(context: Context, id: number): Promise<void> {
  const { workspace } = context
  const { name, total } = getStudy(workspace, id)
  const listQueuedTrainings = () =>
    listStudyTrainings(workspace, id).filter(({ state }) => state === 'queued')
  const queued = listQueuedTrainings()
  const limit = pLimit(1)
  let terminatingError: unknown

  async function runQueuedTraining({ id: trainingId, arm }: Training, index: number): Promise<void> {
    if (terminatingError || getTrainingState(workspace, trainingId) !== 'queued') return
    // The worker count varies. With none, the first training ends the study; a later one reports its own error.
    limit.concurrency = await getTrainingConcurrency().catch((error) =>
      index > 0 ? limit.concurrency : Promise.reject(error),
    )
    const title = `${name}, ${total - queued.length + index + 1} of ${total}: ${arm}`
    await runTraining(context, trainingId, title).catch(
      (error) => getStateAfterError(error) === 'failed' || Promise.reject(error),
    )
  }

  await limit.map(queued, (training, index) =>
    runQueuedTraining(training, index).catch((error) => {
      terminatingError ??= error
      if (getStateAfterError(terminatingError) !== 'interrupted') stopStudy(context, id)
    }),
  )
  if (!terminatingError) return
  runTransaction(workspace, () =>
    listQueuedTrainings().forEach((training) => setTrainingState(workspace, training.id, 'interrupted')),
  )
  throw terminatingError
}

export function stopStudy(context: Context, id: number): void {
  const { workspace } = context
  const silentContext = { ...context, changed: () => undefined }
  runTransaction(workspace, () =>
    listStudyTrainings(workspace, id).forEach((training) => stopTraining(silentContext, training)),
  )
  context.changed('trainings')
}
