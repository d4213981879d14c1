// Multi-scale CFAR detector: finds tiles of many shapes whose mean residual exceeds the false-alarm threshold.
import type { CfarSettings } from './sensitivity.ts'
import {
  countRangeFrames,
  countRangeBins,
  type GridRegion,
  type TimeFrequencyGrid,
} from './timeFrequencyGrid.ts'

export interface CfarDetection extends GridRegion {
  threshold: number
  /** Its density, in the grid's units of power. */
  strength: number
}

interface Tiles {
  sums: Float32Array
  across: number
  down: number
  bins: number
  frames: number
}

const thresholds = new Map<string, number>()

/**
 * Chernoff's bound for the mean of a tile of noise, a weighted sum of exponentials. The weights are the eigenvalues
 * of the cells' correlation: 2/3 and 1/6 between near bins, and 1/6 between frames.
 */
function computeCfarThreshold(bins: number, frames: number, falseAlarm: number): number {
  const key = `${bins} ${frames} ${falseAlarm}`
  const known = thresholds.get(key)
  if (known) return known
  const angles = (count: number) => {
    const taken = Math.min(count, 8)
    return Array.from({ length: taken }, (_, index) => (Math.PI * (index + 0.5)) / taken)
  }
  const overBins =
    bins === 2 ? [5 / 3, 1 / 3] : angles(bins).map((angle) => (2 / 3) * (1 + Math.cos(angle)) ** 2)
  const overFrames = frames === 2 ? [7 / 6, 5 / 6] : angles(frames).map((angle) => 1 + Math.cos(angle) / 3)
  const weights = overBins.flatMap((a) => overFrames.map((b) => a * b))
  let best = Infinity
  for (let tilt = 0.97 / Math.max(...weights); tilt > 1e-3; tilt *= 0.95) {
    const moment = weights.reduce((total, weight) => total - Math.log(1 - tilt * weight), 0) / weights.length
    best = Math.min(best, (moment - Math.log(falseAlarm) / (bins * frames)) / tilt)
  }
  thresholds.set(key, best)
  return best
}

/** Adds up four values of `from` for each of `sums`: the first is `stride` on from the last one's, and the rest lie at `offsets` from it. */
function addFours(
  sums: Float32Array,
  from: Float32Array,
  stride: number,
  [second, third, fourth]: Int32Array,
): void {
  for (let index = 0, cell = 0; index < sums.length; index++, cell += stride)
    sums[index] = from[cell] + from[cell + second] + from[cell + third] + from[cell + fourth]
}

/** Joins the tiles in fours: 4 by 1, 2 by 2 or 1 by 4. */
function mergeTiles(grid: TimeFrequencyGrid, tiles: Tiles, wide: 1 | 2 | 4): Tiles {
  const long = 4 / wide
  const [across, down] = [tiles.across / wide, Math.floor(tiles.down / long)]
  const [bins, frames] = [tiles.bins * wide, tiles.frames * long]
  const sums = grid.getScratchBuffer(`${bins} by ${frames}`, across * down)
  const offsets = Int32Array.of(1, 2, 3).map(
    (index) => (index % wide) + Math.floor(index / wide) * tiles.across,
  )
  for (let row = 0; row < down; row++)
    addFours(
      sums.subarray(row * across, (row + 1) * across),
      tiles.sums.subarray(row * long * tiles.across),
      wide,
      offsets,
    )
  return { sums, across, down, bins, frames }
}

/** The tiles over the threshold that no neighbour beats. */
function collectLocalMaxima(
  grid: TimeFrequencyGrid,
  { sums, across, bins, frames }: Tiles,
  settings: CfarSettings,
  detections: CfarDetection[],
): void {
  // Every receiver has faint spurs, so a narrow line needs more.
  const minThreshold = 1 + settings.minExcess * (bins === 2 ? 2 : 1)
  const threshold = Math.max(minThreshold, computeCfarThreshold(bins, frames, settings.falseAlarm))
  const sumThreshold = threshold * bins * frames
  for (let index = 0; index < sums.length; index++) {
    const sum = sums[index]
    if (sum <= sumThreshold) continue
    const [low, first] = [(index % across) * bins, Math.floor(index / across) * frames]
    if (low < grid.lowestBin || (low > grid.lowestBin && sums[index - 1] > sum)) continue
    if (
      (low + bins < grid.size && sums[index + 1] > sum) ||
      sums[index - across] > sum ||
      sums[index + across] > sum
    )
      continue
    const strength = (sum / (bins * frames)) * grid.floor[low + bins / 2]
    detections.push({ low, high: low + bins, first, end: first + frames, threshold, strength })
  }
}

/** Strongest first, from tiles of up to `maxTile` bins and frames. */
export function findCfarDetections(
  grid: TimeFrequencyGrid,
  settings: CfarSettings,
  maxTile: { bins: number; frames: number },
): CfarDetection[] {
  const detections: CfarDetection[] = []
  const cells = { sums: grid.residual, across: grid.size, down: grid.frames, bins: 1, frames: 1 }
  for (
    let row = mergeTiles(grid, cells, 2);
    row.down > 0 && row.frames <= maxTile.frames;
    row = mergeTiles(grid, row, 1)
  ) {
    for (let tiles = row; ; tiles = mergeTiles(grid, tiles, 4)) {
      collectLocalMaxima(grid, tiles, settings, detections)
      if (tiles.across < 8 || tiles.bins >= maxTile.bins) break
    }
  }
  return detections.sort((a, b) => b.strength - a.strength)
}

export function computeMeanResidual(grid: TimeFrequencyGrid, region: GridRegion): number {
  const stride = 1 + Math.floor((countRangeBins(region) * countRangeFrames(region)) / 2 ** 16)
  let total = 0
  for (let frame = region.first; frame < region.end; frame += stride)
    total += grid.computeBandMean(grid.residual, frame, region)
  return total / Math.ceil(countRangeFrames(region) / stride)
}
