import { basename } from 'node:path'
import { getSurveyJobTag } from '../../../src-preload/contract/shell.ts'
import type { surveyCalls } from '../../../src-preload/contract/surveys.ts'
import { listLibraryTypes } from '../../queries/surveys/library.ts'
import { explainMember, listMembers } from '../../queries/surveys/members.ts'
import { getSurveyOverview, listActivity } from '../../queries/surveys/overview.ts'
import { getThumbnail } from '../../queries/surveys/pictures.ts'
import { resolveDefaultRun } from '../../services/bursts/starterRun.ts'
import { addExampleSurvey } from '../../services/surveys/example.ts'
import { refreshSurvey } from '../../services/surveys/refresh.ts'
import { scanSurvey } from '../../services/surveys/scanning.ts'
import * as signalEdits from '../../services/surveys/signalEdits.ts'
import * as sources from '../../services/surveys/sources.ts'
import * as typeEdits from '../../services/surveys/typeEdits.ts'
import { getRun } from '../../store/runs/runs.ts'
import { listCaptures, setRecordingListed } from '../../store/surveys/captures.ts'
import { findUndoTargets, listSignalLog } from '../../store/surveys/signalLog.ts'
import { getSurvey, listSurveys, setScanOwner, updateSurvey } from '../../store/surveys/surveys.ts'
import { runTransaction } from '../../store/workspace.ts'
import { runBackgroundTask } from './background.ts'
import type { Handlers, WindowContext } from './context.ts'
import { pickExportPath } from './saveDialog.ts'

const MAX_LISTED_ENTRIES = 200

async function scanPending(context: WindowContext, surveyId: number): Promise<void> {
  const { runId } = getSurvey(context.workspace, surveyId)
  const run = runId === null ? await resolveDefaultRun(context) : getRun(context.workspace, runId)
  try {
    await scanSurvey(context, surveyId, run, { isLive: true })
  } catch (error) {
    // The table then includes everything that was scanned before the cancellation or the failure.
    if (listSurveys(context.workspace).some(({ id }) => id === surveyId))
      await refreshSurvey(context, surveyId)
    throw error
  }
}

export async function rescanSurvey(context: WindowContext, surveyId: number): Promise<void> {
  await sources.queueSourceChanges(context, surveyId).catch((error) => {
    // A survey whose sources have gone must not try to resume at every launch.
    setScanOwner(context.workspace, surveyId, null)
    throw error
  })
  runBackgroundTask(context, scanPending(context, surveyId))
}

const resolveTokens = ({ desktop }: WindowContext, files: string[]) =>
  files.map((token) => desktop.resolveToken(token))

const loadLibraryFile = () => import('../../services/surveys/libraryFile.ts')

