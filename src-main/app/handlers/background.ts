import type { Training } from '../../../src-preload/contract/types/runs.ts'
import { serializeError } from '../../common/failures.ts'
import { runTraining } from '../../services/training/trainings.ts'
import { ownsTraining, setTrainingState } from '../../store/training/trainings.ts'
import type { WindowContext } from './context.ts'

/** For a task that outlives its call. The window shows its failure, and waits for it before quitting. */
export function runBackgroundTask({ desktop }: WindowContext, work: Promise<unknown>): void {
  desktop.trackPendingTask(
    work.catch((error) => {
      const { kind, message } = serializeError(error)
      if (kind !== 'cancelled') desktop.showFailure(message)
    }),
  )
}

export function resumeTraining(context: WindowContext, { id, state }: Training): void {
  if (state === 'queued' || state === 'finished') return
  setTrainingState(context.workspace, id, 'queued')
  context.changed('trainings')
  // Another process may have claimed it first.
  if (ownsTraining(context.workspace, id)) runBackgroundTask(context, runTraining(context, id))
}
