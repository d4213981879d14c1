import { findTrueRuns } from './rankFilters.ts'
import type { TimeFrequencyGrid, FrameRange } from './timeFrequencyGrid.ts'

/** Frames that are averaged before quiet is told from busy. */
export const FRAMES_PER_GROUP = 8

/** The mean spectrum of a few frames. */
export interface FrameGroup extends FrameRange {
  means: Float32Array
}

function average(power: Float32Array, first: number, end: number, means: Float32Array): void {
  const size = means.length
  const share = 1 / (end - first)
  for (let bin = 0; bin < size; bin += 2) {
    let even = 0
    let odd = 0
    for (let cell = first * size + bin; cell < end * size; cell += size) {
      even += power[cell]
      odd += power[cell + 1]
    }
    means[bin] = share * even
    means[bin + 1] = share * odd
  }
}

/** Zeros are a dropout or padding, not quiet, so frames that touch them are left out. */
export function averageFrameGroups(grid: TimeFrequencyGrid, isMasked?: Uint8Array): FrameGroup[] {
  const { size, frames, power, peaks } = grid
  const usable = (frame: number) =>
    !grid.isEdgeFrame(frame) &&
    !isMasked?.[frame] &&
    [-2, -1, 0, 1, 2].every((step) => frame + step >= frames || peaks[frame + step] !== 0)
  let made = 0
  return findTrueRuns(frames, usable).flatMap(([start, stop]) => {
    const count = Math.floor((stop - start) / Math.min(FRAMES_PER_GROUP, Math.ceil(frames / 2)))
    return Array.from({ length: count }, (_, index) => {
      const [first, end] = [index, index + 1].map(
        (edge) => start + Math.round((edge * (stop - start)) / count),
      )
      const means = grid.getScratchBuffer(`group ${made++}`, size)
      average(power, first, end, means)
      return { first, end, means }
    })
  })
}

function addQuiet(
  means: Float32Array,
  levels: Float32Array,
  limit: number,
  totals: Float64Array,
  counts: Int32Array,
): void {
  for (let bin = 0; bin < means.length; bin++) {
    // Without a branch, which noise would keep mispredicting.
    const quiet = +(means[bin] <= limit * levels[bin])
    totals[bin] += quiet * means[bin]
    counts[bin] += quiet
  }
}

/** Each bin's level when it is quietest: from its minimum up, the mean of whatever lies within 3 dB. */
export function estimateMinimumLevels(groups: FrameGroup[], size: number): Float32Array {
  const levels = new Float32Array(size).fill(groups.length ? Infinity : 0)
  for (const { means } of groups)
    for (let bin = 0; bin < size; bin++) levels[bin] = Math.min(levels[bin], means[bin])
  for (const limit of groups.length ? [4, 2, 2] : []) {
    const [totals, counts] = [new Float64Array(size), new Int32Array(size)]
    for (const { means } of groups) addQuiet(means, levels, limit, totals, counts)
    // Few frames give a rough level, which is raised to be safe.
    for (let bin = 0; bin < size; bin++)
      levels[bin] = (totals[bin] / counts[bin]) * (1.02 + 0.25 / counts[bin])
  }
  return levels
}
