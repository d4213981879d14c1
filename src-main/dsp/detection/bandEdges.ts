// Finds a signal's band edges: its main lobe, excluding an adjacent signal.
import { argMax, mean, sum } from '../../common/statistics.ts'
import { computeRunningMean } from './rankFilters.ts'
import { computeFrameIou, estimateFrameRange } from './timeEdges.ts'
import {
  countRangeFrames,
  countRangeBins,
  type BinRange,
  type GridRegion,
  type TimeFrequencyGrid,
} from './timeFrequencyGrid.ts'

/** Under the signal's level: its edge, and a valley that ends it whatever lies beyond. */
const EDGE = 0.01
const DEEP_VALLEY = 0.06
/** About the share of the power that may lie beyond an edge. */
const TAIL = 0.008
/** A tone's own leakage ends this many bins from it. */
export const TONE_LEAKAGE_BINS = 4

/** A mean spectrum from the bin `low` on: what exceeds the noise, and the noise. */
interface Profile {
  low: number
  excess: Float64Array
  noise: Float32Array
  frames: number
}

export function computeSpectralProfile(grid: TimeFrequencyGrid, region: GridRegion): Profile {
  const { means, frames } = grid.computeMeanSpectrum(grid.residual, region)
  const noise = grid.floor.subarray(region.low, region.high)
  for (let index = 0; index < means.length; index++) means[index] = (means[index] - 1) * noise[index]
  return { low: region.low, excess: means, noise, frames }
}

/** The level at which most of the power lies. */
export function computePowerWeightedLevel(values: Float64Array): number {
  let [total, squares] = [0, 0]
  for (const value of values) {
    if (value <= 0) continue
    total += value
    squares += value * value
  }
  return squares / total || 0
}

/** With spectral lines cut down to what they stand on, and the hole of a DC offset filled. */
function removeSpectralLines(profile: Profile): Profile {
  const { excess, noise } = profile
  const body = { ...profile, excess: excess.slice(), noise: noise.slice() }
  for (let index = 0; index < excess.length; index++) {
    const before = Math.max(0, index - TONE_LEAKAGE_BINS)
    const after = Math.min(excess.length - 1, index + TONE_LEAKAGE_BINS)
    const beside = Math.max(excess[before], excess[after], 0)
    if (noise[index] > 2 * Math.max(noise[before], noise[after])) {
      body.excess[index] = (excess[before] + excess[after]) / 2
      body.noise[index] = noise[before]
    } else if (excess[index] > 3 * beside + noise[index]) body.excess[index] = beside
  }
  return body
}

/** Descends from the spectral peak in `region` to its edge on either side. */
function findPeakEdges(grid: TimeFrequencyGrid, region: GridRegion, profile: Profile): BinRange {
  const { low: offset, excess: values, noise, frames } = profile
  const [from, to] = [region.low - offset, region.high - offset]
  const roughness = mean(noise.subarray(from, to)) / Math.max(1e-30, mean(values.subarray(from, to)))
  const needed = Math.min(1e4, 6 + 80 * Math.min(1, roughness) + 30 * roughness ** 2)
  const reach = Math.min(
    values.length >> 2,
    Math.floor(Math.max(needed / frames, countRangeBins(region) / 48)),
  )
  const spread = 1 / Math.sqrt(frames * Math.max(1, reach))
  const rise = Math.max(1.25, Math.exp(4 * spread))
  const smooth = computeRunningMean(values, reach)
  const top = from + argMax(smooth.subarray(from, to))
  const level = computePowerWeightedLevel(smooth.subarray(from, to))

  // Under a sharp peak, as of FM in its quiet passages, much of the power lies lower than that.
  const tail =
    countRangeBins(region) > 4 * TONE_LEAKAGE_BINS && frames >= 8
      ? TAIL * sum(smooth.subarray(from, to))
      : Infinity
  const getEdgeLevel = (index: number) => Math.min(EDGE * level, tail / (1 + Math.abs(index - top)))

  /** Whether what lies between two places keeps the signal's times. The wings of FM come and go within them. */
  const matchesTiming = (a: number, b: number, fully: boolean) => {
    const [low, high] = [Math.max(0, Math.min(a, b)), Math.min(smooth.length, Math.max(a, b) + 1)]
    if (high <= low) return false
    const span = estimateFrameRange(grid, { ...region, low: offset + low, high: offset + high })
    const outside = Math.max(0, region.first - span.first) + Math.max(0, span.end - region.end)
    return computeFrameIou(region, span) > 0.7 || (!fully && outside <= 1)
  }
  /** A notch, such as OFDM's empty carrier, is far narrower at its brim than the gap between two signals. */
  const isNotch = (bottom: number) => {
    const brim = (step: number) => {
      let index = bottom
      while (smooth[index] < 0.4 * level) index += step
      return index
    }
    const [before, after] = [brim(-1), brim(1)]
    const inside = before >= 0 && after < smooth.length
    return inside && after - before <= 0.07 * countRangeBins(region) + 2 * Math.min(1, reach)
  }
  const findEdge = (step: number) => {
    const beyond = step * Math.max(3, countRangeBins(region) >> 2)
    let bottom = top
    let index = top + step
    for (; index >= 0 && index < smooth.length; index += step) {
      if (smooth[index] < smooth[bottom]) bottom = index
      const ends =
        smooth[index] <
        Math.max(getEdgeLevel(index), Math.min(0.4 * level, noise[index] * (0.5 + 2 * spread)))
      const climbs =
        smooth[bottom] < 0.5 * level && smooth[index] + noise[index] > rise * (smooth[bottom] + noise[index])
      if (!ends && !climbs) continue
      const deep = ends || smooth[bottom] < (DEEP_VALLEY / EDGE) * getEdgeLevel(bottom)
      if ((deep && !isNotch(bottom)) || !matchesTiming(index + step, index + beyond, deep)) {
        if (!ends) return bottom
        break
      }
      while (smooth[index] < (deep ? 0.4 * level : smooth[index + step])) index += step
      bottom = index
    }
    // Smoothing has moved a steep edge outward.
    let edge = index - step
    const faint = Math.max(getEdgeLevel(edge), 0.5 * noise[edge])
    for (let moved = 0; moved < reach && edge !== top && values[edge] < faint; moved++) edge -= step
    return edge
  }
  return { low: offset + findEdge(-1), high: offset + findEdge(1) + 1 }
}

