import { computeMeanResidual } from './cfar.ts'
import {
  countRangeBins,
  type GridRegion,
  type TimeFrequencyGrid,
  type FrameRange,
} from './timeFrequencyGrid.ts'

/** What is this far under a signal counts as its background. The signal then ends 13 dB down. */
const BACKGROUND = 0.01
/** In nats: the evidence against a signal at which the search for more of it ends. */
const STOP_THRESHOLD_NATS = 12

/** The log-likelihood ratio of one power, for a Gaussian signal of `level` in noise of `noise`. */
export function createLogLikelihoodRatio(level: number, noise: number): (power: number) => number {
  const slope = level / (noise * (noise + level))
  const cost = Math.log1p(level / noise)
  return (power) => slope * power - cost
}

/** The frames for which a band stays on, from the strongest frame of `region` outward. */
export function estimateFrameRange(grid: TimeFrequencyGrid, region: GridRegion): FrameRange {
  const { residual, power, gain } = grid
  const level = Math.max(0.1, computeMeanResidual(grid, region) - 1)
  const evidence = createLogLikelihoodRatio(level, 1 + BACKGROUND * level)
  const independent = Math.max(1, countRangeBins(region) / 2)
  const floor = grid.computeBandMean(grid.floor, 0, region)
  // A frame that a stronger signal hides is evidence neither way.
  const scoreFrame = (frame: number) => {
    const open = evidence(grid.computeBandMean(residual, frame, region))
    if (open >= 0) return independent * open
    return (
      independent * Math.min(0, evidence(grid.computeBandMean(power, frame, region) / (gain[frame] * floor)))
    )
  }
  let [anchor, highest] = [region.first, -1]
  const stride = Math.ceil((region.end - region.first) / 128)
  for (let frame = region.first; frame < region.end; frame += stride) {
    const value = grid.computeBandMean(residual, frame, region)
    if (value > highest) [anchor, highest] = [frame, value]
  }
  const findLastActiveFrame = (step: number) => {
    let last = anchor
    for (
      let frame = anchor + step, sum = 0;
      frame >= 0 && frame < grid.frames && sum > -STOP_THRESHOLD_NATS;
      frame += step
    ) {
      sum += scoreFrame(frame)
      if (sum > 0) [last, sum] = [frame, 0]
    }
    return last
  }
  return { first: findLastActiveFrame(-1), end: findLastActiveFrame(1) + 1 }
}

/** The intersection over union of two frame ranges. */
export const computeFrameIou = (a: FrameRange, b: FrameRange) =>
  (Math.min(a.end, b.end) - Math.max(a.first, b.first)) /
  (Math.max(a.end, b.end) - Math.min(a.first, b.first))