export const surveyHandlers: Handlers<typeof surveyCalls> = {
  'surveys.list': ({ workspace }) => listSurveys(workspace),
  'surveys.pick': ({ desktop }, { isDirectory }) =>
    desktop.pickFiles({
      title: isDirectory ? 'Survey a directory of captures' : 'Survey captures',
      multiple: true,
      folder: isDirectory,
    }),
  'surveys.holdsCaptures': (context, { files }) =>
    sources.holdsCaptures(context, resolveTokens(context, files)),
  'surveys.add': async (context, { files, baselineId, ...args }) => {
    const paths = resolveTokens(context, files)
    const captures = await sources.findCaptures(paths)
    const surveyId =
      args.surveyId ??
      sources.findCoveringSurvey(context.workspace, paths)?.id ??
      sources.createSurvey(context, paths, { baselineId })
    await sources.queueFiles(context, surveyId, paths, captures)
    runBackgroundTask(context, scanPending(context, surveyId))
    return surveyId
  },
  'surveys.example': async (context) => addExampleSurvey(context, await resolveDefaultRun(context)),
  'surveys.rescan': (context, { surveyId }) => rescanSurvey(context, surveyId),
  'surveys.answer': (context, args) => {
    sources.answerQuestion(context, args)
    runBackgroundTask(context, scanPending(context, args.surveyId))
  },
  'surveys.refresh': (context, { surveyId }) => refreshSurvey(context, surveyId),
  'surveys.update': async (context, { surveyId, ...changes }) => {
    runTransaction(context.workspace, () => updateSurvey(context.workspace, surveyId, changes))
    await refreshSurvey(context, surveyId)
    context.changed('surveys')
  },
  'surveys.delete': (context, { surveyId }) => {
    for (const { id, tag } of context.jobs.list())
      if (tag === getSurveyJobTag(surveyId)) context.jobs.cancel(id)
    return sources.deleteSurvey(context, surveyId)
  },
  'surveys.overview': ({ workspace }, { surveyId }) => getSurveyOverview(workspace, surveyId),
  'surveys.activity': ({ workspace }, { surveyId }) => listActivity(workspace, surveyId),
  'surveys.captures': ({ workspace }, { surveyId, ...page }) => listCaptures(workspace, surveyId, page),
  'surveys.members': ({ workspace }, query) => listMembers(workspace, query),
  'surveys.explain': ({ workspace }, args) => explainMember(workspace, args),
  'surveys.thumbnail': (context, { burstId }) => getThumbnail(context, burstId),
  'surveys.listRecording': ({ workspace, changed }, { recordingId }) => {
    setRecordingListed(workspace, recordingId, true)
    changed('recordings')
  },
  'surveys.export': async (context, { surveyId, format }) => {
    const { workspace, desktop } = context
    const path = await pickExportPath(desktop, `Survey ${getSurvey(workspace, surveyId).name}`, format)
    if (!path) return null
    const { writeSurveyReport } = await import('../../queries/surveys/report.ts')
    await refreshSurvey(context, surveyId)
    await writeSurveyReport(context, surveyId, path, desktop.printPdf)
    return basename(path)
  },

  'signals.name': signalEdits.nameSignal,
  'signals.annotate': signalEdits.annotateSignal,
  'signals.merge': signalEdits.mergeSignals,
  'signals.split': signalEdits.splitSignal,
  'signals.moveMembers': signalEdits.moveMembers,
  'signals.history': ({ workspace }) => {
    const { undo, redo } = findUndoTargets(workspace)
    return { undo: undo?.description ?? null, redo: redo?.description ?? null }
  },
  'signals.log': ({ workspace }) => listSignalLog(workspace).slice(-MAX_LISTED_ENTRIES).reverse(),
  'signals.undo': (context) => typeEdits.stepHistory(context, 'undo'),
  'signals.redo': (context) => typeEdits.stepHistory(context, 'redo'),

  'signalTypes.list': ({ workspace }) => listLibraryTypes(workspace),
  'signalTypes.refreshSightings': async (context) => {
    for (const { id } of listSurveys(context.workspace)) await refreshSurvey(context, id)
  },
  'signalTypes.rename': typeEdits.renameType,
  'signalTypes.annotate': typeEdits.annotateType,
  'signalTypes.merge': typeEdits.mergeTypes,
  'signalTypes.split': typeEdits.splitType,
  'signalTypes.delete': typeEdits.deleteType,
  'signalTypes.export': async ({ workspace, desktop }) => {
    const { LIBRARY_EXTENSION, writeLibraryFile } = await loadLibraryFile()
    const path = await pickExportPath(desktop, 'Signal library', LIBRARY_EXTENSION)
    if (path) await writeLibraryFile(workspace, path)
    return path && basename(path)
  },
  'signalTypes.import': async (context) => {
    const { LIBRARY_EXTENSION, importLibraryFile } = await loadLibraryFile()
    const filters = [{ name: 'Signal library', extensions: [LIBRARY_EXTENSION] }]
    const file = (await context.desktop.pickFiles({ title: 'Import a signal library', filters })).at(0)
    return file ? importLibraryFile(context, context.desktop.resolveToken(file.token)) : null
  },
}
