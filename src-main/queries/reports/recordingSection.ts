import { basename } from 'node:path'
import type { Block, Section } from '../../../src-preload/contract/documents.ts'
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { SpectrogramFigure } from '../../../src-preload/contract/types/charts.ts'
import type { LogLine } from '../../../src-preload/contract/types/labels.ts'
import type { Tile } from '../../../src-preload/contract/types/spectrogram.ts'
import {
  formatBurstCaption,
  LEVEL_COLOURS,
  quantizeTileLevels,
} from '../../../src-preload/shared/charts/waterfall.ts'
import { formatCount, formatPercent, formatWithSiPrefix } from '../../../src-preload/shared/format.ts'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'
import {
  getBoxEnd,
  getRecordingExtent,
  createFrequencyAxis,
  formatSampleTime,
  selectTimeUnit,
} from '../../../src-preload/shared/tuning.ts'
import { formatNameList, createQuantity } from '../../formats/documents/cells.ts'
import { encodePngDataUrl } from '../../formats/documents/png.ts'
import { findSampleChecksums } from '../../store/library/sampleChecksums.ts'
import { readRecordingAnalysis, type RecordingAnalysis } from '../bursts/analysis.ts'
import { demodulateAnalysis } from '../bursts/demodulation.ts'
import { serializeBurst } from '../bursts/serialize.ts'
import type { Context } from '../context.ts'
import { getBurstLabelState } from '../labels/labelState.ts'
import { buildLogLines } from '../labels/log.ts'
import { memoizeById } from '../memoize.ts'
import { buildLabelLogTable } from './labelSection.ts'
import { buildPacketTables } from './packetTables.ts'

const SPECTROGRAM_SIZE = { columns: 1200, rows: 400 }
/** Some seconds of work. A larger file is drawn from a part of its samples, and the report says so. */
const MAX_PASSES = 20

/** More boxes than this have room only for their numbers. */
const MAX_CAPTIONED_BOXES = 20

export interface RecordingReportData extends RecordingAnalysis {
  tile: Tile
  log: LogLine[]
}

/** Cached, because the report preview is rebuilt at every pause in typing. */
const getTileCache = memoizeById(8, (): { version?: string; tile?: Tile } => ({}))
const getDemodulationCache = memoizeById(
  8,
  (): { key?: string; bursts?: RecordingAnalysis['bursts'] } => ({}),
)

export async function loadRecordingReportData(
  context: Context,
  recordingId: number,
): Promise<RecordingReportData> {
  const { workspace, jobs } = context
  const analysis = await readRecordingAnalysis(context, recordingId)
  const { file, facts, name } = analysis
  const version = `${file.fingerprint} ${findSampleChecksums(workspace, recordingId)?.fileVersion}`
  const cacheEntry = getTileCache(workspace, recordingId)
  if (!cacheEntry.tile || cacheEntry.version !== version) {
    const input = { file, view: { ...getRecordingExtent(facts), ...SPECTROGRAM_SIZE }, passes: MAX_PASSES }
    cacheEntry.tile = await jobs.run('refinedTile', input, { title: `Drawing ${name}` })
    cacheEntry.version = version
  }
  const demodulated = getDemodulationCache(workspace, recordingId)
  const key = JSON.stringify([version, analysis.bursts])
  if (!demodulated.bursts || demodulated.key !== key) {
    demodulated.bursts = (await demodulateAnalysis(context, analysis)).bursts
    demodulated.key = key
  }
  const log = getBurstLabelState(workspace, recordingId).entries.flatMap((entry) => buildLogLines(entry))
  return { ...analysis, bursts: demodulated.bursts, tile: cacheEntry.tile, log }
}

export function summarizeRecording({ name, model, bursts }: RecordingAnalysis): string {
  const byName = Map.groupBy(bursts, ({ decision }) =>
    decision.verdict === 'known' ? decision.label : decision.verdict,
  )
  const counts = [...byName]
    .sort(([, a], [, b]) => b.length - a.length)
    .map(([category, { length }]) => `${category} (${formatCount(length)})`)
  return bursts.length === 0
    ? `No burst was found in ${name}.`
    : `${name} holds ${formatCount(bursts.length)} burst(s). By ${model.name}: ${formatNameList(counts)}.`
}

