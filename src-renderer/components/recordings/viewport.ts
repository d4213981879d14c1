import { computed, shallowRef } from 'vue'
import type { Tuning } from '../../../src-preload/contract/bursts.ts'
import type { Box } from '../../../src-preload/contract/types/bursts.ts'
import { findCaptureSegment, getBoxEnd, getRecordingExtent } from '../../../src-preload/shared/tuning.ts'

/** A point on the spectrogram: a sample index, and a frequency in cycles per sample. */
export interface TimeFrequencyPoint {
  sample: number
  cycles: number
}

const MIN_SAMPLE_COUNT = 64
const MIN_BANDWIDTH = 2 ** -13

export const clamp = (value: number, low: number, high: number) => Math.max(low, Math.min(high, value))

export const getBoxBandwidth = ({ lower, upper }: Box) => upper - lower

export const getBoxCentre = (box: Box): TimeFrequencyPoint => ({
  sample: box.sampleStart + box.sampleCount / 2,
  cycles: (box.lower + box.upper) / 2,
})

export const getBoxCorners = (box: Box): [TimeFrequencyPoint, TimeFrequencyPoint] => [
  { sample: box.sampleStart, cycles: box.lower },
  { sample: getBoxEnd(box), cycles: box.upper },
]

/** The smallest box that contains the points. */
export function getBoundingBox(points: TimeFrequencyPoint[]): Box {
  const findExtremum = (pick: typeof Math.min, key: keyof TimeFrequencyPoint) =>
    points.reduce((best, point) => pick(best, point[key]), points[0][key])
  const sampleStart = findExtremum(Math.min, 'sample')
  return {
    sampleStart,
    sampleCount: findExtremum(Math.max, 'sample') - sampleStart,
    lower: findExtremum(Math.min, 'cycles'),
    upper: findExtremum(Math.max, 'cycles'),
  }
}

export const translateBox = (box: Box, samples: number, cycles: number): Box => ({
  ...box,
  sampleStart: box.sampleStart + samples,
  lower: box.lower + cycles,
  upper: box.upper + cycles,
})

/** Translates a box inside `bounds`, and shrinks it only if it is larger. */
export function constrainBox(bounds: Box, box: Box): Box {
  const sampleCount = Math.min(box.sampleCount, bounds.sampleCount)
  const height = Math.min(getBoxBandwidth(box), getBoxBandwidth(bounds))
  const lower = clamp(box.lower, bounds.lower, bounds.upper - height)
  return {
    sampleStart: clamp(box.sampleStart, bounds.sampleStart, getBoxEnd(bounds) - sampleCount),
    sampleCount,
    lower,
    upper: Math.min(lower + height, bounds.upper),
  }
}

/** Where a box may lie: a burst never reaches across a change of tuning. */
export function getCaptureBounds(tuning: Tuning, sample: number): Box {
  const { start, end } = findCaptureSegment(tuning, sample)
  return { ...getRecordingExtent(tuning), sampleStart: start, sampleCount: end - start }
}

/** The part of a box within `bounds`, in whole samples. Undefined if nothing is left. */
export function clipBox(bounds: Box, box: Box): Box | undefined {
  const sampleStart = Math.max(Math.round(box.sampleStart), bounds.sampleStart)
  const sampleCount = Math.min(Math.round(getBoxEnd(box)), getBoxEnd(bounds)) - sampleStart
  const [lower, upper] = [Math.max(box.lower, bounds.lower), Math.min(box.upper, bounds.upper)]
  return sampleCount > 0 && lower < upper ? { sampleStart, sampleCount, lower, upper } : undefined
}

export const isBoxOverlapping = (box: Box, other: Box) =>
  box.sampleStart < getBoxEnd(other) &&
  other.sampleStart < getBoxEnd(box) &&
  box.lower < other.upper &&
  other.lower < box.upper

/** The part of a recording that is in view. Its edges need not be whole samples. */
export function useViewport(tuning: Tuning) {
  const whole = getRecordingExtent(tuning)
  const shown = shallowRef(whole)
  const show = (box: Box) => void (shown.value = constrainBox(whole, box))

  /** A factor below 1 zooms in. `about` stays where it is on the screen. */
  function scaleBox(box: Box, timeFactor: number, frequencyFactor: number, about = getBoxCentre(box)): Box {
    const sampleCount = Math.max(MIN_SAMPLE_COUNT, box.sampleCount * timeFactor)
    const height = Math.max(MIN_BANDWIDTH, getBoxBandwidth(box) * frequencyFactor)
    const lower = about.cycles - ((about.cycles - box.lower) * height) / getBoxBandwidth(box)
    const sampleStart = about.sample - ((about.sample - box.sampleStart) * sampleCount) / box.sampleCount
    return { sampleStart, sampleCount, lower, upper: lower + height }
  }

  return {
    whole,
    view: computed(() => shown.value),
    show,
    zoom: (timeFactor: number, frequencyFactor: number, about?: TimeFrequencyPoint) =>
      show(scaleBox(shown.value, timeFactor, frequencyFactor, about)),
    /** By fractions of the view. */
    pan: (xFraction: number, yFraction: number) =>
      show(
        translateBox(
          shown.value,
          xFraction * shown.value.sampleCount,
          yFraction * getBoxBandwidth(shown.value),
        ),
      ),
    frame: (box: Box) => show(scaleBox(box, 1.6, 4)),
    /** Keeps the zoom, and moves only if the box is out of sight. */
    reveal(box: Box) {
      if (isBoxOverlapping(shown.value, box)) return
      const [from, to] = [shown.value, box].map(getBoxCentre)
      show(translateBox(shown.value, to.sample - from.sample, to.cycles - from.cycles))
    },
  }
}
