import { hash } from 'node:crypto'
import { version } from '../../common/manifest.ts'
import { SIGNATURE_VERSION } from '../../methods/signalTypes/signature.ts'
import { getRun } from '../../store/runs/runs.ts'
import { getAnalystName } from '../../store/settings.ts'
import { listCaptureRunIds, listCaptures } from '../../store/surveys/captures.ts'
import { listSignalLog } from '../../store/surveys/signalLog.ts'
import { getSurvey } from '../../store/surveys/surveys.ts'
import type { Workspace } from '../../store/types.ts'
import { describeLibrary } from './library.ts'
import { getSurveyOverview } from './overview.ts'
import { serializeSignal } from './serialize.ts'

export function readReportData(workspace: Workspace, surveyId: number) {
  const { signals, ...overview } = getSurveyOverview(workspace, surveyId)
  const { baselineId, runId } = overview.survey
  const { captures } = listCaptures(workspace, surveyId)
  const hashLines = captures.flatMap(({ sha256 }) => (sha256 ? `${sha256}\n` : []))
  return {
    ...overview,
    signals: signals.filter(({ status }) => status !== 'clutter'),
    clutterCount: signals.find(({ status }) => status === 'clutter')?.burstCount ?? 0,
    baselineName: baselineId === null ? null : getSurvey(workspace, baselineId).name,
    captures,
    captureSetHash: hash('sha256', hashLines.sort().join('')),
    models: listCaptureRunIds(workspace, surveyId)
      .map((id) => getRun(workspace, id))
      .map(({ id, name, modelHash, acceptance }) => ({ run: id, name, sha256: modelHash, acceptance })),
    library: { ...describeLibrary(workspace, runId), signatureVersion: SIGNATURE_VERSION },
    log: listSignalLog(workspace),
    analyst: getAnalystName(workspace),
    createdAt: new Date().toISOString(),
    version,
  }
}

export type ReportData = ReturnType<typeof readReportData>

/** Unlike the printed report, it lists every capture and the whole log. */
export const serializeReport = ({ survey, signals, captures, ...data }: ReportData) => ({
  name: survey.name,
  notes: survey.notes,
  acceptance: survey.acceptance,
  analyst: data.analyst,
  createdAt: data.createdAt,
  version: data.version,
  baseline: data.baselineName,
  signals: signals.filter(({ change }) => change !== 'gone').map(serializeSignal),
  gone: signals.filter(({ change }) => change === 'gone').map(serializeSignal),
  clutterCount: data.clutterCount,
  sources: data.sources,
  captureSetHash: data.captureSetHash,
  captures: captures.map(({ startTime, ...capture }) => ({
    ...capture,
    startTime: startTime === null ? null : new Date(startTime).toISOString(),
  })),
  models: data.models,
  library: data.library,
  log: data.log,
})
