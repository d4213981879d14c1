// The DC offset of a direct-conversion receiver, which is no signal, but may have one on top of it.
import { mean, sum } from '../../common/statistics.ts'
import { computeKurtosis, computeMeanPower } from '../signal.ts'
import { estimateMinimumLevels, type FrameGroup } from './minimumStatistics.ts'
import {
  getBasebandFftSize,
  countRangeBins,
  type GridRegion,
  type TimeFrequencyGrid,
} from './timeFrequencyGrid.ts'

const HALF_WIDTH_BINS = 2
/** What is left of a DC offset comes and goes, so its quietest level understates it. */
const TOLERANCE = 4

/** A DC offset is constant, or wanders like noise. A carrier tuned to the centre keeps its strength, but turns or is keyed. */
function isCarrier(grid: TimeFrequencyGrid, region: GridRegion): boolean {
  const signal = grid.extractBaseband(region, getBasebandFftSize(countRangeBins(region)))
  const power = computeMeanPower(signal)
  const constant = mean(signal.i) ** 2 + mean(signal.q) ** 2
  const noise = sum(grid.floor.subarray(region.low, region.high))
  return grid.source.complex && computeKurtosis(signal) < 1.3 && power - constant > 0.08 * power + 3 * noise
}

/** Takes a bin's mean in the `idleGroups` out of every frame but those of zeros. */
function subtractBinMean(
  { size, frames, spectra, power, peaks }: TimeFrequencyGrid,
  bin: number,
  idleGroups: FrameGroup[],
): void {
  const cells = idleGroups.flatMap(({ first, end }) =>
    Array.from({ length: end - first }, (_, index) => (first + index) * size + bin),
  )
  const [real, imaginary] = [0, 1].map((part) => mean(cells.map((cell) => spectra[2 * cell + part])))
  for (let frame = 0, cell = bin; frame < frames; frame++, cell += size) {
    if (peaks[frame])
      power[cell] = (spectra[2 * cell] -= real) ** 2 + (spectra[2 * cell + 1] -= imaginary) ** 2
  }
}

/** Subtracts the steady part of a DC offset, and raises the floor over the rest. `shape` is the floor without it. */
export function suppressDcOffset(
  grid: TimeFrequencyGrid,
  groups: FrameGroup[],
  minimumLevels: Float32Array,
  shape: Float32Array,
): void {
  const centre = grid.size / 2
  grid.hasDcOffset = false
  // A line on top of a continuous signal is taken for its carrier.
  if (minimumLevels[centre] <= 2 * shape[centre] || grid.floor[centre] < shape[centre] / 2) return
  const band = { low: centre - HALF_WIDTH_BINS, high: centre + HALF_WIDTH_BINS + 1 }
  if (isCarrier(grid, { ...band, first: groups[0].first, end: groups[groups.length - 1].end })) return
  const idleGroups = groups.filter(({ means }) => means[centre] <= 2 * minimumLevels[centre])
  grid.hasDcOffset = true
  // Under a Hann window, a constant fills three bins.
  for (const bin of [centre - 1, centre, centre + 1]) subtractBinMean(grid, bin, idleGroups)
  const rest = idleGroups.map((group) => ({
    ...group,
    means: Float32Array.from(grid.computeMeanSpectrum(grid.power, { ...group, ...band }).means),
  }))
  estimateMinimumLevels(rest, countRangeBins(band)).forEach((level, index) => {
    if (level > 2 * shape[band.low + index]) grid.floor[band.low + index] = TOLERANCE * level
  })
}
