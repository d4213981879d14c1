import type { DatasetContent, Finding, RecordingPreview } from '../../src-preload/contract/types/formats.ts'
import type { CommandOutput } from './commandRunner.ts'
import { sanitizeTerminalText } from './sanitize.ts'
import { formatTable } from './table.ts'

const MAX_LISTED_SNRS = 32

export const formatWarningLines = (warnings: string[]) => warnings.map((warning) => `warning: ${warning}`)

/** On standard error, ahead of a long job. */
export function printWarnings(warnings: string[]): void {
  for (const line of formatWarningLines(warnings)) console.error(sanitizeTerminalText(line))
}

export function buildDatasetOutput(
  content: DatasetContent,
  findings: Finding[],
  extraFields: object,
): CommandOutput {
  const { frames, frameLength, snrs, head } = content
  const counts = content.classes.map((name, index): [string, number] => [name, content.classCounts[index]])
  const unlabelled = content.classCounts.reduce((remaining, count) => remaining - count, frames)
  const warnings = findings.map(({ message }) => message)
  const snrText = snrs.length > MAX_LISTED_SNRS ? `${snrs[0]} to ${snrs.at(-1)}` : snrs.join(', ')
  return {
    json: {
      kind: 'dataset',
      ...extraFields,
      frames,
      frameLength,
      classes: Object.fromEntries(counts),
      unlabelled,
      snrs,
      head,
      warnings,
      findings,
    },
    text: [
      `Dataset of ${frames} frames, each of ${frameLength} samples`,
      `SNR (dB): ${snrText || 'not stated'}`,
      formatTable([['Class', 'Frames'], ...counts, ...(unlabelled ? [['(no label)', unlabelled]] : [])]),
      ...formatWarningLines(warnings),
    ].join('\n'),
  }
}

export function buildRecordingOutput(content: RecordingPreview): CommandOutput {
  const { format, datatype, complex, samples, channels, sampleRate, captures, head, warnings, startTime } =
    content
  const [{ centerFrequency }] = captures
  const annotations = content.annotations.map(({ sampleStart, sampleCount, label, edgesHz }) => ({
    sampleStart,
    sampleCount,
    label,
    lowerHz: edgesHz?.[0] ?? null,
    upperHz: edgesHz?.[1] ?? null,
  }))
  const facts = { format, datatype, complex, samples, channels, sampleRate, centerFrequency }
  return {
    json: {
      kind: 'recording',
      ...facts,
      startTime: startTime ?? null,
      captures,
      head,
      annotations,
      warnings,
    },
    text: [
      formatTable([
        ['Recording', `${format}, ${datatype}`],
        ['Samples', samples],
        ['Channels', channels],
        ['Sample rate (Hz)', sampleRate ?? 'not known'],
        ['Centre frequency (Hz)', centerFrequency ?? 'not known'],
        ['Start time', startTime ? `${startTime.time} (from the ${startTime.source})` : 'not known'],
        ['Captures', captures.length],
        ['Annotations', annotations.length],
      ]),
      ...formatWarningLines(warnings),
    ].join('\n'),
  }
}
