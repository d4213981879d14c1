import { shallowRef, watch, type Ref } from 'vue'
import type { InspectedBurst } from '../../../src-preload/contract/types/inspector.ts'
import { clamp } from '../recordings/viewport.ts'

export interface SampleRange {
  sampleStart: number
  sampleCount: number
}

const MIN_VIEW_SAMPLES = 16
/** A longer burst opens on its start. */
const MAX_INITIAL_SAMPLES = 2 ** 20
/** On either side, as a fraction of the range that is framed. */
const PADDING = 0.03

/** The range of time that all traces share. It stays within the burst and a margin around it. */
export function useTimeView(burst: Readonly<Ref<InspectedBurst | undefined>>) {
  const view = shallowRef<SampleRange>({ sampleStart: 0, sampleCount: 1 })

  function setView(start: number, count: number) {
    if (!burst.value) return
    const { box, tuning } = burst.value
    const first = Math.max(0, box.sampleStart - box.sampleCount / 4)
    const end = Math.min(tuning.samples, box.sampleStart + 1.25 * box.sampleCount)
    const sampleCount = Math.min(end - first, Math.max(MIN_VIEW_SAMPLES, count))
    view.value = { sampleStart: clamp(start, first, end - sampleCount), sampleCount }
  }

  const frameRange = ({ sampleStart, sampleCount }: SampleRange) =>
    setView(sampleStart - PADDING * sampleCount, (1 + 2 * PADDING) * sampleCount)

  watch(
    burst,
    (shown) =>
      shown &&
      frameRange({ ...shown.box, sampleCount: Math.min(shown.box.sampleCount, 0.9 * MAX_INITIAL_SAMPLES) }),
    { flush: 'sync' },
  )

  return {
    view,
    frameRange,
    /** `fraction` is of the view's width. */
    panView: (fraction: number) =>
      setView(view.value.sampleStart + fraction * view.value.sampleCount, view.value.sampleCount),
    /** Keeps the sample at `anchor`, a fraction of the view's width, where it is. */
    zoomView(factor: number, anchor = 0.5) {
      const { sampleStart, sampleCount } = view.value
      const count = Math.max(MIN_VIEW_SAMPLES, factor * sampleCount)
      setView(sampleStart + anchor * (sampleCount - count), count)
    },
    /** Pans, and zooms out if it must, only when `range` is not wholly in view. */
    revealRange(range: SampleRange) {
      const { sampleStart, sampleCount } = view.value
      if (
        range.sampleStart >= sampleStart &&
        range.sampleStart + range.sampleCount <= sampleStart + sampleCount
      )
        return
      if (range.sampleCount > sampleCount) frameRange(range)
      else setView(range.sampleStart - (sampleCount - range.sampleCount) / 2, sampleCount)
    },
  }
}
