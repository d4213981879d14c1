import type { Box } from '../contract/types/bursts.ts'
import { getBoxEnd } from './tuning.ts'

export const computeBoxArea = ({ sampleCount, lower, upper }: Box) => sampleCount * (upper - lower)

const computeIntersection = (box: Box, other: Box) =>
  Math.max(0, Math.min(getBoxEnd(box), getBoxEnd(other)) - Math.max(box.sampleStart, other.sampleStart)) *
  Math.max(0, Math.min(box.upper, other.upper) - Math.max(box.lower, other.lower))

/** True if the intersection over union exceeds 0.5. */
export const isMatchingBox = (box: Box, other: Box) =>
  3 * computeIntersection(box, other) > computeBoxArea(box) + computeBoxArea(other)

/** True if more than half of `box` lies within `outer`. */
export const isMostlyInside = (box: Box, outer: Box) =>
  2 * computeIntersection(box, outer) > computeBoxArea(box)
