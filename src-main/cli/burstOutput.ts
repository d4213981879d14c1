// What `classify` on a recording and `scan` share: their options for exports, and their result.
import { Option, type Command } from 'commander'
import { SENSITIVITIES, type Sensitivity } from '../../src-preload/contract/types/bursts.ts'
import { formatCount, MISSING } from '../../src-preload/shared/format.ts'
import { formatLabel } from '../../src-preload/shared/labelText.ts'
import {
  formatBurstFrequency,
  formatNormalizedRate,
  formatSampleTime,
} from '../../src-preload/shared/tuning.ts'
import type { RecordingAnalysis } from '../queries/bursts/analysis.ts'
import type { Context } from '../queries/context.ts'
import type { CommandOutput } from './commandRunner.ts'
import { formatWarningLines } from './contentOutput.ts'
import { formatTable } from './table.ts'

export interface BurstOptions {
  sensitivity?: Sensitivity
  out?: string
  withSamples?: boolean
  snippets?: string
}

export const createSensitivityOption = () =>
  new Option('--sensitivity <level>', 'how weak a burst of a recording may be (default: normal)').choices(
    SENSITIVITIES,
  )

export const addBurstOptions = (command: Command) =>
  command
    .addOption(createSensitivityOption())
    .option('--out <file>', 'also write the bursts as annotations (.sigmf-meta) or as a table (.csv)')
    .option('--with-samples', 'write a copy of the samples beside the annotations')
    .option('--snippets <directory>', 'also write each burst as a SigMF recording of its own')

function formatBurstTable({ facts, bursts }: RecordingAnalysis): string {
  const rows = bursts.map(({ number, box: { sampleStart, sampleCount }, decision, signalType, labelled }) => {
    const { centre, bandwidth, symbolRate, snrDb } = decision.measurements
    return [
      ...[
        number,
        formatSampleTime(facts, sampleStart, sampleCount / 100),
        formatSampleTime(facts, sampleCount),
      ],
      ...[
        formatBurstFrequency(facts, sampleStart, centre, bandwidth / 100),
        formatNormalizedRate(facts, bandwidth),
      ],
      symbolRate === null ? MISSING : formatNormalizedRate(facts, symbolRate, 'Bd'),
      ...[snrDb?.toFixed(1) ?? MISSING, decision.verdict, decision.label, decision.score.toFixed(3)],
      ...(signalType ? [signalType.verdict === 'known' ? `${signalType.label}` : signalType.verdict] : []),
      labelled ? formatLabel(labelled.label) : '',
    ]
  })
  const header = [
    'Burst',
    'Start',
    'Duration',
    'Centre',
    'Bandwidth',
    'Symbol rate',
    'SNR (dB)',
    'Verdict',
    'Nearest',
    'Score',
    ...(bursts[0]?.signalType ? ['Signal type'] : []),
  ]
  const isLabelled = bursts.some(({ labelled }) => labelled)
  return rows.length > 0
    ? formatTable([[...header, isLabelled ? 'Label' : ''], ...rows])
    : 'No burst was found.'
}

/** Analyzes the recording at `path` and writes the requested exports. */
export async function buildBurstOutput(
  context: Context,
  path: string,
  { out, withSamples, snippets }: BurstOptions,
  runAnalysis: () => Promise<RecordingAnalysis>,
): Promise<CommandOutput> {
  const { checkBurstsPath, exportBursts, exportSnippets } = await import('../services/bursts/export.ts')
  const { serializeAnalysis } = await import('../queries/bursts/serialize.ts')
  if (out !== undefined) checkBurstsPath(out, path)
  const analysis = await runAnalysis()
  const exports = [
    ...(out === undefined ? [] : [await exportBursts(context, analysis, out, withSamples)]),
    ...(snippets === undefined ? [] : [await exportSnippets(context, analysis, snippets)]),
  ]
  const written = exports.flatMap(({ paths }) => paths)
  const warnings = [...analysis.facts.warnings, ...exports.flatMap((result) => result.warnings)]
  const burstWarnings = analysis.bursts.flatMap(({ number, decision }) =>
    decision.warnings.map((text) => `burst ${number}: ${text}`),
  )
  return {
    json: { ...serializeAnalysis(analysis), warnings, written },
    text: [
      formatBurstTable(analysis),
      ...formatWarningLines([...warnings, ...burstWarnings]),
      ...(exports.length > 0 ? [`Wrote ${formatCount(written.length)} file(s).`] : []),
    ].join('\n'),
  }
}
