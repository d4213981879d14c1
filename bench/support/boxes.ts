import type { SampleSource } from '../../src-main/dsp/types.ts'
import type { Box } from '../../src-preload/contract/types/bursts.ts'

export const createSampleSource = (values: Float32Array, complex = true): SampleSource => ({
  samples: values.length / 2,
  complex,
  read: (start, count) => values.subarray(2 * start, 2 * (start + count)),
})

const getEnd = (box: Box) => box.sampleStart + box.sampleCount
const getBandwidth = (box: Box) => box.upper - box.lower
const getTimeOverlap = (a: Box, b: Box) =>
  Math.min(getEnd(a), getEnd(b)) - Math.max(a.sampleStart, b.sampleStart)
const getBandOverlap = (a: Box, b: Box) => Math.min(a.upper, b.upper) - Math.max(a.lower, b.lower)

export const boxesOverlap = (a: Box, b: Box) => getTimeOverlap(a, b) > 0 && getBandOverlap(a, b) > 0

/** Both ends within 5% of the length, and half of the band or more in common. */
export function isCloseMatch(box: Box, truth: Box): boolean {
  const edgeError = Math.max(
    Math.abs(box.sampleStart - truth.sampleStart),
    Math.abs(getEnd(box) - getEnd(truth)),
  )
  return (
    edgeError <= 0.05 * truth.sampleCount &&
    getBandOverlap(box, truth) >= 0.5 * Math.max(getBandwidth(box), getBandwidth(truth))
  )
}

/** `found`: a box lies mostly on it. `whole`: that box alone touches it, and covers most of its time. `close`: and `isClose`. */
export function matchDetections(truth: Box, boxes: Box[]) {
  const overlapping = boxes.filter((box) => boxesOverlap(box, truth))
  const found = overlapping.some(
    (box) =>
      getTimeOverlap(box, truth) > 0.5 * box.sampleCount &&
      getBandOverlap(box, truth) > 0.25 * getBandwidth(box),
  )
  const whole =
    found && overlapping.length === 1 && getTimeOverlap(overlapping[0], truth) > 0.8 * truth.sampleCount
  return { found, whole, close: whole && isCloseMatch(overlapping[0], truth) }
}
