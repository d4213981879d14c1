import type { BurstShape, StoredVerdict } from '../../../src-preload/contract/types/bursts.ts'
import type {
  Demodulation,
  DemodulationOverrides,
  WidthCluster,
} from '../../../src-preload/contract/types/demodulation.ts'
import type { DemodulationRequest } from '../../jobs/handlers/demodulation.ts'
import type { Context } from '../context.ts'
import type { RecordingAnalysis } from './analysis.ts'

/** A symbol rate that overrides the burst's measurement also holds for the demodulator, unless it has its own. */
export function createDemodulationRequest(
  { box, overrides, decision }: Pick<BurstShape, 'box' | 'overrides'> & { decision: StoredVerdict | null },
  demodulationOverrides: DemodulationOverrides = {},
): DemodulationRequest {
  return {
    box,
    measurements: decision?.measurements,
    overrides: {
      ...demodulationOverrides,
      symbolRate: demodulationOverrides.symbolRate ?? overrides.symbolRate,
    },
  }
}

/** An export or a report holds only the first bits of a long burst, so it need not wait for the rest. */
const MAX_EXPORTED_SAMPLES = 2 ** 22

/** Adds `demodulation` to each burst that lacks it, from its first `maxSamples`. */
export async function demodulateAnalysis<Analysis extends RecordingAnalysis>(
  { jobs }: Pick<Context, 'jobs'>,
  analysis: Analysis,
  maxSamples = MAX_EXPORTED_SAMPLES,
): Promise<Analysis> {
  const { file, name, bursts } = analysis
  if (bursts.every(({ demodulation }) => demodulation)) return analysis
  const requests = bursts.map((burst) => ({
    ...createDemodulationRequest(burst, burst.demodulationOverrides),
    box: { ...burst.box, sampleCount: Math.min(maxSamples, burst.box.sampleCount) },
  }))
  const results = await jobs.run(
    'demodulateBursts',
    { file, bursts: requests },
    { title: `Demodulating ${name}` },
  )
  return { ...analysis, bursts: bursts.map((burst, index) => ({ ...burst, demodulation: results[index] })) }
}

/** The JSON fields of a demodulated burst. Without a sample rate, rates are per sample and times in µs are null. */
export function serializeDemodulation(sampleRate: number | null, demodulation: Demodulation) {
  const { modulation, statement, lineCode, symbolRate, deviation, pulseAnalysis, repeats, ambiguities } =
    demodulation
  const toHertz = (value: number | null) => value && value * (sampleRate ?? 1)
  const toMicroseconds = (samples: number | null) =>
    samples === null ? null : sampleRate && (1e6 * samples) / sampleRate
  const serializeClusters = (clusters: WidthCluster[] = []) =>
    clusters.map(({ width, count }) => ({ widthUs: toMicroseconds(width), widthSamples: width, count }))
  return {
    demodulation: {
      modulation,
      statement,
      lineCode,
      symbolRateHz: toHertz(symbolRate),
      deviationHz: toHertz(deviation),
      pulses: serializeClusters(pulseAnalysis?.pulses),
      gaps: serializeClusters(pulseAnalysis?.gaps),
      periods: serializeClusters(pulseAnalysis?.periods),
      pulseBiasUs: toMicroseconds(pulseAnalysis?.bias ?? null),
      repeatCount: repeats.count,
      repeatPeriodUs: toMicroseconds(repeats.period),
      ambiguities,
    },
    packets: demodulation.packets.map(
      ({ sampleStart, sampleCount, lineCode, channelBits, bits, quality, alternatives }) => ({
        sampleStart,
        sampleCount,
        lineCode,
        channelBits,
        bits,
        quality,
        alternatives,
      }),
    ),
  }
}

/** A spreadsheet cell holds 32,767 characters. */
const MAX_EXPORTED_CHARACTERS = 32_000

/** CSV columns, which are also the keys of SigMF annotations. */
export const SUMMARY_FIELDS = [
  'demodulated_as',
  'line_code',
  'channel_symbol_rate',
  'deviation',
  'pulse_widths_us',
  'gap_widths_us',
  'packet_count',
  'repeat_count',
  'repeat_period_us',
  'bit_quality',
  'channel_bits',
  'bits',
  'demodulation_note',
] as const

export function summariseDemodulation(
  sampleRate: number | null,
  source: Demodulation,
): Record<(typeof SUMMARY_FIELDS)[number], string | number | null> {
  const { demodulation, packets } = serializeDemodulation(sampleRate, source)
  const formatWidths = (clusters: typeof demodulation.pulses) =>
    (sampleRate &&
      clusters.map(({ widthUs, count }) => `${Number(widthUs?.toPrecision(4))}x${count}`).join(' ')) ||
    null
  // The prefix keeps a spreadsheet from reading the bits as a number.
  const formatBits = (rows: (string | null)[]) => {
    const text = rows.flatMap((bits) => (bits ? `0b${bits}` : [])).join(' ')
    return text.length > MAX_EXPORTED_CHARACTERS ? `${text.slice(0, MAX_EXPORTED_CHARACTERS)}…` : text || null
  }
  return {
    demodulated_as: packets.length > 0 ? demodulation.modulation : null,
    line_code: demodulation.lineCode,
    channel_symbol_rate: demodulation.symbolRateHz,
    deviation: demodulation.deviationHz,
    pulse_widths_us: formatWidths(demodulation.pulses),
    gap_widths_us: formatWidths(demodulation.gaps),
    packet_count: packets.length,
    repeat_count: demodulation.repeatCount || null,
    repeat_period_us: demodulation.repeatPeriodUs,
    bit_quality:
      packets.length > 0 ? packets.reduce((least, { quality }) => Math.min(least, quality), 1) : null,
    channel_bits: formatBits(packets.map(({ channelBits }) => channelBits)),
    bits: formatBits(packets.map(({ bits }) => bits)),
    demodulation_note: demodulation.statement,
  }
}
