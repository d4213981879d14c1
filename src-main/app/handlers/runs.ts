import { basename } from 'node:path'
import type { runCalls } from '../../../src-preload/contract/runs.ts'
import { formatRecipeName } from '../../queries/experiments/recipes.ts'
import { listRunsAtOperatingPoint } from '../../queries/runs/currentMetrics.ts'
import { buildRunDetails } from '../../queries/runs/details.ts'
import { queueTraining, runTraining, stopTraining } from '../../services/training/trainings.ts'
import { removeUnusedPlans, renameRun } from '../../store/runs/edits.ts'
import { getRun } from '../../store/runs/runs.ts'
import { readTrainingCurves } from '../../store/training/curves.ts'
import { getTraining, removeTraining, listUnfinishedTrainings } from '../../store/training/trainings.ts'
import { runBackgroundTask, resumeTraining } from './background.ts'
import type { Handlers } from './context.ts'
import { queueExample } from './exampleTraining.ts'

export const runHandlers: Handlers<typeof runCalls> = {
  'runs.list': ({ workspace }) => listRunsAtOperatingPoint(workspace),
  'runs.details': ({ workspace }, { id }) => buildRunDetails(workspace, getRun(workspace, id)),
  'runs.rename': ({ workspace, changed }, { id, name }) => {
    renameRun(workspace, id, name)
    changed('runs')
  },
  'runs.exportVerdicts': async ({ workspace, desktop }, { id }) => {
    const run = getRun(workspace, id)
    const path = await desktop.pickSavePath({
      title: 'Export the verdicts on the test frames',
      fileName: `${run.name} verdicts.csv`,
      filters: [{ name: 'CSV', extensions: ['csv'] }],
    })
    if (!path) return null
    const { exportVerdicts } = await import('../../services/runs/verdicts.ts')
    await exportVerdicts(workspace, run, path)
    return basename(path)
  },
  'runs.example': async (context) => {
    const id = await queueExample(context)
    runBackgroundTask(context, runTraining(context, id))
    return id
  },

  'trainings.list': ({ workspace }) => listUnfinishedTrainings(workspace),
  'trainings.get': ({ workspace }, { id }) => getTraining(workspace, id),
  'trainings.curves': ({ workspace }, { id }) => readTrainingCurves(workspace, id),
  'trainings.start': (context, { name, experiment, recipe }) => {
    const id = queueTraining(context, { name: name ?? formatRecipeName(recipe), experiment, recipe })
    runBackgroundTask(context, runTraining(context, id))
    return id
  },
  'trainings.stop': (context, { id }) => stopTraining(context, getTraining(context.workspace, id)),
  'trainings.resume': (context, { id }) => resumeTraining(context, getTraining(context.workspace, id)),
  'trainings.remove': (context, { id }) => {
    const { workspace } = context
    stopTraining(context, getTraining(workspace, id))
    removeTraining(workspace, id)
    removeUnusedPlans(workspace)
    context.changed('trainings')
  },
}
