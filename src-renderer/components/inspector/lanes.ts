// The layout and the vertical scales of the time-aligned traces.
import type { InspectedBurst } from '../../../src-preload/contract/types/inspector.ts'
import { getFrequencyScale, selectFrequencyUnit } from '../../../src-preload/shared/tuning.ts'
import { Plot } from '../recordings/plot.ts'
import type { SampleRange } from './useTimeView.ts'

export interface Lane {
  title: string
  /** Its `lower` and `upper` are in the trace's own units. */
  plot: Plot
  /** A value is displayed as (value − origin) × scale. */
  origin: number
  scale: number
}

export const MARGINS = { left: 58, top: 6, right: 12, bottom: 22 }
const BIT_LANE_PX = 32
const LANE_GAP_PX = 5

export function layOutLanes(burst: InspectedBurst, view: SampleRange, width: number, height: number) {
  const { box, tuning, centre, peakAmplitude } = burst
  const { rate } = getFrequencyScale(tuning, box.sampleStart)
  const bandwidth = box.upper - box.lower
  const unit = selectFrequencyUnit(tuning, bandwidth * rate)
  const amplitudeLimit = 1.15 * peakAmplitude
  const availableHeight = height - MARGINS.top - MARGINS.bottom - BIT_LANE_PX - 5 * LANE_GAP_PX
  let top = MARGINS.top
  const createLane = (
    title: string,
    share: number,
    lower: number,
    upper: number,
    origin = 0,
    scale = 1,
  ): Lane => {
    const bottom = top + (share ? Math.round(share * availableHeight) : BIT_LANE_PX)
    const plot = new Plot(
      { ...view, lower, upper },
      { left: MARGINS.left, top, right: width - MARGINS.right, bottom },
    )
    top = bottom + LANE_GAP_PX
    return { title, plot, origin, scale }
  }
  const [lower, upper] = [box.lower - 0.15 * bandwidth, box.upper + 0.15 * bandwidth]
  const band = [Math.max(tuning.complex ? -0.5 : 0, lower), Math.min(0.5, upper)] as const
  return {
    spectrogram: createLane(`Spectrogram (${unit.name})`, 0.22, ...band, centre, rate / unit.size),
    amplitude: createLane('Amplitude (full scale)', 0.23, 0, amplitudeLimit),
    frequency: createLane(`Frequency (${unit.name})`, 0.23, lower, upper, centre, rate / unit.size),
    bits: createLane('', 0, 0, 1),
    phase: createLane('Phase (°)', 0.15, -190, 190),
    iq: createLane('I and Q', 0.17, -amplitudeLimit, amplitudeLimit),
  }
}

export type Lanes = ReturnType<typeof layOutLanes>
