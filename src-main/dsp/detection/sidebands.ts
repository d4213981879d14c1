import { argMax, mean, sum } from '../../common/statistics.ts'
import { computePowerWeightedLevel, TONE_LEAKAGE_BINS, computeSpectralProfile } from './bandEdges.ts'
import { computeFrameIou, estimateFrameRange } from './timeEdges.ts'
import {
  countRangeFrames,
  trimFrameRange,
  type BinRange,
  type GridRegion,
  type TimeFrequencyGrid,
  type FrameRange,
} from './timeFrequencyGrid.ts'

const COMPARED_FRAMES = 128

/**
 * Whether the bins between two distances from a carrier mirror each other, as its own sidebands do: their product,
 * against the carrier's phase, is real and as large as their powers. That of two neighbours has any phase, or none.
 * `excess` is the geometric mean of the two sides' powers above the noise.
 */
function areSidebandsSymmetric(
  grid: TimeFrequencyGrid,
  span: FrameRange,
  centre: number,
  [near, far]: number[],
  excess: number,
): boolean {
  const { size, spectra, power } = grid
  const { means } = grid.computeMeanSpectrum(power, { ...span, low: centre - 1, high: centre + 2 }, 2 ** 9)
  // A carrier between two bins mirrors about their border.
  const beside = means[2] > means[0] ? 1 : -1
  const shift = means[1 + beside] > 0.5 * means[1] ? beside : 0
  const product = (a: number, b: number) => [
    spectra[2 * a] * spectra[2 * b] - spectra[2 * a + 1] * spectra[2 * b + 1],
    spectra[2 * a] * spectra[2 * b + 1] + spectra[2 * a + 1] * spectra[2 * b],
  ]
  let [real, imaginary, weight, scatter] = [0, 0, 0, 0]
  for (
    let frame = span.first;
    frame < span.end;
    frame += Math.ceil(countRangeFrames(span) / COMPARED_FRAMES)
  ) {
    const cell = frame * size + centre
    const [carrierI, carrierQ] = product(cell, cell + shift)
    let [i, q] = [0, 0]
    for (let distance = near; distance < far; distance++) {
      const pair = product(cell - distance, cell + shift + distance)
      i += pair[0]
      q += pair[1]
    }
    real += i * carrierI + q * carrierQ
    imaginary += q * carrierI - i * carrierQ
    weight += Math.hypot(carrierI, carrierQ)
    scatter += (q * carrierI - i * carrierQ) ** 2
  }
  const uncertainty = Math.sqrt(scatter)
  return (
    Math.abs(real) + uncertainty > 0.5 * excess * weight &&
    Math.abs(imaginary) < 0.3 * Math.abs(real) + 2 * uncertainty
  )
}

/** Widens a carrier's band to the sidebands that lie alike on both sides of it, as those of AM do. */
export function includeSidebands(grid: TimeFrequencyGrid, region: GridRegion): BinRange {
  const core = grid.computeMeanSpectrum(grid.power, region, 2 ** 14).means
  const peak = argMax(core)
  const carrier = sum(core.subarray(Math.max(0, peak - 2), peak + 3))
  const centre = region.low + peak
  const maxOffset = Math.min(centre - grid.lowestBin, grid.size - 1 - centre, grid.size >> 2)
  if (carrier < 0.4 * sum(core) || maxOffset < 2 * TONE_LEAKAGE_BINS || countRangeFrames(region) < 4)
    return region

  const inner = {
    ...trimFrameRange(region),
    low: centre - maxOffset,
    high: centre + maxOffset + 1,
  }
  const { excess, noise, frames } = computeSpectralProfile(grid, inner)
  const lower = excess.subarray(0, maxOffset + 1).toReversed()
  const upper = excess.subarray(maxOffset)
  const steps: { distance: number; matched: number }[] = []
  let [matched, unmatched, before] = [0, 0, Infinity]
  for (let near = TONE_LEAKAGE_BINS - 1, far; near < maxOffset; near = far) {
    far = Math.min(maxOffset, near + Math.max(4, near >> 3))
    const sides = [lower, upper].map((side) => Math.max(0, sum(side.subarray(near, far))))
    const [weaker, stronger] = [Math.min(...sides), Math.max(...sides)]
    const uncertainty =
      Math.max(noise[maxOffset + near], noise[maxOffset - near]) *
      (far - near) *
      (0.3 + 6 / Math.sqrt(frames * (far - near)))
    const spanAt = (low: number) => estimateFrameRange(grid, { ...inner, low, high: low + far - near })
    // Beyond a gap they could be two other signals, so they must also be on together.
    const adjoins = near === (steps.at(-1)?.distance ?? TONE_LEAKAGE_BINS - 1)
    const joined = () => adjoins || computeFrameIou(spanAt(centre - far + 1), spanAt(centre + near)) > 0.8
    const rises = stronger / (far - near) > 1.5 * before
    before = stronger / (far - near)
    if (weaker > uncertainty && stronger < 3 * weaker && joined()) {
      matched += weaker + stronger
      if (!adjoins && matched > 1.5 * carrier) break
      const outside = centre + near >= region.high && centre - near < region.low
      const suspect = outside && (!adjoins || rises || weaker > 0.25 * carrier)
      if (suspect && !areSidebandsSymmetric(grid, inner, centre, [near, far], Math.sqrt(weaker * stronger)))
        break
      if (matched > 2 * unmatched) steps.push({ distance: far, matched })
    } else if (stronger > 2 * uncertainty) {
      // A signal that the carrier merely crosses ends on one side and goes on at the other.
      const goesOn =
        near <= 1.6 * (steps.at(-1)?.distance ?? 0) && stronger / (far - near) > (0.25 * matched) / near
      if (goesOn && stronger > 6 * weaker) return region
      unmatched += stronger
    }
  }
  const total = steps.at(-1)?.matched ?? 0
  const steady =
    countRangeFrames(region) >= 6 && isSteady(grid, { ...inner, low: centre - 2, high: centre + 3 })
  const reach = steps.find((step) => step.matched >= (steady ? 0.97 : 0.92) * total)?.distance
  if (!reach || total < (steady ? 0.001 : 0.2) * carrier) return region
  return { low: Math.min(region.low, centre - reach), high: Math.max(region.high, centre + reach + 1) }
}

function isSteady(grid: TimeFrequencyGrid, region: GridRegion): boolean {
  const powers = Float64Array.from({ length: countRangeFrames(region) }, (_, index) =>
    grid.computeBandMean(grid.power, region.first + index, region),
  )
  return computePowerWeightedLevel(powers) < 1.15 * mean(powers)
}
