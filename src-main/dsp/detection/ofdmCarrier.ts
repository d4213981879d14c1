// A cellular carrier fills its resource blocks by demand, so it looks like many bursts. One cyclic prefix ties them.
import { confirmOfdm } from '../confirmation/ofdm.ts'
import { extractSubband } from '../measurement/subband.ts'
import type { SampleSource } from '../types.ts'
import { mergeSegments, type Segment } from './segment.ts'

const MIN_FRAGMENT_COUNT = 12
const PROBE = { positions: [0.1, 0.37, 0.63, 0.9], samples: 2 ** 15 }

/** One segment for them all, if the prefix shows throughout the time that they span and in both halves of their band. */
export function mergeOfdmCarrier(source: SampleSource, segments: Segment[]): Segment[] {
  if (segments.length < MIN_FRAGMENT_COUNT) return segments
  const merged = mergeSegments(segments)
  const [lower, upper] = [
    segments.reduce((edge, segment) => Math.min(edge, segment.lower), 0.5),
    segments.reduce((edge, segment) => Math.max(edge, segment.upper), -0.5),
  ]
  const middle = (lower + upper) / 2
  const sampleCount = Math.floor(Math.min((merged.end - merged.start) / 4, PROBE.samples / (upper - lower)))
  const rates: number[] = []
  for (const [index, position] of PROBE.positions.entries()) {
    const sampleStart = Math.max(
      0,
      Math.round(merged.start + position * (merged.end - merged.start - sampleCount)),
    )
    const band = index % 2 ? { lower: middle, upper } : { lower, upper: middle }
    const { signal, width, rate } = extractSubband(
      source,
      { sampleStart, sampleCount, ...band },
      PROBE.samples,
    )
    const symbolRate = rate * (confirmOfdm(signal, width / rate)?.symbolRate ?? NaN)
    if (Math.abs(symbolRate / (rates[0] ?? symbolRate) - 1) < 0.02) rates.push(symbolRate)
    if (rates.length < index) return segments
  }
  return [{ ...merged, lower, upper, kind: 'solid', intervals: [[merged.start, merged.end]] }]
}
