// OOK and 2FSK without a clock: detector → slicer → runs → line code.
import type { Demodulation, DemodulationOverrides } from '../../../src-preload/contract/types/demodulation.ts'
import { sum } from '../../common/statistics.ts'
import { computeEnvelope } from '../signal.ts'
import { findCarrierIntervals, type Baseband } from './baseband.ts'
import { createDiscriminator, createEnvelopeDetector, interpolateAt } from './detectors.ts'
import { sampleEyeDiagram } from './eyeDiagram.ts'
import { trackPulseHeight } from './gainTracking.ts'
import { decodePulses } from './pulseDecoding.ts'
import { createEmptyDemodulation, describePulses } from './results.ts'
import { estimateShortestRun, sliceTrace, type SlicedTrace } from './slicer.ts'

export interface SlicedDemodulation {
  demodulation: Demodulation
  runCount: number
  /** Whether levels and timing are so clean that no other receiver needs to be tried. */
  isConclusive: boolean
}

const [MIN_MARGIN, CONCLUSIVE_MARGIN] = [2, 3]
const MIN_SAMPLES_PER_SYMBOL = 1.8
const CONCLUSIVE_GRID_ERROR = 0.11
/** The envelope of PSK also has two levels, but the lower one is rare. */
const CONCLUSIVE_SHARE = 0.2
/** The ratio of the lower amplitude to the upper: for ASK at all, and for ASK that cannot be two unequal tones. */
const [MAX_ASK_RATIO, ON_OFF_RATIO] = [0.75, 0.2]
const MAX_TRACKING_RATIO = 0.25
/** In baseband samples. */
const CARRIER_SMOOTHING = 32
/** A shorter pulse cannot be a packet of FSK or PSK. */
const MIN_CARRIER_SAMPLES = 2 * CARRIER_SMOOTHING

function decodeSlicedTrace(
  { start, step, centre }: Baseband,
  { trains, levels, threshold, smoothing, detect }: SlicedTrace,
  modulation: 'OOK' | '2FSK',
  overrides: DemodulationOverrides,
): SlicedDemodulation | null {
  const isOnOff = modulation === 'OOK'
  const decoding =
    levels.margin > MIN_MARGIN && decodePulses({ trains, isOnOff, resolution: step }, overrides)
  if (!decoding || levels.margin < MIN_MARGIN + 3.5 / Math.sqrt(decoding.runCount)) return null
  // Widths that are quantised to samples fit a grid of samples.
  if (decoding.grid.period < MIN_SAMPLES_PER_SYMBOL * step && !overrides.symbolRate) return null
  const toTraceUnits = (value: number) => (isOnOff ? value : centre + value / step)
  const demodulation: Demodulation = {
    ...createEmptyDemodulation(null),
    ...describePulses(decoding),
    modulation,
    deviation: isOnOff ? null : levels.spacing / 2 / step,
    slicer: {
      trace: isOnOff ? 'amplitude' : 'frequency',
      smoothing: smoothing * step,
      thresholds: [toTraceUnits(threshold)],
    },
  }
  const { lineCode, grid, runCount } = decoding
  const [longest] = demodulation.packets.toSorted((a, b) => b.sampleCount - a.sampleCount)
  if (longest) {
    const edges = longest.symbolEdges
    demodulation.eye = sampleEyeDiagram(edges.length - 1, (symbol, offset) => {
      const position = ((edges[symbol] + edges[symbol + 1]) / 2 + offset * grid.period - start) / step
      const neighbours = [0, 1].map((index) => detect(Math.floor(position) + index, smoothing))
      return toTraceUnits(interpolateAt(neighbours, position - Math.floor(position)))
    })
  }
  const getTotalWidth = (clusters: { width: number; count: number }[]) =>
    clusters.reduce((total, { width, count }) => total + width * count, 0)
  const [highTime, lowTime] = [decoding.analysis.pulses, decoding.analysis.gaps].map(getTotalWidth)
  const hasShortPulses =
    isOnOff && decoding.analysis.pulses.every(({ max }) => max < MIN_CARRIER_SAMPLES * step)
  const isConclusive =
    (demodulation.packets.length > 0 || hasShortPulses) &&
    levels.margin > CONCLUSIVE_MARGIN &&
    (isOnOff ? lowTime : Math.min(lowTime, highTime)) > CONCLUSIVE_SHARE * (highTime + lowTime) &&
    (lineCode === 'PWM' || lineCode === 'PPM' || grid.error < CONCLUSIVE_GRID_ERROR)
  return { demodulation, runCount, isConclusive }
}