function buildSpectrogramBlock({ facts, bursts, tile }: RecordingReportData): Block {
  const { name, size } = selectTimeUnit(facts, facts.samples)
  const samplesInUnit = size * (facts.sampleRate ?? 1)
  const axis = createFrequencyAxis(facts, tile)
  const getBoxSpans = (box: Box): Pick<SpectrogramFigure['boxes'][number], 'time' | 'frequency'> => ({
    time: [box.sampleStart / samplesInUnit, getBoxEnd(box) / samplesInUnit],
    frequency: [axis.valueAt(box.lower), axis.valueAt(box.upper)],
  })
  const fullExtent = getBoxSpans(tile)
  const data: SpectrogramFigure = {
    image: encodePngDataUrl(
      quantizeTileLevels(tile, [tile.floorDb, tile.peakDb]),
      tile.columns,
      LEVEL_COLOURS,
    ),
    time: { name: `Time (${name})`, span: fullExtent.time },
    frequency: { name: axis.name, span: fullExtent.frequency },
    boxes: bursts.map(({ number, box, decision, labelled }) => ({
      ...getBoxSpans(box),
      state: decision.verdict,
      caption:
        bursts.length > MAX_CAPTIONED_BOXES
          ? String(number)
          : formatBurstCaption({ number, prediction: decision, label: labelled?.label ?? null }),
    })),
  }
  const partial =
    tile.coverage < 1
      ? ` Drawn from ${formatPercent(tile.coverage, 0)}% of the samples; the scan read all.`
      : ''
  return {
    type: 'figures',
    title: 'Spectrogram',
    note: `Solid boxes are known, dashed ones rejected, and dotted ones noise or undecidable.${partial}`,
    size: 'wide',
    figures: [
      {
        title: `Max-hold, ${tile.fftSize}-point FFT, ${tile.floorDb.toFixed(0)} to ${tile.peakDb.toFixed(0)} dBFS`,
        chart: 'spectrogram',
        data,
      },
    ],
  }
}

function buildBurstTable({ facts, bursts }: RecordingAnalysis): Block {
  const rate = facts.sampleRate ?? 1
  const [time, hertz, baud] = facts.sampleRate
    ? ['s', 'Hz', 'Bd']
    : ['samples', 'cycles/sample', 'symbols/sample']
  // A position needs all its digits, where a plain number would keep five.
  const createPositionCell = (value: number) => createQuantity('position', value)
  return {
    type: 'table',
    title: 'Bursts',
    note: "Bandwidth is measured, and rate is the symbol rate. Nearest is the model's nearest known class, and label the analyst's.",
    columns: [
      ...['Burst', `Start (${time})`, `Duration (${time})`, `Centre (${hertz})`, `Bandwidth (${hertz})`],
      ...[`Rate (${baud})`, 'SNR (dB)', 'Score', 'Verdict', 'Nearest', 'Label'],
    ],
    rows: bursts.map((burst) => {
      const { number, sampleStart, sampleCount, measurements, score, verdict, label } = serializeBurst(
        facts,
        burst,
      )
      const { centerHz, bandwidthHz, symbolRateHz, snrDb } = measurements
      return [
        ...[
          String(number),
          createPositionCell(sampleStart / rate),
          createQuantity('number', sampleCount / rate),
          createPositionCell(centerHz),
        ],
        ...[bandwidthHz, symbolRateHz, snrDb && Number(snrDb.toFixed(1)), Number(score.toFixed(3))].map(
          (value) => createQuantity('number', value),
        ),
        ...[verdict, label, burst.labelled ? formatLabel(burst.labelled.label) : ''],
      ]
    }),
  }
}

function buildWarningTable({ bursts }: RecordingAnalysis): Block[] {
  const all = bursts.flatMap(({ number, decision }) =>
    decision.warnings.map((warning) => ({ number, warning })),
  )
  const rows = [...Map.groupBy(all, ({ warning }) => warning)].map(([warning, members]) => [
    warning,
    members.map(({ number }) => number).join(', '),
  ])
  return rows.length > 0 ? [{ type: 'table', title: 'Warnings', columns: ['Warning', 'Bursts'], rows }] : []
}

function buildFactsBlock({ file, facts, model }: RecordingAnalysis): Block {
  const centres = new Set(
    facts.captures.map(({ centerFrequency }) => formatWithSiPrefix(centerFrequency, 'Hz')),
  )
  return {
    type: 'facts',
    title: 'Recording and model',
    facts: [
      ['File', `${basename(file.paths[0])} (${facts.format}, ${facts.datatype})`],
      [
        'Duration',
        `${formatCount(facts.samples)} samples${facts.sampleRate ? `, ${formatSampleTime(facts, facts.samples)}` : ''}`,
      ],
      ['Sample rate', formatWithSiPrefix(facts.sampleRate, 'S/s')],
      ['Centre frequency', formatNameList([...centres])],
      ...facts.warnings.map((warning): [string, string] => ['Caveat', warning]),
      ['Model', `${model.name} (run ${model.run}) at δ = ${formatPercent(model.acceptance)}%`],
      ['Known classes', formatNameList(model.classes)],
      ['Model SHA-256', model.modelHash],
    ],
  }
}

export const buildRecordingSection = (reportData: RecordingReportData): Section => ({
  title: `Recording ${reportData.name}`,
  blocks: [
    buildSpectrogramBlock(reportData),
    buildBurstTable(reportData),
    ...buildPacketTables(reportData),
    ...buildWarningTable(reportData),
    ...(reportData.log.length > 0 ? [buildLabelLogTable(reportData.log, 'Bursts')] : []),
    buildFactsBlock(reportData),
  ],
})
