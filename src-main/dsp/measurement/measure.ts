import type { Box, Measurements, Overrides } from '../../../src-preload/contract/types/bursts.ts'
import { mean } from '../../common/statistics.ts'
import { computeMovingAverage } from '../sequences.ts'
import { normalisePower, computeEnvelope, sliceSignal, type Signal } from '../signal.ts'
import type { SampleSource } from '../types.ts'
import { estimateCarrierOffset } from './carrier.ts'
import { extractChannel } from './channelise.ts'
import { MIN_PREFIX_PROMINENCE, findCyclicPrefix, isGaussian } from './cyclicPrefix.ts'
import { estimateDcOffset, removeDcOffset, type DcOffset } from './dcOffset.ts'
import { estimateOccupiedBand, type OccupiedBand } from './occupiedBand.ts'
import { planSegments, type SampleRange } from './segments.ts'
import { estimateSnrDb } from './snr.ts'
import { OVERSAMPLING, searchSymbolClock } from './symbolClock.ts'

/** A burst as measured, with what preparing it needs besides. */
export interface BurstAnalysis extends Measurements, SampleRange, Pick<OccupiedBand, 'core' | 'isResolved'> {
  /** What its clock was read from: the moments when symbols change, or OFDM's cyclic prefix. */
  clock: 'symbols' | 'prefix' | null
  kurtosis: number
  offset: DcOffset
  /** How far it stands above the quietest part of its box, which can be had even where the SNR cannot. */
  contrastDb: number
}

const PREFIX = { samples: 22_000, oversampling: 2.6 }
const CARRIER_SAMPLES = 4096
/** Of the core bandwidth: the spectrum's middle is at least this near the carrier. */
const CARRIER_SEARCH_RANGE = 0.08
/** Of the burst's mean envelope: below this at either end, the box has only overshot it. */
const TRIM_THRESHOLD = 0.35

/** OFDM's symbols are long, so this takes a longer interval at a lower rate. */
function searchCyclicPrefix(source: SampleSource, box: Box, centre: number, core: number, passband: number) {
  const [segment] = planSegments(box, PREFIX.oversampling * core, PREFIX.samples, 1)
  const prefix = findCyclicPrefix(
    normalisePower(extractChannel(source, { ...segment, centre }, passband)),
    1 / PREFIX.oversampling,
  )
  return { ...prefix, symbolRate: prefix.symbolRate && prefix.symbolRate * segment.rate }
}

/** How many samples at the start of an interval are quiet. */
function countLeadingSilence(envelope: Float32Array, level: number): number {
  return Math.max(
    0,
    envelope.findIndex((value) => value > TRIM_THRESHOLD * level),
  )
}

function trimSilence(box: Box, segments: Signal[], rate: number, starts: number[]): SampleRange {
  const envelopes = segments.map((segment) => computeMovingAverage(computeEnvelope(segment), OVERSAMPLING))
  const level = mean(envelopes.map(mean))
  const last = envelopes[envelopes.length - 1]
  const start = starts[0] + countLeadingSilence(envelopes[0], level) / rate
  const end = starts[starts.length - 1] + (last.length - countLeadingSilence(last.toReversed(), level)) / rate
  // One segment from the middle of a longer burst says nothing of its ends.
  if (starts[0] - box.sampleStart > 1 / rate || end <= start) return box
  return { sampleStart: Math.floor(start), sampleCount: Math.ceil(end - start) }
}

export function analyseBurst(recording: SampleSource, box: Box, overrides: Overrides = {}): BurstAnalysis {
  const offset = estimateDcOffset(recording, box)
  const source = removeDcOffset(recording, offset)
  const given = overrides.bandwidth
  const middle = overrides.centre ?? (box.lower + box.upper) / 2
  const band = estimateOccupiedBand(
    source,
    given ? { ...box, lower: middle - given / 2, upper: middle + given / 2 } : box,
  )
  const [centre, bandwidth] = [overrides.centre ?? band.centre, given ?? band.width]
  const core = Math.min(band.core, bandwidth)

  const passband = Math.min(1.1 * bandwidth, 3 * core)
  const {
    pieces: segments,
    rate,
    starts,
    kurtosis,
    line,
  } = searchSymbolClock(source, box, { centre, core, passband }, bandwidth)
  const repeat = isGaussian(kurtosis) ? searchCyclicPrefix(source, box, centre, core, passband) : null
  // Pilots and symbol edges give OFDM weak lines too, and a single carrier can repeat a little by chance.
  const clear = Math.max(MIN_PREFIX_PROMINENCE, line?.prominence ?? 0)
  const prefix = repeat && repeat.prominence > clear ? repeat : null
  const symbolRate = overrides.symbolRate ?? (prefix ? prefix.symbolRate : (line?.frequency ?? null))
  const { sampleStart, sampleCount } = trimSilence(box, segments, rate, starts)
  return {
    sampleStart,
    sampleCount,
    centre:
      overrides.centre ??
      centre +
        rate *
          estimateCarrierOffset(
            sliceSignal(segments[0], 0, CARRIER_SAMPLES),
            CARRIER_SEARCH_RANGE / OVERSAMPLING,
          ),
    bandwidth,
    symbolRate,
    snrDb: overrides.snrDb ?? estimateSnrDb(source, box, { centre, width: bandwidth }),
    core,
    offset,
    contrastDb: 10 * Math.log10(band.power / (band.noiseDensity * bandwidth)),
    isResolved: band.isResolved,
    clock: prefix && !overrides.symbolRate ? 'prefix' : symbolRate ? 'symbols' : null,
    kurtosis,
  }
}
