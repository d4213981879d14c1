// A receiver's DC offset is a spectral line at its centre frequency, which would fill the gaps of a burst there.
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { mean, median } from '../../common/statistics.ts'
import { computeMeanPower, deinterleaveIq } from '../signal.ts'
import type { SampleSource } from '../types.ts'

export type DcOffset = [i: number, q: number]

const BLOCKS = 8
const MAX_BLOCK_SAMPLES = 512
const MIN_BLOCK_SAMPLES = 8

/** Of a pause, in blocks, so that the tail of another burst does not count. */
function estimateMedianOffset(values: Float32Array, block: number): DcOffset {
  const [i, q] = [0, 1].map((part) =>
    median(
      Array.from({ length: BLOCKS }, (_, index) => {
        let sum = 0
        for (let sample = index * block; sample < (index + 1) * block; sample++)
          sum += values[2 * sample + part]
        return sum / block
      }),
    ),
  )
  return [i, q]
}

/** As seen just before or after the box, whichever is less. Zero if there is no pause, or the box is far from it. */
export function estimateDcOffset(
  source: SampleSource,
  { sampleStart, sampleCount, lower, upper }: Box,
): DcOffset {
  const width = upper - lower
  if (lower > width || upper < -width) return [0, 0]
  const end = sampleStart + sampleCount
  const estimates = [sampleStart, source.samples - end].flatMap((available, side) => {
    const block = Math.min(MAX_BLOCK_SAMPLES, Math.floor(available / BLOCKS))
    if (block < MIN_BLOCK_SAMPLES) return []
    return [
      estimateMedianOffset(source.read(side ? end : sampleStart - BLOCKS * block, BLOCKS * block), block),
    ]
  })
  return (
    estimates
      .filter(([i, q]) => Number.isFinite(i + q))
      .sort((a, b) => Math.hypot(...a) - Math.hypot(...b))[0] ?? [0, 0]
  )
}

const STEADY_PROBE_COUNT = 32

/** The offset of a whole recording, if it is steady and stronger than the rest of most samples; otherwise zero. */
export function estimateStrongDcOffset(source: SampleSource): DcOffset {
  const probes = Array.from({ length: STEADY_PROBE_COUNT }, (_, probe) =>
    deinterleaveIq(source.read(Math.floor((probe * source.samples) / STEADY_PROBE_COUNT), 128)),
  ).map((signal) => ({ i: mean(signal.i), q: mean(signal.q), power: computeMeanPower(signal) }))
  const [i, q] = [median(probes.map(({ i }) => i)), median(probes.map(({ q }) => q))]
  const matches = probes.filter((probe) => Math.hypot(probe.i - i, probe.q - q) < 0.2 * Math.hypot(i, q))
  const isStrong = i * i + q * q > 0.3 * median(probes.map(({ power }) => power))
  return isStrong && matches.length > 0.85 * probes.length ? [i, q] : [0, 0]
}

export function removeDcOffset(source: SampleSource, [i, q]: DcOffset): SampleSource {
  if (i === 0 && q === 0) return source
  const read = (start: number, count: number) => {
    const values = source.read(start, count).slice()
    for (let index = 0; index < values.length; index += 2) {
      // Zeros are padding or a dropout, and have no offset.
      if (values[index] === 0 && values[index + 1] === 0) continue
      values[index] -= i
      values[index + 1] -= q
    }
    return values
  }
  return { samples: source.samples, complex: source.complex, read }
}
