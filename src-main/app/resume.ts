import { requeueStudy, runStudy } from '../services/training/studies.ts'
import { listInterruptedSurveyIds } from '../store/surveys/surveys.ts'
import { listStudies } from '../store/training/studies.ts'
import { listUnfinishedTrainings } from '../store/training/trainings.ts'
import { runBackgroundTask, resumeTraining } from './handlers/background.ts'
import type { WindowContext } from './handlers/context.ts'
import { rescanSurvey } from './handlers/surveys.ts'

/** Resumes scans, trainings and studies interrupted by a quit or a crash, but not those that the user stopped. */
export function resumeInterruptedWork(context: WindowContext): void {
  const { workspace } = context
  const isInterrupted = ({ state }: { state: string }) => state === 'interrupted'
  // A failure to resume, as on a full disk, is shown and does not keep the window from opening.
  const tryResume = (resume: () => unknown) =>
    runBackgroundTask(context, new Promise((resolve) => resolve(resume())))
  for (const id of listInterruptedSurveyIds(workspace)) tryResume(() => rescanSurvey(context, id))
  for (const training of listUnfinishedTrainings(workspace).filter(isInterrupted))
    tryResume(() => resumeTraining(context, training))
  for (const { id } of listStudies(workspace).filter(isInterrupted)) {
    tryResume(() => {
      requeueStudy(context, id)
      return runStudy(context, id)
    })
  }
}
