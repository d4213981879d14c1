// Estimates a burst's occupied bandwidth and noise density within its box.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { argMax, quantile, sum } from '../../common/statistics.ts'
import { nextPowerOfTwo } from '../fourier.ts'
import { interleaveIq } from '../signal.ts'
import { computePowerSpectrum } from '../spectrum.ts'
import type { SampleSource } from '../types.ts'
import { getDecimatedRate, mixAndDecimate } from './channelise.ts'
import { findFundamental } from './harmonics.ts'
import { planSegments } from './segments.ts'

export interface OccupiedBand {
  centre: number
  /** Hold 99% and 90% of the power, not counting a carrier. */
  width: number
  core: number
  /** False where it changes too seldom to have a width of its own: a bare carrier, or a few symbols. */
  isResolved: boolean
  /** Of the signal alone, and of the noise in one cycle per sample. */
  power: number
  noiseDensity: number
  /** False where the signal leaves no room to see the noise beside it. */
  hasNoiseEstimate: boolean
}

const SEGMENT_SAMPLES = 8192
const SEGMENT_COUNT = 4
const MAX_BINS = 256
/** A box may cut into the signal by this share of its width on either side. */
const MARGIN = 0.1
/** Under a Hann window a line spreads over this many bins on either side. */
const LINE_HALF_WIDTH = 3
const MAX_ZOOMS = 3
/** No band is narrower than this many cycles over the whole burst, so that there are samples to judge. */
const MIN_CYCLES = 18
const NOISE_QUANTILE = { share: 0.25, deviations: -0.674 }

/** `knownNoiseDensity` is the estimate from a wider analysis band, if there was one. */
function analyseBand(
  source: SampleSource,
  box: Box,
  knownNoiseDensity?: number,
): OccupiedBand & { hasHarmonics: boolean } {
  const [centre, boxWidth] = [(box.lower + box.upper) / 2, box.upper - box.lower]
  const rate = getDecimatedRate(boxWidth)
  const segments = planSegments(box, rate, SEGMENT_SAMPLES, SEGMENT_COUNT)
  const bins = Math.max(32, Math.min(MAX_BINS, nextPowerOfTwo(segments[0].length / 8)))
  const signals = segments.map((segment) => mixAndDecimate(source, { ...segment, centre }))
  const blocks = signals.map(interleaveIq)
  // A second pass, half a segment later, recovers what the window fades out.
  const power = computePowerSpectrum([...blocks, ...blocks.map((values) => values.subarray(bins))], bins)
  const averages = Math.max(1, (1.8 * segments.length * segments[0].length) / bins - 1)
  const getBinOffset = (bin: number) => (bin / bins - 0.5) * rate
  const inBox = (bin: number) => Math.abs(getBinOffset(bin)) <= (0.5 + MARGIN) * boxWidth + rate / bins / 2
  const recorded = (bin: number) => {
    const frequency = centre + getBinOffset(bin)
    return Math.abs(frequency) <= 0.5 && (source.complex || frequency >= 0)
  }

  const around = power.filter(
    (_, bin) => !inBox(bin) && recorded(bin) && Math.abs(getBinOffset(bin)) <= 1.2 * boxWidth,
  )
  const hasNoiseEstimate = around.length >= 6
  // Wilson and Hilferty: a quantile of an average of exponentials, over its mean.
  const bias = (1 - 1 / (9 * averages) + NOISE_QUANTILE.deviations / Math.sqrt(9 * averages)) ** 3
  const ownFloor = quantile((hasNoiseEstimate ? around : power).toSorted(), NOISE_QUANTILE.share) / bias
  const floor =
    knownNoiseDensity === undefined ? ownFloor : Math.min(ownFloor, (knownNoiseDensity * rate) / bins)

  const above = power.map((level, bin) =>
    inBox(bin) && (source.complex || recorded(bin)) ? level - floor : 0,
  )
  const clear = above.map((level) => (level > (3 * floor) / Math.sqrt(averages) ? level : 0))
  const total = Math.max(0, sum(above))
  const boxed = power.map((_, bin) => +inBox(bin))
  // With nothing clear of the noise, chance peaks would set the band, so the box stands in for it.
  const isSignificant = sum(clear) > floor * (4 * Math.sqrt(sum(boxed) / averages) + 0.1 * sum(boxed))
  const fundamental = isSignificant && findFundamental(clear, sum(boxed), signals)
  const shape = fundamental
    ? power.map((_, bin) => +(bin >= fundamental[0] && bin <= fundamental[1]))
    : isSignificant
      ? clear
      : boxed
  const { middle, core, width } = measureOccupiedBins(shape)
  const narrowest = Math.min(0.25, MIN_CYCLES / box.sampleCount)
  return {
    centre: centre + getBinOffset(middle),
    width: Math.min(1, Math.max(narrowest, (width * rate) / bins)),
    core: Math.max(narrowest, (core * rate) / bins),
    isResolved: (core * rate) / bins > narrowest,
    power: total,
    noiseDensity: (floor * bins) / rate,
    hasNoiseEstimate: hasNoiseEstimate || knownNoiseDensity !== undefined,
    hasHarmonics: Boolean(fundamental),
  }
}

/** In bins. The strongest line is first cut down to the rest, or a carrier would hide its sidebands. */
export function measureOccupiedBins(power: Float64Array) {
  const line = argMax(power)
  const next = Math.max(...power.filter((_, bin) => Math.abs(bin - line) > LINE_HALF_WIDTH))
  const spread = next > 0 ? power.map((level) => Math.min(level, 2 * next)) : power
  const [lowest, low, high, highest] = [0.005, 0.05, 0.95, 0.995].map((share) =>
    findQuantileBin(spread, share),
  )
  const middle = (low + high) / 2
  return { middle, core: high - low, width: 2 * Math.max(highest - middle, middle - lowest) }
}

/** The fractional bin below which this share of the power lies. */
function findQuantileBin(power: Float64Array, share: number): number {
  let [left, bin] = [share * sum(power), 0]
  while (bin < power.length - 1 && left > power[bin]) left -= power[bin++]
  return bin - 0.5 + Math.min(1, left / (power[bin] || 1))
}

/** Re-estimates over a narrower band while the signal is much narrower than its box, as a fundamental among harmonics is. */
export function estimateOccupiedBand(source: SampleSource, box: Box): OccupiedBand {
  let band = analyseBand(source, box)
  let shown = box.upper - box.lower
  for (let zoom = 0; zoom < MAX_ZOOMS; zoom++) {
    const closer = Math.min(1.4 * band.width, 8 * band.core)
    if (closer > 0.45 * shown && !band.hasHarmonics) break
    const edges = { lower: band.centre - closer / 2, upper: band.centre + closer / 2 }
    band = analyseBand(source, { ...box, ...edges }, band.hasNoiseEstimate ? band.noiseDensity : undefined)
    shown = closer
  }
  return band
}
