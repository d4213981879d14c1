// What the demodulator and the classifier say about one box.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import type { Demodulation, Packet } from '../../../src-preload/contract/types/demodulation.ts'
import { quantile } from '../../common/statistics.ts'
import { extractBaseband, getBasebandStep } from '../../dsp/demodulation/baseband.ts'
import { demodulateSegment, planDemodulationSegments } from '../../dsp/demodulation/demodulate.ts'
import { createEmptyDemodulation } from '../../dsp/demodulation/results.ts'
import { computeEnvelope } from '../../dsp/signal.ts'
import type { SampleSource } from '../../dsp/types.ts'
import type { ClassifiedBurst, Keying } from './signature.ts'

export interface Observation extends ClassifiedBurst {
  demodulation: Demodulation
  keying: Keying
  /** The logarithm of the power while the carrier is on. */
  power: number
  /** Whether the demodulator found a packet that noise would not give. */
  hasPackets: boolean
  /** Whether it has such packets, or a clock and a known modulation. */
  isDigital: boolean
  /** False if the box may hold no transmitter. */
  isSignal: boolean
}

const POWER_SAMPLES = 256
/** Of all pulses: the two commonest widths of a pulse train that fits no line code. Noise spreads over many more. */
const MIN_REGULAR_FRACTION = 0.9
/** In dB: for a box with symbols or regular pulses, and for one with neither. */
const MIN_SNR_DB = { digital: 3, other: 12 }
/** The sliced noise of a few runs can fit a symbol grid by chance. */
const CONVINCING_PACKET = { minRunCount: 24, minQuality: 0.85 }

export const listRunLengths = (channelBits: string) =>
  channelBits.match(/0+|1+/g)?.map(({ length }) => length) ?? []

function measurePower(source: SampleSource, box: Box, { packets }: Demodulation): number {
  const range = packets[packets.length >> 1] ?? box
  const sampleCount = Math.min(range.sampleCount, POWER_SAMPLES * getBasebandStep(box))
  const sampleStart = range.sampleStart + ((range.sampleCount - sampleCount) >> 1)
  const { signal } = extractBaseband(source, { ...box, sampleStart, sampleCount }, 0)
  return 2 * Math.log(quantile(computeEnvelope(signal).sort(), 0.95))
}

function hasRegularPulses({ pulseAnalysis, packets }: Demodulation): boolean {
  if (!pulseAnalysis) return false
  if (packets.length > 0) return true
  const counts = pulseAnalysis.pulses.map(({ count }) => count).sort((a, b) => b - a)
  return counts[0] + (counts[1] ?? 0) >= MIN_REGULAR_FRACTION * counts.reduce((total, count) => total + count)
}

const isConvincing = ({ channelBits, quality }: Packet) =>
  quality >= CONVINCING_PACKET.minQuality &&
  listRunLengths(channelBits).length >= CONVINCING_PACKET.minRunCount

function findKeying({ verdict, label }: ClassifiedBurst, demodulation: Demodulation): Keying {
  // The envelope of QAM or PSK can pass for two levels on a clock, but never for a line code.
  const isLinear = verdict === 'known' && /PSK|QAM/.test(label) && demodulation.lineCode === 'NRZ'
  if (isLinear || !hasRegularPulses(demodulation)) return 'none'
  return demodulation.modulation === 'OOK' ? 'amplitude' : 'frequency'
}

function holdsSignal({
  verdict,
  measurements: { snrDb },
  demodulation: { lineCode },
  keying,
  hasPackets,
  isDigital,
}: Omit<Observation, 'isSignal'>): boolean {
  // A line code is evidence at any SNR: noise does not obey one.
  if (hasPackets && lineCode !== null && lineCode !== 'NRZ') return true
  if (!hasPackets && keying === 'none' && verdict !== 'known' && verdict !== 'unknown') return false
  // A signal that fills the band has no SNR.
  if (snrDb === null) return hasPackets || verdict === 'known'
  return snrDb >= (isDigital ? MIN_SNR_DB.digital : MIN_SNR_DB.other)
}

export function observeBurst(source: SampleSource, burst: ClassifiedBurst): Observation {
  const { box, verdict, label, measurements } = burst
  const demodulation =
    verdict === 'noise'
      ? createEmptyDemodulation(null)
      : demodulateSegment(source, planDemodulationSegments(box)[0], { measurements })
  const hasPackets = demodulation.packets.some(isConvincing)
  // A spur that fades has a clock too, and passes for OOK or 2FSK.
  const isClocked =
    verdict === 'known' && measurements.symbolRate !== null && !['OOK', '2FSK'].includes(label)
  const observation = {
    ...burst,
    demodulation,
    keying: findKeying(burst, demodulation),
    power: measurePower(source, box, demodulation),
    hasPackets,
    isDigital: hasPackets || isClocked,
  }
  return { ...observation, isSignal: holdsSignal(observation) }
}
