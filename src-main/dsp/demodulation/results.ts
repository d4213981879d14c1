import type { Demodulation, Packet } from '../../../src-preload/contract/types/demodulation.ts'
import { median, sum } from '../../common/statistics.ts'
import type { PulseDecoding } from './pulseDecoding.ts'

/** Of the bits of two packets that count as repeats. */
const MAX_MISMATCH = 0.05
const MAX_REFERENCE_PACKETS = 16
/** Runs that differ from the commonest pulse and gap. With fewer, the signal is a tone or a pulse train. */
const MIN_IRREGULAR_RUNS = 3

export const createEmptyDemodulation = (statement: string | null): Demodulation => ({
  modulation: null,
  statement,
  symbolRate: null,
  deviation: null,
  lineCode: null,
  pulseAnalysis: null,
  packets: [],
  repeats: { count: 0, period: null },
  ambiguities: [],
  slicer: null,
  constellation: null,
  eye: null,
})

/** Compared from the start and from the end, because a receiver can lose bits at either. */
function isRepeat(first: string, second: string): boolean {
  const length = Math.min(first.length, second.length)
  if (length < 0.85 * Math.max(first.length, second.length)) return false
  return [false, true].some((fromEnd) => {
    const [firstOffset, secondOffset] = fromEnd ? [first.length - length, second.length - length] : [0, 0]
    let mismatchCount = 0
    for (let index = 0; index < length; index++)
      if (first[firstOffset + index] !== second[secondOffset + index]) mismatchCount++
    return mismatchCount <= MAX_MISMATCH * length
  })
}

export function findRepeats(packets: Packet[]): Demodulation['repeats'] {
  const getBits = ({ bits, channelBits }: Packet) => bits ?? channelBits
  const [repeats = []] = packets
    .slice(0, MAX_REFERENCE_PACKETS)
    .map((reference) => packets.filter((packet) => isRepeat(getBits(reference), getBits(packet))))
    .sort((a, b) => b.length - a.length)
  const periods = repeats.slice(1).map(({ sampleStart }, index) => sampleStart - repeats[index].sampleStart)
  return { count: repeats.length, period: periods.length > 0 ? median(periods) : null }
}

/** The fields of a Demodulation that follow from its pulses. */
export function describePulses({ analysis, grid, lineCode, packets }: PulseDecoding) {
  const irregularCount = sum(
    [analysis.pulses, analysis.gaps].map((clusters) => {
      const counts = clusters.map(({ count }) => count)
      return sum(counts) - Math.max(...counts)
    }),
  )
  const isPeriodic = irregularCount < MIN_IRREGULAR_RUNS
  const kept = isPeriodic ? [] : packets
  const otherCodes = new Set(kept.flatMap(({ alternatives }) => alternatives.map(({ name }) => name)))
  return {
    statement:
      kept.length > 0
        ? null
        : isPeriodic
          ? 'The pulses have one width and one period, so they carry no bits.'
          : 'The pulse and gap widths fit no line code.',
    symbolRate: kept.length > 0 ? 1 / grid.period : null,
    lineCode: kept.length > 0 ? lineCode : null,
    pulseAnalysis: analysis,
    packets: kept,
    repeats: findRepeats(kept),
    ambiguities:
      kept.length > 0
        ? [
            'Polarity is a convention: the inverted bits fit equally well.',
            ...[...otherCodes].map((name) => `${name} fits the same pulses as ${lineCode}.`),
          ]
        : [],
  }
}
