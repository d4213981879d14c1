import { hash } from 'node:crypto'
import { statSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { formatLabel } from '../../../src-preload/shared/labelText.ts'
import { getBaseFrequencyUnit } from '../../../src-preload/shared/tuning.ts'
import { InputError } from '../../common/errors.ts'
import { BYTE_ORDER_MARK, formatCsv } from '../../formats/documents/csv.ts'
import type { BurstAnnotation, ExportResult } from '../../formats/export/types.ts'
import type { ClassifiedBurst, RecordingAnalysis } from '../../queries/bursts/analysis.ts'
import {
  demodulateAnalysis,
  summariseDemodulation,
  SUMMARY_FIELDS,
} from '../../queries/bursts/demodulation.ts'
import { serializeBurst } from '../../queries/bursts/serialize.ts'
import type { Context } from '../../queries/context.ts'
import { writeExport } from '../../queries/documents/write.ts'

export const ANNOTATIONS_EXTENSION = 'sigmf-meta'

/** The analyst's label takes precedence over the model's, whose class is used only if it was accepted. */
function getAnnotationLabel({ decision, labelled }: ClassifiedBurst): string {
  if (labelled) return labelled.label.kind === 'class' ? labelled.label.name : labelled.label.kind
  return decision.verdict === 'known' ? decision.label : decision.verdict
}

/**
 * A name-based UUID (version 8), so that exporting an export again replaces its annotations. The hash includes the
 * label's author, so a model's verdict never replaces an analyst's label.
 */
function computeAnnotationUuid({
  box: { sampleStart, sampleCount, lower, upper },
  labelled,
}: ClassifiedBurst): string {
  const digits = hash('sha256', JSON.stringify([sampleStart, sampleCount, lower, upper, labelled?.author]))
  return digits.replace(/^(.{8})(.{4})(.{3})(.{3})(.{12}).*/, '$1-$2-8$3-8$4-$5')
}

const buildAnnotations = ({ facts, model, bursts }: RecordingAnalysis) =>
  bursts.map((burst): BurstAnnotation => {
    const { box, decision, labelled } = burst
    const { centerHz, bandwidthHz, symbolRateHz, snrDb } = serializeBurst(facts, burst).measurements
    const inHertz = { center_hz: centerHz, bandwidth_hz: bandwidthHz, symbol_rate_hz: symbolRateHz }
    return {
      box,
      label: getAnnotationLabel(burst),
      uuid: computeAnnotationUuid(burst),
      comment: labelled?.note || undefined,
      details: {
        burst: burst.number,
        // `verdict` qualifies the label, so with an analyst's label the model's verdict uses another key.
        ...(labelled
          ? {
              labelled_by: labelled.author,
              label_stale: labelled.isStale || null,
              model_verdict: decision.verdict,
            }
          : { verdict: decision.verdict }),
        nearest_class: decision.label,
        score: decision.score,
        acceptance: model.acceptance,
        model_sha256: model.modelHash,
        snr_db: snrDb,
        ...(facts.sampleRate === null ? {} : inHertz),
        ...(burst.demodulation && summariseDemodulation(facts.sampleRate, burst.demodulation)),
      },
    }
  })

function formatBurstCsv({ facts, model, bursts }: RecordingAnalysis): string {
  const { sampleRate } = facts
  const header = `burst sample_start sample_count start_s duration_s lower upper center bandwidth symbol_rate
    frequency_unit snr_db overridden verdict nearest_class score label labelled_by note reason warnings acceptance`
  const rows = bursts.map((burst) => {
    const { number, sampleStart, sampleCount, lowerHz, upperHz, measurements, ...fields } = serializeBurst(
      facts,
      burst,
    )
    const summary = burst.demodulation && summariseDemodulation(sampleRate, burst.demodulation)
    const { label, author = null, note = null } = burst.labelled ?? {}
    return [
      ...[number, sampleStart, sampleCount],
      ...[sampleStart, sampleCount].map((samples) => sampleRate && samples / sampleRate),
      ...[lowerHz, upperHz, measurements.centerHz, measurements.bandwidthHz, measurements.symbolRateHz],
      ...[
        getBaseFrequencyUnit(facts),
        measurements.snrDb,
        fields.overridden.join(' '),
        fields.verdict,
        fields.label,
        fields.score,
      ],
      ...[label ? formatLabel(label) : null, author, note, fields.reason, fields.warnings.join(' ')],
      model.acceptance,
      ...SUMMARY_FIELDS.map((field) => summary?.[field] ?? null),
    ]
  })
  return BYTE_ORDER_MARK + formatCsv([[...header.split(/\s+/), ...SUMMARY_FIELDS], ...rows])
}

/** Validates the output `path` before any long job. The recording at `sourcePath` can itself be a CSV file. */
export function checkBurstsPath(path: string, sourcePath: string): void {
  if (!/\.(csv|sigmf-meta)$/i.test(path)) {
    throw new InputError(`The name "${path}" must end in .${ANNOTATIONS_EXTENSION} or .csv.`)
  }
  const [target, source] = [path, sourcePath].map((filePath) =>
    statSync(filePath, { throwIfNoEntry: false, bigint: true }),
  )
  if (target && target.ino === source?.ino && target.dev === source.dev) {
    throw new InputError(`${path} is the recording itself, which is never overwritten. Choose another name.`)
  }
}

/** The extension picks SigMF annotations or the table. */
export async function exportBursts(
  { jobs }: Context,
  analysis: RecordingAnalysis,
  outputPath: string,
  withSamples = false,
): Promise<ExportResult> {
  const { file } = analysis
  const path = resolve(outputPath)
  checkBurstsPath(path, file.paths[0])
  const demodulated = await demodulateAnalysis({ jobs }, analysis)
  if (!/\.csv$/i.test(path)) {
    const input = { file, notes: buildAnnotations(demodulated), path, withSamples }
    return jobs.run('writeAnnotations', input, { title: `Writing ${basename(path)}` })
  }
  await writeExport(path, formatBurstCsv(demodulated))
  return { paths: [path], warnings: [] }
}

/** One small recording for each burst, mixed to its centre and filtered. */
export async function exportSnippets(
  { jobs }: Context,
  analysis: RecordingAnalysis,
  directory: string,
): Promise<ExportResult> {
  const stem = analysis.name.replace(/\.[a-z][\w-]*$/i, '').replace(/[^\p{L}\p{N}._-]+/gu, '-')
  const input = {
    file: analysis.file,
    notes: buildAnnotations(await demodulateAnalysis({ jobs }, analysis)),
    directory: resolve(directory),
    stem,
    channelised: true,
  }
  return jobs.run('writeSnippets', input, { title: `Writing the bursts of ${analysis.name}` })
}
