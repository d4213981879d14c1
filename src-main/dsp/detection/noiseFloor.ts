// Noise floor estimation for every grid cell: a spectrum over frequency, times a gain over time.
import { argMax, median, quantile } from '../../common/statistics.ts'
import { suppressDcOffset } from './dcOffset.ts'
import {
  FRAMES_PER_GROUP,
  averageFrameGroups,
  estimateMinimumLevels,
  type FrameGroup,
} from './minimumStatistics.ts'
import { hasModulation } from './modulationTests.ts'
import { applyMorphologicalOpening, computeRunningMedian, findTrueRuns } from './rankFilters.ts'
import {
  getBasebandFftSize,
  countRangeBins,
  WINDOW_POWER,
  type BinRange,
  type TimeFrequencyGrid,
} from './timeFrequencyGrid.ts'

/** Under the strongest cell of a frame. Beyond it lie the products of rounding and of the receiver itself. */
const DYNAMIC_RANGE = 1e-7
/** Under the passband. Beyond it lies the window's own leakage, which is not independent from bin to bin. */
const DEEPEST_STOPBAND = 1e-5
const PASSBAND_DEPTH = 1e-3
const EXAMINED_SAMPLES = 2 ** 14
/** In groups. Noise that rises across the band for longer is a change of gain. */
const LONGEST_NOISE_BURST = 8

/** Fills the grid's powers and peaks. A frame too strong to hold is corrupt, and reads as zero. */
export function measurePower({ size, frames, spectra, power, peaks, totals }: TimeFrequencyGrid): void {
  for (let frame = 0; frame < frames; frame++) {
    let peak = 0
    let total = 0
    for (let cell = frame * size, end = cell + size; cell < end; cell++) {
      const value = spectra[2 * cell] * spectra[2 * cell] + spectra[2 * cell + 1] * spectra[2 * cell + 1]
      power[cell] = value
      total += value
      if (value > peak) peak = value
    }
    const isValid = peak < 1e34 && power[frame * size] >= 0
    peaks[frame] = isValid ? peak : 0
    totals[frame] = isValid ? total : 0
    if (isValid) continue
    power.fill(0, frame * size, (frame + 1) * size)
    spectra.fill(0, 2 * frame * size, 2 * (frame + 1) * size)
  }
}

/** Half the noise of rounding to the smallest step between samples. It matters where noise is too weak to dither. */
function estimateQuantisationNoise(grid: TimeFrequencyGrid): number {
  let step = Infinity
  for (const frame of [argMax(grid.peaks.subarray(0, grid.frames)), grid.frames >> 1]) {
    const values = grid.source.read(Math.max(0, grid.frameToSample(frame - 1)), 2 * grid.size)
    for (let index = 2; index < values.length; index++)
      step = Math.min(step, Math.abs(values[index] - values[index - 2]) || step)
  }
  return step < Infinity ? (step ** 2 / 24) * WINDOW_POWER * grid.size : 0
}

/** Looks for modulation where a band is quietest, with what stands out of `level` taken away. */
function isModulated(
  grid: TimeFrequencyGrid,
  band: BinRange,
  groups: FrameGroup[],
  level: (bin: number) => number,
): boolean {
  const bins = getBasebandFftSize(2 * countRangeBins(band))
  const groupCount = Math.min(
    Math.ceil(0.6 * groups.length),
    Math.ceil((2 * EXAMINED_SAMPLES) / bins / FRAMES_PER_GROUP),
  )
  const totals = [0]
  for (const { first } of groups)
    totals.push(totals[totals.length - 1] + grid.computeBandMean(grid.power, first, band))
  const quietest = argMax(totals.slice(groupCount).map((total, index) => totals[index] - total))
  const { first } = groups[quietest]
  const end = Math.min(groups[quietest + groupCount - 1].end, first + (2 * EXAMINED_SAMPLES) / bins + 1)
  const signal = grid.extractBaseband(
    { ...band, first, end },
    bins,
    (cell, bin) => grid.power[cell] < 12 * level(bin),
  )
  return hasModulation(
    signal,
    countRangeBins(band) / bins,
    countRangeBins(band) > 0.4 * grid.size ? 1.3 : 1.85,
  )
}

/** The level of the noise in a receiver's passband, if a narrower signal stands on it, and otherwise 0. */
function findShelf(levels: Float64Array): number {
  const sorted = levels.toSorted()
  const [lower, middle, top] = [0.3, 0.6, 0.92].map((share) => quantile(sorted, share))
  return levels.length > 32 && top > 4 * middle && middle < 8 * lower ? middle : 0
}

