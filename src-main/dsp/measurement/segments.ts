import type { Box } from '../../../src-preload/contract/types/bursts.ts'

export type SampleRange = Pick<Box, 'sampleStart' | 'sampleCount'>

/** Bounds the work on a very narrow signal in a very wide recording. In input samples, for one pass over a burst. */
const MAX_READ_SAMPLES = 2 ** 24

/**
 * Up to `maxCount` evenly spaced segments of `length` samples at `rate`, which overlap only to reach the burst's
 * end. A shorter burst gives one shorter segment. Starts are in input samples.
 */
export function planSegments(
  { sampleStart, sampleCount }: SampleRange,
  rate: number,
  length: number,
  maxCount: number,
) {
  const available = Math.floor(sampleCount * rate)
  const size = Math.max(1, Math.min(length, available, Math.floor(MAX_READ_SAMPLES * rate)))
  const count = Math.max(
    1,
    Math.min(maxCount, Math.ceil(available / size - 0.25), Math.floor((MAX_READ_SAMPLES * rate) / size)),
  )
  const slack = Math.max(0, sampleCount - size / rate)
  return Array.from({ length: count }, (_, index) => ({
    start: sampleStart + Math.floor(slack * (count === 1 ? 0.5 : index / (count - 1))),
    length: size,
    rate,
  }))
}
