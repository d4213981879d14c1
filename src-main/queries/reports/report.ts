import { setImmediate } from 'node:timers/promises'
import { version } from '../../common/manifest.ts'
import type { Block, Document } from '../../../src-preload/contract/documents.ts'
import { formatTime } from '../../../src-preload/shared/format.ts'
import { getAnalystName } from '../../store/settings.ts'
import { serializeAnalysis } from '../bursts/serialize.ts'
import type { Context } from '../context.ts'
import { summarizeLabels } from '../labels/summary.ts'
import { buildCaveatBlock, listCaveats } from './caveats.ts'
import { serializeLabelSummary, buildLabelSection } from './labelSection.ts'
import {
  buildRecordingSection,
  loadRecordingReportData,
  summarizeRecording,
  type RecordingReportData,
} from './recordingSection.ts'
import { loadRunReportData, type RunReportData } from './runReportData.ts'
import { serializeRunReport, buildRunSection } from './runSection.ts'
import { buildComparisonSections, buildSummaryBlocks } from './summary.ts'

export interface ReportRequest {
  runIds: number[]
  recordingIds?: number[]
  title?: string
  notes?: string
  /** The workspace's analyst unless given. */
  analyst?: string
}

/** Each run is reported at its saved operating point. */
export async function buildReport(context: Context, request: ReportRequest) {
  const { workspace } = context
  const { notes = '', analyst = getAnalystName(workspace) } = request
  const title = request.title?.trim() || 'Open-set recognition report'
  const runIds = [...new Set(request.runIds)]
  const runReports: RunReportData[] = []
  for (const id of runIds) {
    runReports.push(loadRunReportData(workspace, id))
    await setImmediate()
  }
  const recordings: RecordingReportData[] = []
  for (const id of new Set(request.recordingIds)) recordings.push(await loadRecordingReportData(context, id))
  const labelSummaries = summarizeLabels(workspace, runIds)
  const datasets = [
    ...runReports.flatMap(({ dataset }) => dataset ?? []),
    ...labelSummaries.flatMap(({ dataset }) => dataset ?? []),
  ]
  const distinctDatasets = [...new Map(datasets.map((dataset) => [dataset.id, dataset])).values()]
  const createdAt = new Date().toISOString()

  const paragraphs = notes.trim().split(/\n\s*\n/)
  const noteBlocks: Block[] = notes.trim() ? [{ type: 'text', title: "Analyst's notes", paragraphs }] : []
  const recordingBlocks: Block[] =
    recordings.length > 0
      ? [{ type: 'text', title: 'Recordings', paragraphs: recordings.map(summarizeRecording) }]
      : []
  const signature: Block = {
    type: 'facts',
    title: 'About this report',
    facts: [
      ['Analyst', analyst],
      ['Written', `${createdAt.slice(0, 16).replace('T', ' ')} UTC, with Wavesift ${version}`],
    ],
  }
  const document: Document = {
    title,
    subtitle: `${analyst} · ${formatTime(createdAt)}`,
    sections: [
      {
        title: 'Summary',
        blocks: [
          ...(runReports.length > 0 ? buildSummaryBlocks(runReports, labelSummaries) : []),
          ...recordingBlocks,
          ...noteBlocks,
          ...distinctDatasets.map(buildCaveatBlock),
          signature,
        ],
      },
      ...recordings.map(buildRecordingSection),
      ...buildComparisonSections(runReports),
      ...labelSummaries.map(buildLabelSection),
      ...runReports.map((reportData) => buildRunSection(workspace, reportData)),
    ],
  }
  const data = {
    title,
    analyst,
    notes,
    createdAt,
    version,
    runs: runReports.map(serializeRunReport),
    datasets: distinctDatasets.map((dataset) => {
      const { name, hash, origin, frameCount: frames, frameLength, classes } = dataset
      return { name, hash, origin, frames, frameLength, classes, caveats: listCaveats(dataset) }
    }),
    labels: labelSummaries.map(serializeLabelSummary),
    recordings: recordings.map((reportData) => ({
      name: reportData.name,
      ...serializeAnalysis(reportData),
      log: reportData.log,
    })),
  }
  return { document, data }
}
