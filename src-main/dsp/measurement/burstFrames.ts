import { mean, quantile, sum } from '../../common/statistics.ts'
import {
  interleaveIq,
  computeLagProduct,
  computeMeanPower,
  frameToSignal,
  sliceSignal,
  type Signal,
} from '../signal.ts'
import { computePowerSpectrum } from '../spectrum.ts'
import type { SampleSource } from '../types.ts'
import { extractChannel, createSignalSource } from './channelise.ts'
import { removeDcOffset } from './dcOffset.ts'
import { analyseBurst, type BurstAnalysis } from './measure.ts'
import { planSegments } from './segments.ts'

/** The channel to extract: `centre` and `width` in cycles per input sample, `rate` in output samples per input sample. */
export interface ChannelPlan {
  centre: number
  width: number
  rate: number
}

export const MAX_BURST_FRAMES = 16
/** The length of a frame of the canonical channel: about a thousand symbols. */
export const BURST_FRAME_LENGTH = 4096
/** The fewest samples per symbol; wide-deviation signals get this times a power of two. */
export const SAMPLES_PER_SYMBOL = 4
/** OFDM's symbols are long, so it gets fewer samples for its core bandwidth than other signals without a clock. */
export const PREFIX_OVERSAMPLING = 2.4
export const MAX_SAMPLES_PER_SYMBOL = 128

/** A frame with less than this share of the busier frames' activity lies in a pause. */
const PAUSE = 0.25
const ACTIVITY_LAG = 3

/** The canonical channel: the rate follows the symbol rate if there is one, otherwise the bandwidth. */
export function planCanonicalChannel({
  centre,
  bandwidth,
  core,
  symbolRate,
  clock,
}: BurstAnalysis): ChannelPlan {
  let rate = (clock === 'prefix' ? PREFIX_OVERSAMPLING : 4) * core
  if (clock === 'symbols' && symbolRate) {
    const doublings = Math.max(0, Math.ceil(Math.log2(core / (0.6 * SAMPLES_PER_SYMBOL * symbolRate))))
    const samplesPerSymbol = SAMPLES_PER_SYMBOL * 2 ** doublings
    if (samplesPerSymbol <= MAX_SAMPLES_PER_SYMBOL) rate = samplesPerSymbol * symbolRate
  }
  // A narrow-deviation signal is narrower than its symbol rate, but its symbols need the room.
  const minimum = clock === 'symbols' ? 0.26 * rate : 0
  return {
    centre,
    rate,
    width: Math.min(0.68 * rate, Math.max(minimum, Math.min(1.1 * bandwidth, 3 * core))),
  }
}

/** The power that is not a steady carrier. */
function computeActivity(signal: Signal): number {
  const { i, q } = computeLagProduct(signal, ACTIVITY_LAG)
  return Math.max(0, computeMeanPower(signal) - Math.hypot(mean(i), mean(q)))
}

/**
 * Frames spread evenly over a burst, laid out as in a FrameSource, without those that fall in its pauses.
 * A burst shorter than one ends in zeros.
 */
export function extractChannelFrames(
  source: SampleSource,
  analysis: BurstAnalysis,
  { centre, width, rate }: ChannelPlan,
  frameLength: number,
  maxFrames = MAX_BURST_FRAMES,
): Float32Array {
  const all = planSegments(analysis, rate, frameLength, maxFrames).map((segment) =>
    extractChannel(removeDcOffset(source, analysis.offset), { ...segment, centre }, width),
  )
  const activities = Float64Array.from(all, computeActivity)
  const minimum = PAUSE * quantile(activities.toSorted(), 0.8)
  const active = all.filter((_, index) => !(activities[index] < minimum))
  const frames = new Float32Array(2 * frameLength * active.length)
  active.forEach(({ i, q }, index) => {
    frames.set(i, 2 * index * frameLength)
    frames.set(q, (2 * index + 1) * frameLength)
  })
  return frames
}

/** A frame's samples before its padding. */
export function getUnpaddedLength(frame: Float32Array): number {
  const frameLength = frame.length / 2
  let length = frameLength
  while (length > 0 && frame[length - 1] === 0 && frame[frameLength + length - 1] === 0) length--
  return length
}

/** Of 32 bins about half the rate, and the most of a frame's power that the channel filter leaves in them. */
const EMPTY_BAND = { bins: 2, share: 1e-5 }

/** Converts a frame of any length and sample rate to the canonical channel. A canonical frame is returned unchanged. */
export function toCanonicalFrame(frame: Float32Array): Float32Array {
  const signal = sliceSignal(frameToSignal(frame), 0, getUnpaddedLength(frame))
  if (frame.length === 2 * BURST_FRAME_LENGTH) {
    const power = computePowerSpectrum([interleaveIq(signal)], 32)
    const beyond = sum(power.subarray(0, EMPTY_BAND.bins)) + sum(power.subarray(1 - EMPTY_BAND.bins))
    if (beyond <= EMPTY_BAND.share * sum(power)) return frame
  }
  const source = createSignalSource(signal)
  const analysis = analyseBurst(source, {
    sampleStart: 0,
    sampleCount: Math.max(1, source.samples),
    lower: -0.5,
    upper: 0.5,
  })
  return extractChannelFrames(source, analysis, planCanonicalChannel(analysis), BURST_FRAME_LENGTH, 1)
}
