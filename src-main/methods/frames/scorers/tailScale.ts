// Puts one class's evidence on the scale of a standard normal, matched at its median, 5% point and 0.5% point.
import { quantile } from '../../../common/statistics.ts'

const NEAR = { share: 0.05, deviations: 1.645 }
const FAR = { share: 0.005, deviations: 2.576 }
export const TAIL_SCALE_SIZE = 3

/**
 * Both lists ascend. Training frames score higher than held-out ones, so they only help to find the far tail.
 * Evidence on which a few known frames have extreme values, such as those at the start of a burst, then counts for less.
 */
export function fitTailScale(heldOut: Float32Array, training: Float32Array): number[] {
  const middle = quantile(heldOut, 0.5)
  const unit = (middle - quantile(heldOut, NEAR.share)) / NEAR.deviations + 1e-3
  const far = (middle - Math.min(quantile(heldOut, FAR.share), quantile(training, FAR.share))) / unit
  return [
    middle,
    unit,
    (FAR.deviations - NEAR.deviations) / (Math.max(far, FAR.deviations) - NEAR.deviations),
  ]
}

export function applyTailScale([middle, unit, tailSlope]: Float32Array, value: number): number {
  const deviations = (value - middle) / unit
  return deviations > -NEAR.deviations
    ? deviations
    : (deviations + NEAR.deviations) * tailSlope - NEAR.deviations
}