/** One region-growing step: the spectral peak that contains `region`, searched to twice its width. */
export function growBand(grid: TimeFrequencyGrid, region: GridRegion): BinRange {
  const margin = Math.max(32, 2 * countRangeBins(region))
  const window = {
    low: Math.max(grid.lowestBin, region.low - margin),
    high: Math.min(grid.size, region.high + margin),
  }
  const profile = computeSpectralProfile(grid, { ...region, ...window })
  const { excess, frames } = profile
  const peak =
    region.low - window.low + argMax(excess.subarray(region.low - window.low, region.high - window.low))
  const withoutLines = removeSpectralLines(profile)
  const body = withoutLines.excess
  const around = (reach: number): GridRegion => ({
    ...region,
    low: Math.max(window.low, window.low + peak - reach),
    high: Math.min(window.high, window.low + peak + reach + 1),
  })
  const beside = (near: number, far: number) =>
    Math.max(
      mean(body.subarray(peak + near, peak + far)) || 0,
      mean(body.subarray(Math.max(0, peak - far), Math.max(0, peak - near))) || 0,
    )
  const pedestal = beside(TONE_LEAKAGE_BINS, 3 * TONE_LEAKAGE_BINS)
  if (excess[peak] < 8 * pedestal) return findPeakEdges(grid, region, withoutLines)

  // A line. It may stand on a body of its own, as the carrier of OOK and the tones of FSK do.
  const line = findPeakEdges(grid, around(1), profile)
  if (pedestal < withoutLines.noise[peak] * (0.5 + 2 / Math.sqrt(frames))) return line
  const grown = countRangeBins(region) > 4 * TONE_LEAKAGE_BINS ? region : around(2 * TONE_LEAKAGE_BINS)
  const peakBand = findPeakEdges(grid, grown, withoutLines)
  const sumPeakBand = (values: Float64Array) =>
    sum(values.subarray(peakBand.low - window.low, peakBand.high - window.low))
  const weighty = sumPeakBand(body) > 0.25 * sumPeakBand(excess)
  const broad =
    beside(4 * TONE_LEAKAGE_BINS, 8 * TONE_LEAKAGE_BINS) > 0.3 * pedestal &&
    pedestal * grid.size > 0.1 * excess[peak]
  const wings = [
    { low: peakBand.low, high: line.low - 1 },
    { low: line.high + 1, high: peakBand.high },
  ]
  const wing = countRangeBins(wings[0]) > countRangeBins(wings[1]) ? wings[0] : wings[1]
  // Wings that come and go are another signal passing by, unless they lie evenly about the line.
  const centred =
    countRangeFrames(region) >= 8 && Math.min(...wings.map(countRangeBins)) > 0.7 * countRangeBins(wing)
  const outlasts = () =>
    countRangeFrames(estimateFrameRange(grid, { ...region, ...wing })) > 1.5 * countRangeFrames(region) + 2
  const brief = () =>
    countRangeFrames(estimateFrameRange(grid, { ...region, ...wing })) < 0.5 * countRangeFrames(region) - 2
  if (!(weighty || broad) || countRangeBins(wing) < 1 || outlasts() || (!(weighty && centred) && brief()))
    return line
  return { low: Math.min(line.low, peakBand.low), high: Math.max(line.high, peakBand.high) }
}
