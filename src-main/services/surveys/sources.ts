import { existsSync, statSync } from 'node:fs'
import { basename, dirname, resolve, sep } from 'node:path'
import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { ReadOptions } from '../../../src-preload/contract/types/formats.ts'
import { findUnusedName } from '../../../src-preload/shared/names.ts'
import { InputError } from '../../common/errors.ts'
import { listCapturePaths } from '../../formats/captureSearch.ts'
import { removeDirectory } from '../../formats/io/temporary.ts'
import { getFileVersion } from '../../formats/recordings/checksums.ts'
import { DEFAULT_TYPE_ACCEPTANCE } from '../../methods/signalTypes/matching.ts'
import type { Context } from '../../queries/context.ts'
import { previewFiles } from '../../queries/library/files.ts'
import { getRecordingCacheDirectory } from '../../queries/library/recordingFile.ts'
import * as captures from '../../store/surveys/captures.ts'
import * as store from '../../store/surveys/surveys.ts'
import type { Workspace } from '../../store/types.ts'
import { runTransaction } from '../../store/workspace.ts'

const FILES_PER_TRANSACTION = 500

/** True for several captures. One capture, or the parts of a dataset, open elsewhere. */
export async function holdsCaptures(context: Context, paths: string[]): Promise<boolean> {
  const files = await listCapturePaths(paths)
  if (files.length < (statSync(paths[0]).isDirectory() ? 1 : 2)) return false
  for (const path of new Set([files[0], files[files.length >> 1], files[files.length - 1]])) {
    const { content, questions } = await previewFiles(context, { paths: [path] })
    if (content?.kind === 'recording' || questions.some(({ option }) => option === 'datatype')) return true
  }
  return false
}

export interface SurveySettings {
  /** Applied to every file. */
  options?: ReadOptions
  runId?: number | null
}

function listSurveysWith(workspace: Workspace, { options = {}, runId = null }: SurveySettings) {
  return store
    .listSurveys(workspace)
    .filter((survey) => survey.runId === runId)
    .filter(({ id }) => isDeepStrictEqual(store.getReadOptions(workspace, id, store.ALL_FILES), options))
}

/** The newest survey that already covers every one of `paths`. */
export const findCoveringSurvey = (workspace: Workspace, paths: string[]) =>
  listSurveysWith(workspace, {}).find(({ id }) => {
    const sources = store.listSources(workspace, id)
    return paths.every((path) => sources.some((source) => path === source || path.startsWith(source + sep)))
  })

/** The newest survey of exactly these `paths`, with the same settings. */
export const findIdenticalSurvey = (workspace: Workspace, paths: string[], settings: SurveySettings) =>
  listSurveysWith(workspace, settings).find(({ id }) =>
    isDeepStrictEqual(new Set(store.listSources(workspace, id)), new Set(paths)),
  )

/** Returns the id. Without `name`, the survey is named after its directory. */
export function createSurvey(
  { workspace, changed }: Context,
  paths: string[],
  settings: SurveySettings & { name?: string; baselineId?: number },
): number {
  const { options = {}, runId = null, baselineId = null } = settings
  const directory = paths.length === 1 ? paths[0] : dirname(paths[0])
  const id = runTransaction(workspace, () => {
    const name = findUnusedName(
      settings.name ?? (basename(directory) || 'Survey'),
      store.listSurveys(workspace),
    )
    const surveyId = store.addSurvey(workspace, {
      name,
      runId,
      baselineId,
      acceptance: DEFAULT_TYPE_ACCEPTANCE,
    })
    store.addSources(workspace, surveyId, paths)
    store.setReadOptions(workspace, surveyId, store.ALL_FILES, options)
    return surveyId
  })
  changed('surveys')
  return id
}

/** Throws if a path does not exist, or if none holds a capture. */
export async function findCaptures(paths: string[]): Promise<string[]> {
  const missingPath = paths.find((path) => !existsSync(path))
  if (missingPath) throw new InputError(`${missingPath} does not exist.`)
  const files = (await listCapturePaths(paths)).map((path) => resolve(path))
  if (files.length > 0) return files
  throw new InputError(`${paths.join(', ')} holds no capture in a format that Wavesift knows.`)
}

/** Adds `sources` to the survey, and queues those of their `files` that are new or have changed. */
export async function queueFiles(
  { workspace, changed }: Context,
  surveyId: number,
  sources: string[],
  files: string[],
) {
  const covered = store.listSources(workspace, surveyId)
  const newSources = sources.filter((path) => !covered.some((source) => path.startsWith(source + sep)))
  runTransaction(workspace, () => {
    store.addSources(workspace, store.getSurvey(workspace, surveyId).id, newSources)
    // From here on, a crash makes the scan resume.
    store.setScanOwner(workspace, surveyId, workspace.session.id)
  })
  for (let start = 0; start < files.length; start += FILES_PER_TRANSACTION) {
    const stamped = files.slice(start, start + FILES_PER_TRANSACTION).map((path) => ({
      path,
      fileStamp: getFileVersion([path, path.replace(/\.sigmf-meta$/i, '.sigmf-data')]),
    }))
    runTransaction(workspace, () => captures.queueCaptures(workspace, surveyId, stamped))
    await yieldToEventLoop()
  }
  changed('surveys')
}

/** Searches the survey's sources again. A source that is gone is skipped, and its results are kept. */
export async function queueSourceChanges(context: Context, surveyId: number): Promise<void> {
  const sources = store.listSources(context.workspace, surveyId)
  const available = sources.filter((path) => existsSync(path))
  await queueFiles(context, surveyId, [], await findCaptures(available.length > 0 ? available : sources))
}

export function answerQuestion(
  { workspace, changed }: Context,
  {
    surveyId,
    extension,
    option,
    value,
  }: { surveyId: number; extension: string; option: string; value: string | number },
): void {
  runTransaction(workspace, () => {
    const question = captures
      .listFormatQuestions(workspace, surveyId)
      .find((open) => open.extension === extension && open.option === option)
    if (!question) throw new InputError(`No ${extension} file of this survey asks for "${option}".`)
    const { choices, title } = question
    if (choices.length > 0 ? !choices.some((choice) => choice.value === value) : typeof value !== 'number')
      throw new InputError(`${title} cannot be ${JSON.stringify(value)}.`)
    store.setReadOptions(workspace, surveyId, extension, { [option]: value })
    captures.requeueCaptures(workspace, surveyId, extension, option)
  })
  changed('surveys')
}

/** Runs `remove` in a transaction, and then deletes the recordings that it left unused. */
async function removeWithRecordings(context: Context, remove: () => void): Promise<void> {
  const recordingIds = runTransaction(context.workspace, () => {
    remove()
    return captures.deleteUnusedRecordings(context.workspace)
  })
  context.changed('surveys')
  for (const id of recordingIds) await removeDirectory(getRecordingCacheDirectory(context, id))
}

/** Its labels stay in the signal library. */
export const deleteSurvey = (context: Context, surveyId: number) =>
  removeWithRecordings(context, () => store.deleteSurvey(context.workspace, surveyId))

export const retainFiles = (context: Context, surveyId: number, files: string[]) =>
  removeWithRecordings(context, () => captures.retainCaptures(context.workspace, surveyId, files))