const countReliableRuns = (sliced: SlicedDemodulation | null) =>
  (sum((sliced?.demodulation.packets ?? []).map(({ quality }) => quality ** 4)) /
    Math.max(1, sliced?.demodulation.packets.length ?? 0)) *
  (sliced?.runCount ?? 0)

/** Slices the envelope relative to the local pulse height. Null if that height is steady. */
function sliceWithGainTracking(
  baseband: Baseband,
  envelope: Float32Array,
  fixed: SlicedTrace,
  overrides: DemodulationOverrides,
) {
  const { start, step } = baseband
  const blockLength = Math.max(4, Math.round(estimateShortestRun(fixed.trains) / step))
  const heights = trackPulseHeight(fixed.detect, envelope.length, blockLength, fixed)
  if (!heights) return null
  const detect = createEnvelopeDetector(
    envelope.map((value, index) => value / heights[Math.floor(index / blockLength)]),
  )
  const sliced = sliceTrace(baseband, detect, [[0, envelope.length]], { tail: 0.01 })
  const tracked = decodeSlicedTrace(baseband, sliced, 'OOK', overrides)
  if (!tracked?.isConclusive) return null
  const height = fixed.levels.lowest + fixed.levels.spacing
  const { demodulation } = tracked
  demodulation.eye &&= demodulation.eye.map((value) => value * height)
  demodulation.slicer &&= {
    ...demodulation.slicer,
    thresholds: [sliced.threshold * height],
    gain: { start, step: blockLength * step, values: heights.map((value) => value / height) },
  }
  return tracked
}

/** Null if neither amplitude nor frequency alternates between two levels. */
export function demodulateAsynchronously(
  baseband: Baseband,
  overrides: DemodulationOverrides,
): SlicedDemodulation | null {
  const { signal, step, centre } = baseband
  const { modulation, threshold } = overrides
  const envelope = computeEnvelope(signal)
  let ook: SlicedDemodulation | null = null
  let ratio = 1
  if (modulation !== '2FSK') {
    const detect = createEnvelopeDetector(envelope)
    const sliced = sliceTrace(baseband, detect, [[0, envelope.length]], { tail: 0.01, threshold })
    ratio = sliced.levels.lowest / (sliced.levels.lowest + sliced.levels.spacing)
    if (ratio < MAX_ASK_RATIO) ook = decodeSlicedTrace(baseband, sliced, 'OOK', overrides)
    if (threshold === undefined && ratio < MAX_TRACKING_RATIO) {
      const tracked = sliceWithGainTracking(baseband, envelope, sliced, overrides)
      if (tracked && countReliableRuns(tracked) > 1.05 * countReliableRuns(ook)) ook = tracked
    }
    if (
      modulation === 'OOK' ||
      (ook?.isConclusive && ook.demodulation.lineCode !== 'NRZ' && ratio < ON_OFF_RATIO)
    )
      return ook
  }
  const intervals = findCarrierIntervals(envelope, CARRIER_SMOOTHING)
  if (intervals.length === 0) return ook
  const sliced = sliceTrace(baseband, createDiscriminator(signal), intervals, {
    tail: 0.1,
    threshold: threshold === undefined ? undefined : (threshold - centre) * step,
  })
  const fsk = decodeSlicedTrace(baseband, sliced, '2FSK', overrides)
  if (!ook || !fsk) return ook ?? fsk
  const countRuns = ({ demodulation, runCount }: SlicedDemodulation) =>
    demodulation.packets.length ? runCount : 0
  // Unequal tones also look like ASK, and a spur in the gaps of OOK also looks like a second tone.
  const minRunRatio = ratio > MAX_TRACKING_RATIO ? 0.8 : 2
  const isFsk = countRuns(fsk) > minRunRatio * countRuns(ook) && (fsk.isConclusive || !ook.isConclusive)
  return isFsk ? fsk : ook
}
