// A strong signal has power outside its box: sidelobes, key clicks and spectral leakage. Unlike an adjacent signal,
// these are symmetric about it and decay at least with the square of the frequency offset.
import { sum } from '../../common/statistics.ts'
import { computeRunningMean } from './rankFilters.ts'
import {
  countRangeBins,
  trimFrameRange,
  type GridRegion,
  type TimeFrequencyGrid,
} from './timeFrequencyGrid.ts'

/** One side may be this much stronger than the other. */
const TOLERANCE = 3

/** Of the band. Farther away, the two sides meet around its ends, and one neighbour would lie on both. */
const FARTHEST_MIRROR = 0.35

/** The most that sidelobes can have at a distance, as a share of the signal's peak. */
const getSidelobeBound = (distance: number, half: number) => Math.min(0.25, 0.5 * (half / distance) ** 2)

interface Sidelobes {
  /** At each distance from the centre. */
  lasting: Float32Array
  /** From here on, what lies on both sides is two neighbours. */
  wall: number
}

function estimateSteadySidelobes(
  grid: TimeFrequencyGrid,
  region: GridRegion,
  centre: number,
  half: number,
  reach: number,
): Sidelobes {
  const { size, floor, gain } = grid
  const slack = 1 + (half >> 3)
  const room = reach + slack
  const { means, frames } = grid.computeMeanSpectrum(grid.power, {
    ...trimFrameRange(region),
    low: centre - room,
    high: centre + room + 1,
  })
  const rise = gain[(region.first + region.end) >> 1]
  const noiseAt = (offset: number) => rise * floor[(centre + offset) & (size - 1)]
  let peak = 0
  for (let index = 0; index < means.length; index++) {
    means[index] -= noiseAt(index - room)
    if (Math.abs(index - room) <= half) peak = Math.max(peak, means[index])
  }
  const smooth = computeRunningMean(means, slack)
  const near = (offset: number) => smooth[room + offset]
  const lasting = new Float32Array(reach + 1)
  const uncertainty = 1.5 / Math.sqrt(frames * slack)
  let [valley, valleyAt, risen, recent] = [Infinity, 0, 0, 0]
  for (let distance = Math.floor(half / 2); distance <= reach; distance++) {
    const shared = Math.min(near(-distance), near(distance))
    const noise = Math.max(noiseAt(-distance), noiseAt(distance))
    if (shared > uncertainty * noise)
      lasting[distance] = Math.min(TOLERANCE * shared, peak * getSidelobeBound(distance, half))
    if (distance > Math.max(1.2 * half, FARTHEST_MIRROR * size))
      lasting[distance] = Math.min(lasting[distance], recent)
    else recent += (lasting[distance] - recent) / (1 + distance / 8)
    const level = Math.max(0, Math.min(means[room - distance], means[room + distance])) + noise
    if (level < valley) [valley, valleyAt] = [level, distance]
    risen = level > 3 * valley && frames > 2 ? risen + 1 : 0
    // A sidelobe is half as wide as the main lobe.
    if (risen <= Math.max(4, 1.3 * half)) continue
    for (let index = valleyAt; index <= reach; index++)
      lasting[index] = TOLERANCE * valley * (valleyAt / index) ** 2
    return { lasting, wall: valleyAt }
  }
  return { lasting, wall: reach }
}

/** One frame about a signal's centre. */
class Row {
  private readonly start: number
  private readonly gain: number
  private readonly plane: TimeFrequencyGrid
  private readonly centre: number

  constructor(plane: TimeFrequencyGrid, frame: number, centre: number) {
    this.plane = plane
    this.centre = centre
    this.start = frame * plane.size
    this.gain = plane.gain[frame]
  }

  powerAt(offset: number): number {
    return this.plane.power[this.start + ((this.centre + offset) & (this.plane.size - 1))]
  }

  noiseAt(offset: number): number {
    return this.gain * this.plane.floor[(this.centre + offset) & (this.plane.size - 1)]
  }

  explain(offset: number, skirt: number): void {
    const cell = this.start + ((this.centre + offset) & (this.plane.size - 1))
    const left = this.powerAt(offset) / (this.noiseAt(offset) + skirt)
    if (left < this.plane.residual[cell]) this.plane.residual[cell] = left
  }

