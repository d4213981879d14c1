// Selects the segments and the filter bandwidth for the symbol clock search.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { mean } from '../../common/statistics.ts'
import { normalisePower, computeKurtosis, computeMeanPower } from '../signal.ts'
import type { SampleSource } from '../types.ts'
import { extractChannel } from './channelise.ts'
import type { OccupiedBand } from './occupiedBand.ts'
import { planSegments } from './segments.ts'
import { estimateSymbolRate, isHarmonic } from './symbolRate.ts'

type Channel = Pick<OccupiedBand, 'centre' | 'core'> & { passband: number }

const SAMPLES = 10_000
const SEGMENT_COUNT = 2
/** Samples in one period of the core bandwidth. */
export const OVERSAMPLING = 7
/**
 * Frequency keying with a small deviation has a steady envelope and a peaked spectrum, which is narrower than its
 * symbol rate. Its clock lies in the faint skirts, so it gets a wider look, in multiples of its core.
 */
const [STEADY_KURTOSIS, PEAKED] = [1.2, 1.8]
const WIDER = { core: 2, passband: 4.6 }
/** More power in the wider band is a neighbour's, and a fainter line there can be the filter's own edge. */
const [MAX_POWER_GAIN, MIN_PROMINENCE] = [1.1, 25]

function searchChannel(source: SampleSource, box: Box, { centre, core, passband }: Channel) {
  const rate = OVERSAMPLING * core
  const available = Math.floor(box.sampleCount * rate)
  // Segments that overlapped would count the same noise twice.
  const length = available > SAMPLES ? Math.min(SAMPLES, Math.floor(available / SEGMENT_COUNT)) : SAMPLES
  const ranges = planSegments(box, rate, length, SEGMENT_COUNT)
  const received = ranges.map((range) => extractChannel(source, { ...range, centre }, Math.min(1, passband)))
  const power = mean(received.map(computeMeanPower))
  const segments = received.map(normalisePower)
  const line = estimateSymbolRate(segments, 1 / OVERSAMPLING)
  return {
    pieces: segments,
    rate,
    starts: ranges.map(({ start }) => start),
    power,
    kurtosis: computeKurtosis(segments[0]),
    line: line && { ...line, frequency: line.frequency * rate },
  }
}

/** The clock's line, in the recording's cycles per sample, and the segments of the burst that were read, at unit power. */
export function searchSymbolClock(source: SampleSource, box: Box, channel: Channel, bandwidth: number) {
  const { centre, core } = channel
  const narrow = searchChannel(source, box, channel)
  if (!(narrow.kurtosis < STEADY_KURTOSIS && bandwidth > PEAKED * core)) return narrow
  const { line, power } = searchChannel(source, box, {
    centre,
    core: WIDER.core * core,
    passband: WIDER.passband * core,
  })
  if (!line || line.prominence <= MIN_PROMINENCE || power > MAX_POWER_GAIN * narrow.power) return narrow
  return narrow.line && isHarmonic(line, narrow.line) ? narrow : { ...narrow, line }
}
