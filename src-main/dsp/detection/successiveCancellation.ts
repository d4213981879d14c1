// Successive cancellation: detects and removes signals strongest first, so that each is measured against all stronger ones.
import { mean } from '../../common/statistics.ts'
import { growBand } from './bandEdges.ts'
import { findCfarDetections, computeMeanResidual } from './cfar.ts'
import type { Segment } from './segment.ts'
import { extractSegments } from './segmentation.ts'
import { CFAR_SETTINGS, type CfarSettings } from './sensitivity.ts'
import { includeSidebands } from './sidebands.ts'
import { maskSidelobes, cancelRegion } from './sidelobeMask.ts'
import { estimateFrameRange } from './timeEdges.ts'
import { hasModulation } from './modulationTests.ts'
import {
  countRangeBins,
  getBasebandFftSize,
  type GridRegion,
  type TimeFrequencyGrid,
} from './timeFrequencyGrid.ts'

/** Large tiles would only find the strong signals again, so they wait until those are gone. */
const ROUNDS = [
  { bins: 8, frames: 8 },
  { bins: 512, frames: 128 },
]
/** `excess` is in multiples of the sensitivity's minimum. */
const SPUR = { bins: 6, excess: 12 }
const MAX_NOISE_PATCH_LEVEL = 10
const MAX_GROWTH_STEPS = 7
/** A large tile can hold several signals. */
const MAX_SIGNALS_PER_DETECTION = 4

/** Span and band in turn, until both settle. */
function growRegion(grid: TimeFrequencyGrid, detection: GridRegion): GridRegion {
  let region: GridRegion = {
    low: detection.low,
    high: detection.high,
    ...estimateFrameRange(grid, detection),
  }
  for (let step = 0; step < MAX_GROWTH_STEPS; step++) {
    const band = growBand(grid, region)
    const moved = Math.abs(band.low - region.low) + Math.abs(band.high - region.high)
    if (step > 0 && moved <= countRangeBins(region) / 16) return { ...region, ...band }
    region = { ...band, ...estimateFrameRange(grid, { ...region, ...band }) }
  }
  return region
}

/** Whether the spectrum fails to fall on one side of a region. */
function isFringe(grid: TimeFrequencyGrid, region: GridRegion): boolean {
  const margin = Math.max(2, countRangeBins(region) >> 2)
  const { means } = grid.computeMeanSpectrum(
    grid.power,
    { ...region, low: region.low - margin, high: region.high + margin },
    2 ** 14,
  )
  const inside = mean(means.subarray(margin, -margin))
  const length = Math.ceil(margin / 2)
  const lowest = (side: Float64Array) =>
    Math.min(
      ...[0, 1, 2].map((index) => mean(side.subarray(index * (length - 1), index * (length - 1) + length))),
    )
  const edges = [means.subarray(0, margin + length).toReversed(), means.subarray(-margin - length)]
  return edges.some((side) => lowest(side) > 0.6 * inside)
}

/** Every receiver has faint lines of its own. */
const isSpur = (region: GridRegion, level: number, { minExcess }: CfarSettings) =>
  countRangeBins(region) <= SPUR.bins && level < SPUR.excess * minExcess

/** Whether a region without edges of its own is only noise above the estimated floor. */
function isNoisePatch(grid: TimeFrequencyGrid, region: GridRegion): boolean {
  const bins = getBasebandFftSize(countRangeBins(region))
  const end = Math.min(region.end, region.first + 2 ** 14 / bins + 2)
  return !hasModulation(grid.extractBaseband({ ...region, end }, bins), countRangeBins(region) / bins, 1.5)
}

export function detectAndCancelSignals(grid: TimeFrequencyGrid, settings: CfarSettings): Segment[] {
  const segments: Segment[][] = []
  const { size, frames, peaks } = grid
  // Where samples drop out, a DC offset clicks like any carrier.
  for (let frame = 1; grid.hasDcOffset && frame < frames; frame++) {
    if (!peaks[frame] === !peaks[frame - 1]) continue
    const click = {
      low: size / 2 - 2,
      high: size / 2 + 3,
      first: Math.max(0, frame - 2),
      end: Math.min(frames, frame + 2),
    }
    maskSidelobes(grid, click)
    cancelRegion(grid, click, 0)
  }
  for (const maxTile of ROUNDS) {
    for (const detection of findCfarDetections(grid, settings, maxTile)) {
      for (
        let tries = 0;
        tries < MAX_SIGNALS_PER_DETECTION && computeMeanResidual(grid, detection) > detection.threshold;
        tries++
      ) {
        const grown = growRegion(grid, detection)
        const region = { ...grown, ...includeSidebands(grid, grown) }
        const level = computeMeanResidual(grid, region) - 1
        if (level > settings.minExcess / 2 && !isSpur(region, level, settings)) {
          const hasOpenSide = isFringe(grid, region)
          const fillsBand = countRangeBins(region) > 0.8 * size && region.end - region.first > 12
          const mayBeNoise =
            fillsBand || (hasOpenSide && level < MAX_NOISE_PATCH_LEVEL && settings !== CFAR_SETTINGS.high)
          if (!mayBeNoise || !isNoisePatch(grid, region)) {
            segments.push(extractSegments(grid, region, level, hasOpenSide))
            maskSidelobes(grid, region)
          }
        }
        cancelRegion(grid, region, Math.max(0, level))
      }
    }
  }
  return segments.flat()
}