/** Lowers the floor under the spectral peaks that are continuous signals, from narrow to wide. */
function removeCarriers(grid: TimeFrequencyGrid, minimumLevels: Float32Array, groups: FrameGroup[]): void {
  const { size, floor } = grid
  const level = (bin: number) => (minimumLevels[bin] > 2.5 * floor[bin] ? 0 : floor[bin])
  const widths = [0.75 * size, size]
  for (let width = size / 2; width >= 16; width /= 2) widths.unshift(width)
  for (const width of widths) {
    const base = applyMorphologicalOpening(floor, width)
    const heights = floor.map((value, bin) => Math.log(value / base[bin]))
    for (const [low, high] of findTrueRuns(size, (bin) => heights[bin] > 0.15)) {
      const peakHeights = heights.subarray(low, high)
      const height = peakHeights[argMax(peakHeights)]
      const [foot, top] = [0.25, 0.7].map(
        (share) => peakHeights.filter((value) => value > share * height).length,
      )
      // Where the foot is as wide as the opening, this is only the top of something wider.
      if (height < Math.log(2) || high <= grid.lowestBin || (foot > 0.7 * width && width < size)) continue
      const centred = Math.abs(low + high - size) < 0.25 * (high - low) + 4
      const narrow = !centred && foot <= Math.min(16, size / 16)
      const walled = !centred && foot < 1.4 * top && foot < 0.3 * size
      const band = { low: Math.max(low, grid.lowestBin), high }
      if (!narrow && !walled && !isModulated(grid, band, groups, level)) continue
      floor.set(base.subarray(low, high), low)
    }
  }
}

/** Where a continuous signal stands on the sloping noise of an audio passband, that noise is the floor. */
function raiseFloorToShelf(grid: TimeFrequencyGrid, minimumLevels: Float32Array): void {
  const { size, floor, lowestBin } = grid
  const peak = lowestBin + argMax(minimumLevels.subarray(lowestBin))
  const isInPassband = (bin: number) =>
    bin >= lowestBin && minimumLevels[bin] > PASSBAND_DEPTH * minimumLevels[peak]
  const [low, high] = findTrueRuns(size, isInPassband).find(([from, to]) => from <= peak && peak < to) ?? [
    0, 0,
  ]
  if (high - low < 32 || high === size) return
  const { means } = grid.computeMeanSpectrum(grid.power, { low, high, first: 0, end: grid.frames })
  const strongest = argMax(means)
  if (means[strongest] > 8 * minimumLevels[low + strongest]) return
  const shelf = findShelf(means)
  means.forEach((power, index) => (floor[low + index] = Math.max(floor[low + index], Math.min(power, shelf))))
}

/** Follows noise that rises across the passband and stays. */
function trackGain(grid: TimeFrequencyGrid, shape: Float32Array, groups: FrameGroup[]): void {
  const { size, gain, lowestBin } = grid
  gain.fill(1)
  if (groups.length < 2 * LONGEST_NOISE_BURST) return
  const passband = median(shape) / 4
  const bins = [...shape.keys()].filter((bin) => shape[bin] >= passband && bin % Math.ceil(size / 96) === 0)
  const ratios = new Float32Array(bins.length)
  const rises = groups.map(({ means }) => {
    bins.forEach((bin, index) => (ratios[index] = means[bin] / shape[bin]))
    // For the mean of a group of noise, this quantile is 0.64.
    return quantile(ratios.sort(), 0.15) / 0.64
  })
  // A rise at either end may go on beyond the grid.
  const endless = new Array<number>(LONGEST_NOISE_BURST - 1).fill(Infinity)
  const lasting = applyMorphologicalOpening(Float32Array.from([...rises, ...endless]), LONGEST_NOISE_BURST)
  for (const [first, end] of findTrueRuns(groups.length, (index) => lasting[index] > 1.15)) {
    const rise = median(lasting.subarray(first, end))
    const raised = groups.slice(first, end)
    if (rise > 2 && isModulated(grid, { low: lowestBin, high: size }, raised, (bin) => rise * shape[bin]))
      continue
    raised.forEach((group, index) => {
      const until = Math.min(grid.frames, group.end + FRAMES_PER_GROUP + 2)
      for (let frame = Math.max(0, group.first - FRAMES_PER_GROUP - 2); frame < until; frame++)
        gain[frame] = Math.max(gain[frame], 1.1 * lasting[first + index])
    })
  }
}

/** Fills `floor`, `gain` and `residual` from `power`. The frames in `isMasked` do not show the noise. */
export function normaliseByNoiseFloor(grid: TimeFrequencyGrid, isMasked: Uint8Array): void {
  const { size, frames, floor, gain, power, residual, peaks } = grid
  const unmasked = averageFrameGroups(grid, isMasked)
  const groups = unmasked.length >= 3 ? unmasked : averageFrameGroups(grid)
  const minimumLevels = estimateMinimumLevels(groups, size)
  const smooth = computeRunningMedian(minimumLevels, Math.min(4, size / 8))
  const live = peaks.subarray(0, frames).filter((peak) => peak > 0)
  const lowest = Math.max(
    estimateQuantisationNoise(grid),
    DEEPEST_STOPBAND * quantile(smooth.toSorted(), 0.6),
    live.length ? (DYNAMIC_RANGE / 10) * median(live) : 1,
  )
  const shape = smooth.map((level) => Math.max(level, lowest))
  floor.set(shape)
  if (groups.length) removeCarriers(grid, minimumLevels, groups)
  if (!grid.source.complex) raiseFloorToShelf(grid, minimumLevels)
  trackGain(grid, shape, groups)
  suppressDcOffset(grid, groups, minimumLevels, shape)
  grid.minFloor = Math.min(...floor)
  for (let frame = 0; frame < frames; frame++) {
    const [row, rise, products] = [frame * size, gain[frame], DYNAMIC_RANGE * peaks[frame]]
    if (grid.isEdgeFrame(frame)) residual.fill(0, row, row + size)
    else
      for (let bin = 0; bin < size; bin++)
        residual[row + bin] = power[row + bin] / (rise * floor[bin] + products)
  }
}