  /** The mean above the noise that both sides have between two distances, or 0 where it could be chance. */
  shared(near: number, far: number): number {
    let lower = 0
    let upper = 0
    for (let distance = near; distance < far; distance++) {
      lower += this.powerAt(-distance) - this.noiseAt(-distance)
      upper += this.powerAt(distance) - this.noiseAt(distance)
    }
    const least = Math.min(lower, upper) / (far - near)
    return least > (1.5 * Math.min(this.noiseAt(-near), this.noiseAt(near))) / Math.sqrt(far - near)
      ? least
      : 0
  }

  /** Explains what this frame alone holds, out to `limit`: clicks, and the lines of a repeating pattern. */
  explainPassing(half: number, limit: number, peak: number): void {
    for (
      let near = Math.floor(half), far, misses = 0, before = Infinity;
      near < limit && misses < 2;
      near = far
    ) {
      far = Math.min(limit + 1, near + Math.max(4, near >> 1))
      const mirrors = far <= FARTHEST_MIRROR * this.plane.size
      const shared = Math.min(this.shared(near, far), mirrors ? Infinity : before)
      before = shared
      misses = shared ? 0 : misses + 1
      for (let distance = near; shared && distance < far; distance++) {
        const bound = peak * getSidelobeBound(distance, half)
        const smooth = (TOLERANCE * shared * near * far) / (distance * distance)
        for (let offset = -distance; offset <= distance; offset += 2 * distance) {
          const line = mirrors
            ? Math.max(this.powerAt(-offset - 1), this.powerAt(-offset), this.powerAt(1 - offset))
            : 0
          this.explain(offset, Math.min(bound, Math.max(smooth, line)))
        }
      }
    }
  }
}

/** The centre of a region's power, in bins. */
function computeCentroid(grid: TimeFrequencyGrid, region: GridRegion): number {
  const { means } = grid.computeMeanSpectrum(grid.power, region, 2 ** 14)
  return region.low + sum(means.map((value, index) => value * index)) / sum(means)
}

/** Removes a region's sidelobes from the grid's residual. */
export function maskSidelobes(grid: TimeFrequencyGrid, region: GridRegion): void {
  const { size, power, minFloor } = grid
  const [first, end] = [Math.max(0, region.first - 2), Math.min(grid.frames, region.end + 2)]
  const peaks = new Float32Array(end - first + 2)
  for (let frame = first; frame < end; frame++) {
    let peak = 0
    for (let cell = frame * size + region.low; cell < frame * size + region.high; cell++)
      if (power[cell] > peak) peak = power[cell]
    peaks[frame - first + 1] = peak
  }
  const middle = (region.low + region.high - 1) / 2
  const centre = Math.round(countRangeBins(region) > 16 ? middle : computeCentroid(grid, region) || middle)
  const half = Math.max(2, countRangeBins(region) / 2)
  const reach = Math.min(
    size / 2,
    Math.ceil(half * Math.max(2, Math.sqrt((3 * Math.max(...peaks)) / minFloor))),
  )
  const { lasting, wall } = estimateSteadySidelobes(grid, region, centre, half, reach)
  const lasts = Int32Array.from(lasting.keys()).filter((distance) => lasting[distance] > 0.3 * minFloor)

  for (let frame = first; frame < end; frame++) {
    const row = new Row(grid, frame, centre)
    for (let index = 0; index < lasts.length && frame >= region.first - 1 && frame <= region.end; index++) {
      row.explain(lasts[index], lasting[lasts[index]])
      row.explain(-lasts[index], lasting[lasts[index]])
    }
    const keys = frame < region.first + 2 || frame >= region.end - 2
    const peak = Math.max(peaks[frame - first], peaks[frame - first + 1], peaks[frame - first + 2])
    row.explainPassing(half, keys ? reach : wall, peak)
  }
}

/** Zeroes the region's residual, and attenuates the adjacent frames according to `level`. */
export function cancelRegion(grid: TimeFrequencyGrid, region: GridRegion, level: number): void {
  const { size, residual } = grid
  for (let frame = Math.max(0, region.first - 1); frame <= region.end && frame < grid.frames; frame++) {
    const [from, to] = [frame * size + region.low, frame * size + region.high]
    if (frame >= region.first && frame < region.end) residual.fill(0, from, to)
    else for (let cell = from; cell < to; cell++) residual[cell] /= 1 + 0.3 * level
  }
}
