import { mean } from '../../common/statistics.ts'
import { nextPowerOfTwo, interpolatePeakFrequency, computePeriodogram } from '../fourier.ts'
import { squareSignal, type Signal } from '../signal.ts'

/** Over the mean of the spectrum around it. */
const MIN_LINE_PROMINENCE = 18

/**
 * The frequency of a carrier within `reach` of 0, from its own line or from the line that a power of the signal has
 * at a multiple of it. 0 where there is none.
 */
export function estimateCarrierOffset(signal: Signal, reach: number): number {
  const size = nextPowerOfTwo(signal.i.length)
  for (let order = 1, raised = signal; order <= 8; order *= 2, raised = squareSignal(raised, true)) {
    const power = computePeriodogram(raised, size)
    const bins = Math.floor(order * reach * size)
    const near = Float32Array.from(
      { length: 2 * bins + 1 },
      (_, index) => power[(index - bins + size) % size],
    )
    const peak = near.indexOf(Math.max(...near))
    if (near[peak] > MIN_LINE_PROMINENCE * mean(near))
      return interpolatePeakFrequency(power, (peak - bins + size) % size) / order
  }
  return 0
}
