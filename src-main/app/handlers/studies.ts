import { basename } from 'node:path'
import type { studyCalls } from '../../../src-preload/contract/studies.ts'
import { abortPreviousEstimate } from '../../queries/experiments/estimates.ts'
import { catchInputError } from '../../queries/experiments/options.ts'
import { listStudyArms } from '../../queries/studies/arms.ts'
import { STUDY_KINDS } from '../../queries/studies/kinds.ts'
import { estimateStudy, planStudy, proposeStudy } from '../../queries/studies/planning.ts'
import { buildStudyResults } from '../../queries/studies/results.ts'
import { queueStudy, requeueStudy, runStudy, stopStudy } from '../../services/training/studies.ts'
import { getStudy, listStudies } from '../../store/training/studies.ts'
import { listStudyTrainings } from '../../store/training/trainings.ts'
import { runBackgroundTask } from './background.ts'
import type { Handlers } from './context.ts'

export const studyHandlers: Handlers<typeof studyCalls> = {
  'studies.kinds': () => ({
    kinds: STUDY_KINDS.map(({ id, name, source, description }) => ({ id, name, source, description })),
    methods: listStudyArms().map(({ id, name }) => ({ id, name })),
  }),
  'studies.propose': ({ workspace }, { kind, datasetId }) => proposeStudy(workspace, kind, datasetId),
  'studies.check': ({ workspace }, { request }) =>
    catchInputError(() => planStudy(workspace, request).length),
  'studies.estimate': (context, { request }) => estimateStudy(context, request, abortPreviousEstimate()),
  'studies.start': (context, { request }) => {
    const id = queueStudy(context, request)
    runBackgroundTask(context, runStudy(context, id))
    return id
  },
  'studies.list': ({ workspace }) => listStudies(workspace),
  'studies.trainings': ({ workspace }, { id }) => listStudyTrainings(workspace, id),
  'studies.results': async (context, { id }) => (await buildStudyResults(context, id)).document,
  'studies.stop': (context, { id }) => stopStudy(context, id),
  'studies.resume': (context, { id }) => {
    requeueStudy(context, id)
    runBackgroundTask(context, runStudy(context, id))
  },
  'studies.export': async (context, { id, format }) => {
    const { workspace, desktop } = context
    const { pickExportPath } = await import('./saveDialog.ts')
    const { writeDocument } = await import('../../queries/documents/write.ts')
    const path = await pickExportPath(desktop, getStudy(workspace, id).name, format)
    if (path)
      await writeDocument(
        { workspace, printPdf: desktop.printPdf },
        path,
        await buildStudyResults(context, id),
      )
    return path && basename(path)
  },
}
