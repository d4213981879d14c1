import type { Block, Cell, Document, Section } from '../../../src-preload/contract/documents.ts'
import type { ActivityFigure, Figure } from '../../../src-preload/contract/types/charts.ts'
import type { Signal } from '../../../src-preload/contract/types/surveys.ts'
import { formatCount, MISSING } from '../../../src-preload/shared/format.ts'
import * as text from '../../../src-preload/shared/signalText.ts'
import { createQuantity } from '../../formats/documents/cells.ts'
import type { Context } from '../context.ts'
import type { PrintPdf } from '../documents/printPdf.ts'
import { resolveDocumentFormat, writeDocument, writeExport } from '../documents/write.ts'
import { listActivity } from './overview.ts'
import { renderBurstSpectrogram } from './pictures.ts'
import { buildAppendix } from './reportAppendix.ts'
import { readReportData, serializeReport, type ReportData } from './reportData.ts'
import { formatSignalsCsv } from './serialize.ts'

const { formatCountedNoun, formatMeasurement, formatSightingTime, formatSignalFrequency } = text

const SPECTROGRAM_SIZE = { columns: 480, rows: 128 }
const MAX_NAMES_IN_SENTENCE = 12

function listNames(signals: Signal[]): string {
  const names = signals.slice(0, MAX_NAMES_IN_SENTENCE).map(({ name }) => name)
  return (
    names.join(', ') + (signals.length > names.length ? ` and ${signals.length - names.length} more` : '')
  )
}

function getTimeSpan(signals: Signal[]): [number, number] {
  const times = signals.flatMap(({ firstSeen, lastSeen }) => [firstSeen, lastSeen]).sort((a, b) => a - b)
  return [times[0], times[times.length - 1]]
}

function summariseFindings(data: ReportData, present: Signal[]): string[] {
  const { captureCounts, baselineName, clutterCount } = data
  const untaught = present.filter(({ status }) => status === 'new')
  const unreadCount = data.captures.length - captureCounts.scanned
  const sentences = [
    `${formatCountedNoun(present.length, 'signal')} in ${formatCountedNoun(captureCounts.scanned, 'capture')}: ${present.length - untaught.length} known and ${untaught.length} new.`,
    present.length > 0 &&
      `Seen from ${getTimeSpan(present)
        .map((time) => formatSightingTime(time, 'short'))
        .join(' to ')}; capture times are from ${text.describeTimeSources(data.timeSources)}.`,
    clutterCount > 0 && `Left out as clutter: ${formatCountedNoun(clutterCount, 'burst')}.`,
    unreadCount > 0 && `Not read: ${formatCountedNoun(unreadCount, 'file')}; see the appendix.`,
  ]
  const changes = (['appeared', 'gone', 'changed'] as const).flatMap((change) => {
    const signals = data.signals.filter((signal) => signal.change === change)
    return signals.length > 0 ? `${text.CHANGE_NAMES[change]}: ${listNames(signals)}.` : []
  })
  const paragraphs = [
    sentences.filter(Boolean).join(' '),
    untaught.length > 0 && `New, matching no type in the signal library: ${listNames(untaught)}.`,
    baselineName !== null && `Against the baseline "${baselineName}". ${changes.join(' ') || 'No change.'}`,
  ]
  return paragraphs.filter((paragraph) => paragraph !== false)
}

const describeStatus = ({ status, change }: Signal) =>
  text.STATUS_NAMES[status] +
  (change && change !== 'same' ? `, ${text.CHANGE_NAMES[change].toLowerCase()}` : '')

const buildSignalTable = (signals: Signal[]): Block => ({
  type: 'table',
  title: 'Signals',
  columns: [
    'Signal',
    'Status',
    'Modulation',
    'Frequency',
    'Bandwidth',
    'Symbol rate',
    'Duration',
    'Bursts',
    'Captures',
    'Last seen',
  ],
  rows: signals.map((signal) => [
    signal.name,
    describeStatus(signal),
    [signal.modulation, signal.lineCode].filter(Boolean).join(' ') || MISSING,
    formatSignalFrequency(signal),
    formatMeasurement(signal.bandwidthHz, 'Hz'),
    formatMeasurement(signal.symbolRateHz, 'Bd'),
    formatMeasurement(signal.durationSeconds, 's'),
    createQuantity('count', signal.burstCount),
    createQuantity('count', signal.captureCount),
    formatSightingTime(signal.lastSeen, 'short'),
  ]),
})

