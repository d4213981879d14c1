import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { argMax, median, sum } from '../../common/statistics.ts'
import { extractSubband } from '../measurement/subband.ts'
import { computeKurtosis } from '../signal.ts'
import type { SampleSource } from '../types.ts'

const MIN_LINE_SHARE = 0.95
const MAX_KURTOSIS = 1.3

/** Whether all that stands above the noise in a box is one steady line. */
export function isBareCarrier(source: SampleSource, box: Box): boolean {
  const { signal, spectrum } = extractSubband(source, box, 2 ** 12)
  const [floor, peak] = [median(spectrum), argMax(spectrum)]
  const excess = spectrum.map((power) => power - floor)
  const line = sum(excess.subarray(Math.max(0, peak - 3), peak + 4))
  return (
    line > MIN_LINE_SHARE * Math.max(sum(excess), 0.8 * sum(spectrum)) &&
    computeKurtosis(signal) < MAX_KURTOSIS
  )
}
