import { Option, type Command } from 'commander'
import {
  LINE_CODES,
  MODULATIONS,
  type DemodulationOverrides,
} from '../../../src-preload/contract/types/demodulation.ts'
import { formatHex } from '../../../src-preload/shared/bitPatterns.ts'
import { listDemodulationFacts } from '../../../src-preload/shared/demodulationText.ts'
import { formatPercent } from '../../../src-preload/shared/format.ts'
import { formatSampleTime } from '../../../src-preload/shared/tuning.ts'
import { InputError } from '../../common/errors.ts'
import type { RecordingAnalysis } from '../../queries/bursts/analysis.ts'
import type { Context } from '../../queries/context.ts'
import { addBurstOptions, buildBurstOutput, type BurstOptions } from '../burstOutput.ts'
import type { CommandOutput, CommandRunner } from '../commandRunner.ts'
import { createAcceptanceOption, createModelOption } from '../experimentOptions.ts'
import { createNumberParser } from '../optionParsers.ts'
import { addReadOptions, pickReadOptions } from '../readOptions.ts'

interface DemodulateOptions extends BurstOptions, Pick<DemodulationOverrides, 'modulation' | 'lineCode'> {
  run?: string
  acceptance?: number
  symbolRate?: number
}

function formatPackets({ facts, bursts }: RecordingAnalysis): string[] {
  return bursts.flatMap(({ number, demodulation }) => {
    if (!demodulation) return []
    const { statement, packets, ambiguities } = demodulation
    return [
      `\nBurst ${number}${statement ? `: ${statement}` : ''}`,
      ...listDemodulationFacts(facts, demodulation).map(([name, value]) => `  ${name}: ${value}`),
      ...packets.map(({ sampleStart, sampleCount, channelBits, bits, quality }) => {
        const shown = bits ?? channelBits
        const start = formatSampleTime(facts, sampleStart, sampleCount / 100)
        return `  ${start}  quality ${formatPercent(quality, 0)}%  {${shown.length}} ${formatHex(shown)}`
      }),
      ...ambiguities.map((text) => `  ${text}`),
    ]
  })
}

async function runDemodulateCommand(
  context: Context,
  path: string,
  options: DemodulateOptions,
): Promise<CommandOutput> {
  const { analyzeFile } = await import('../../services/bursts/analysis.ts')
  const { demodulateAnalysis } = await import('../../queries/bursts/demodulation.ts')
  const { resolveModelReference } = await import('../../queries/runs/starter.ts')
  const { dispatchByFileKind } = await import('../../queries/library/files.ts')
  const model = resolveModelReference(context, options)
  return dispatchByFileKind(
    context,
    { paths: [path], options: pickReadOptions(options) },
    {
      async recording(file) {
        let packetLines: string[] = []
        const output = await buildBurstOutput(context, path, options, async () => {
          const analysis = await analyzeFile(context, file, model, options.sensitivity)
          const { modulation, lineCode } = options
          const sampleRate = analysis.facts.sampleRate ?? 1
          const symbolRate = options.symbolRate && options.symbolRate / sampleRate
          if (symbolRate && symbolRate > 1)
            throw new InputError(
              `--symbol-rate must be at most the sample rate, ${sampleRate}; got ${options.symbolRate}.`,
            )
          const bursts = analysis.bursts.map((burst) => ({
            ...burst,
            demodulationOverrides: { modulation, lineCode, symbolRate },
          }))
          const demodulated = await demodulateAnalysis(context, { ...analysis, bursts }, Infinity)
          packetLines = formatPackets(demodulated)
          return demodulated
        })
        return { ...output, text: [output.text, ...packetLines].join('\n') }
      },
      dataset() {
        throw new InputError(`demodulate needs a recording, and ${path} is read as a dataset of frames.`)
      },
    },
  )
}

export function addDemodulateCommand(program: Command, runCommand: CommandRunner): void {
  addBurstOptions(addReadOptions(program.command('demodulate')))
    .description('give the pulses, packets and bits of each burst of a recording')
    .argument('<file>')
    .addOption(createModelOption())
    .addOption(createAcceptanceOption())
    .addOption(new Option('--modulation <name>', 'demodulate every burst as this').choices(MODULATIONS))
    .addOption(new Option('--line-code <name>', 'remove this line code').choices(LINE_CODES))
    .option(
      '--symbol-rate <baud>',
      'the rate of channel symbols, such as 4800 or 19.2k',
      createNumberParser({ unit: 'Bd', exclusiveMin: 0 }),
    )
    .action((file: string, options: DemodulateOptions) =>
      runCommand((context) => runDemodulateCommand(context, file, options)),
    )
}