/** The findings page keeps its activity chart only while the table leaves room for it. */
const MAX_SIGNALS_WITH_CHART = 16

function buildFindings(data: ReportData, present: Signal[], activity: ActivityFigure): Section {
  const annotated = data.signals.filter(({ notes }) => notes)
  const notes = [data.survey.notes, ...annotated.map(({ name, notes }) => `${name}: ${notes}`)].filter(
    Boolean,
  )
  const hasChart = activity.signals.length > 0 && data.signals.length <= MAX_SIGNALS_WITH_CHART
  const figures: Figure[] = [
    { title: 'Diamonds are new signals', chart: 'activity', data: { ...activity, hasLegend: true } },
  ]
  const blocks: (Block | false)[] = [
    { type: 'text', title: 'Summary', paragraphs: summariseFindings(data, present) },
    data.signals.length > 0 && buildSignalTable(data.signals),
    notes.length > 0 && { type: 'text', title: "Analyst's notes", paragraphs: notes },
    hasChart && { type: 'figures', title: 'Activity', size: 'medium', figures },
  ]
  return { title: 'Findings', layout: 'page', blocks: blocks.filter((block) => block !== false) }
}

async function buildSignalSection(
  context: Context,
  signal: Signal,
  activity: ActivityFigure,
): Promise<Section> {
  const spectrogram = await renderBurstSpectrogram(context, signal.medoidId, SPECTROGRAM_SIZE)
  const ownActivity = {
    ...activity,
    signals: activity.signals.filter(({ number }) => number === signal.number),
  }
  const figures: Figure[] = []
  if (spectrogram) figures.push({ title: 'A typical burst', chart: 'spectrogram', data: spectrogram })
  if (ownActivity.signals.length > 0)
    figures.push({ title: 'Sightings', chart: 'activity', data: ownActivity })
  const facts: [string, Cell][] = [
    ['Status', describeStatus(signal)],
    ['Frequency', formatSignalFrequency(signal) + (signal.isRadioFrequency ? '' : ' from the centre')],
    ...text.listParameterTexts(signal),
    ['Burst duration', formatMeasurement(signal.durationSeconds, 's')],
    ['Median SNR', signal.snrDb === null ? MISSING : `${signal.snrDb.toFixed(0)} dB`],
    ['Bursts', `${formatCount(signal.burstCount)} in ${formatCountedNoun(signal.captureCount, 'capture')}`],
    ['Doubtful bursts', formatCount(signal.doubtfulCount)],
    ['First seen', formatSightingTime(signal.firstSeen)],
    ['Last seen', formatSightingTime(signal.lastSeen)],
  ]
  const paragraphs = [...signal.differences, signal.notes].filter(Boolean)
  return {
    title: signal.name,
    layout: 'halfPage',
    blocks: [
      { type: 'facts', title: '', facts },
      { type: 'figures', title: '', size: 'medium', figures },
      { type: 'text', title: '', paragraphs },
    ],
  }
}

async function buildDocument(context: Context, data: ReportData): Promise<Document> {
  const present = data.signals.filter(({ change }) => change !== 'gone')
  const pointsByNumber = new Map(
    listActivity(context.workspace, data.survey.id).map(({ number, points }) => [number, points]),
  )
  const activity = {
    timeSpan: getTimeSpan(present),
    signals: present
      .map(({ number, name, status }) => ({ number, name, status, points: pointsByNumber.get(number) ?? [] }))
      .filter(({ points }) => points.length > 0),
  }
  const signalSections: Section[] = []
  for (const signal of present) signalSections.push(await buildSignalSection(context, signal, activity))
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions()
  return {
    title: `Survey: ${data.survey.name}`,
    subtitle: `${data.analyst} · ${formatSightingTime(Date.parse(data.createdAt), 'short')} · Times are in ${timeZone}`,
    sections: [buildFindings(data, present, activity), ...signalSections, buildAppendix(data)],
  }
}

/** The extension of `path` picks the format. The survey's signals must be up to date. */
export async function writeSurveyReport(
  context: Context,
  surveyId: number,
  path: string,
  printPdf: PrintPdf,
) {
  const { workspace } = context
  const data = readReportData(workspace, surveyId)
  const format = resolveDocumentFormat(path)
  if (format === 'csv') return writeExport(path, formatSignalsCsv(data.signals))
  if (format === 'json') return writeExport(path, `${JSON.stringify(serializeReport(data), null, 2)}\n`)
  return writeDocument({ workspace, printPdf }, path, {
    document: await buildDocument(context, data),
    data: null,
  })
}
