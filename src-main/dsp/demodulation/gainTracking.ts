// Follows the height of OOK pulses through fades and the steps of a receiver's AGC.
import type { Detector } from './detectors.ts'
import type { SlicedTrace } from './slicer.ts'

/** In blocks on either side: gaps up to twice as long are bridged. */
const REACH = 8
/** Pulses below this multiple of the gaps' level, or this fraction of the strong pulses, are not followed. */
const [MIN_NOISE_RATIO, MIN_HEIGHT] = [4, 0.05]
/** Of the envelope: gaps take at least this share of the time. */
const GAP_QUANTILE = 0.15
/** Tracking is needed if this share of the keyed blocks lies below this fraction of the strong pulses. */
const [MIN_WEAK_SHARE, WEAK_HEIGHT] = [0.1, 0.65]

/** The sliding maximum, or with `sign` −1 the sliding minimum. */
function dilateValues(values: Float32Array, sign: 1 | -1): Float32Array {
  const result = new Float32Array(values.length)
  for (let index = 0; index < values.length; index++) {
    const end = Math.min(values.length, index + REACH + 1)
    let extreme = -Infinity
    for (let other = Math.max(0, index - REACH); other < end; other++)
      if (sign * values[other] > extreme) extreme = sign * values[other]
    result[index] = sign * extreme
  }
  return result
}

/**
 * The pulse height in each block of `blockLength` samples, or null if one threshold serves the whole burst.
 * A morphological closing bridges the gaps and keeps steps sharp.
 */
export function trackPulseHeight(
  detect: Detector,
  length: number,
  blockLength: number,
  { levels, smoothing }: SlicedTrace,
) {
  const blocks = new Float32Array(Math.ceil(length / blockLength))
  const width = Math.max(smoothing, blockLength >> 1)
  for (let index = 0; index < length; index += Math.max(1, blockLength >> 2)) {
    const block = Math.floor(index / blockLength)
    blocks[block] = Math.max(blocks[block], detect(index, width))
  }
  const strongHeight = levels.lowest + levels.spacing
  const gapLevel = blocks.map((_, block) => detect(block * blockLength, width)).sort()[
    Math.floor(GAP_QUANTILE * blocks.length)
  ]
  const minHeight = Math.max(MIN_HEIGHT * strongHeight, MIN_NOISE_RATIO * gapLevel)
  const heights = dilateValues(dilateValues(blocks, 1), -1)
  const keyed = heights.filter((height) => height > minHeight)
  if (keyed.filter((height) => height < WEAK_HEIGHT * strongHeight).length <= MIN_WEAK_SHARE * keyed.length)
    return null
  // A block at the edge of a packet holds only a part of a pulse.
  return heights.map((height, index) =>
    height > minHeight
      ? Math.max(height, Math.min(heights[index - 1] ?? 0, heights[index + 1] ?? 0))
      : strongHeight,
  )
}
