// A model trained on a dataset expects that dataset's sample rate and noise level, so a burst is converted to match.
import type { BurstVerdict } from '../../../src-preload/contract/types/bursts.ts'
import type { ChannelContract, ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import { Random } from '../../common/random.ts'
import { splitRows } from '../../common/rows.ts'
import { mean, median, quantile } from '../../common/statistics.ts'
import { nextPowerOfTwo } from '../../dsp/fourier.ts'
import {
  extractChannelFrames,
  getUnpaddedLength,
  planCanonicalChannel,
  type ChannelPlan,
} from '../../dsp/measurement/burstFrames.ts'
import { analyseBurst, type BurstAnalysis } from '../../dsp/measurement/measure.ts'
import { measureOccupiedBins } from '../../dsp/measurement/occupiedBand.ts'
import { isAnalogue } from '../../dsp/modulationNames.ts'
import { applyLowPass } from '../../dsp/resample.ts'
import {
  addSignal,
  applyGain,
  interleaveIq,
  computeMeanPower,
  shiftFrequency,
  frameToSignal,
  createZeroSignal,
} from '../../dsp/signal.ts'
import { addNoise } from '../../dsp/simulation/multipath.ts'
import { computePowerSpectrum } from '../../dsp/spectrum.ts'
import { detectRealSamples } from '../../dsp/realSamples.ts'
import type { SampleSource } from '../../dsp/types.ts'
import type { Examples } from '../data/examples.ts'
import { estimateSharedClock } from '../frames/sift/clock.ts'
import type { BurstRequest } from './types.ts'

const FRAMES_PER_CLASS = 100
const BINS = 128
/** Bursts are matched to the cleaner training frames, on which a model is at its best. */
const NOISE_QUANTILE = 0.3
/** Shorter frames carry less information, so more of them are classified. */
const TARGET_SAMPLE_COUNT = 16_384
const FRAME_COUNT_RANGE = [16, 64]
/** As multiples of the core bandwidth. A clock outside these is not used to scale a burst. */
const SYMBOL_RATE_RATIO_RANGE = [0.25, 4.5]
/** The filter's width over the signal's. */
const FILTER_MARGIN = 1.15

export function measureChannel(train: Examples, classCount: number): ChannelContract {
  const sample = train.sample(FRAMES_PER_CLASS)
  const noises: number[] = []
  const bands = Array.from({ length: classCount }, (_, label) => {
    const frames = splitRows(sample.filterByClass(label).read(), 2 * train.frameLength).map((frame) =>
      interleaveIq(frameToSignal(frame)),
    )
    for (const frame of frames) {
      // The quietest quarter of the band is noise; this much of an exponential lies below its lower quartile.
      const floor = quantile(computePowerSpectrum([frame], BINS).sort(), 0.25) * BINS
      noises.push(floor / (train.frameLength > 2 * BINS ? 0.8 : Math.log(4 / 3) / 0.75))
    }
    const power = computePowerSpectrum(frames, BINS)
    const { middle, core } = measureOccupiedBins(
      power.map((level) => Math.max(0, level - 1.3 * median(power))),
    )
    return { centre: middle / BINS - 0.5, core: Math.max(1, core) / BINS }
  })
  const share = Math.min(0.9, quantile(Float32Array.from(noises).sort(), NOISE_QUANTILE))
  return { samplesPerSymbol: estimateSharedClock(train)?.period ?? null, noise: share / (1 - share), bands }
}

/** One hypothesis for resampling a burst. With `label`, it assumes that class, and is valid only if that class wins. */
export interface InputHypothesis extends ChannelPlan {
  label?: number
  /** The centre frequency in the frame, in cycles per sample. */
  shift?: number
}

export function listInputHypotheses(
  { channel, classes }: ModelInfo,
  survey: BurstAnalysis,
): InputHypothesis[] {
  if (!channel) return [planCanonicalChannel(survey)]
  const { centre, core, bandwidth, symbolRate, clock } = survey
  const createPlacement = (rate: number, width: number) => ({
    centre,
    rate,
    width: Math.min(rate, FILTER_MARGIN * width),
  })
  const byBandwidth = channel.bands.map((band, label) => ({
    label,
    shift: band.centre,
    ...createPlacement(core / band.core, bandwidth),
  }))
  const share = clock === 'symbols' && symbolRate ? symbolRate / core : 0
  if (!channel.samplesPerSymbol || share <= SYMBOL_RATE_RATIO_RANGE[0] || share >= SYMBOL_RATE_RATIO_RANGE[1])
    return byBandwidth
  return [
    createPlacement(channel.samplesPerSymbol * share * core, Math.max(bandwidth, share * core)),
    // What looks like a clock may be a tone of an analogue audio source.
    ...byBandwidth.filter(({ label }) => isAnalogue(classes[label])),
  ]
}

/** Fills the filter's stopband with noise, and raises the noise level to that of the training frames. */
function matchNoise(
  frames: Float32Array,
  frameLength: number,
  targetNoise: number,
  burstNoise: number,
  width: number,
): void {
  const frameViews = splitRows(frames, 2 * frameLength)
    .filter((frame) => getUnpaddedLength(frame) === frameLength)
    .map(frameToSignal)
  const power = mean(frameViews.map(computeMeanPower)) / (1 + burstNoise * width)
  const [random, level] = [new Random('contract'), Math.max(targetNoise, burstNoise)]
  for (const signal of frameViews) {
    const noise = addNoise(createZeroSignal(nextPowerOfTwo(frameLength)), level * power, random)
    const surplus = applyGain(applyLowPass(noise, width), Math.sqrt(1 - burstNoise / (level || 1)) - 1)
    addSignal(signal, addSignal(noise, surplus))
  }
}

export function prepareModelFrames(
  { channel, frameLength }: ModelInfo,
  source: SampleSource,
  survey: BurstAnalysis,
  hypothesis: InputHypothesis,
  frameLimit = Infinity,
): Float32Array {
  const maxFrames = Math.max(
    FRAME_COUNT_RANGE[0],
    Math.min(FRAME_COUNT_RANGE[1], TARGET_SAMPLE_COUNT / frameLength),
  )
  const frames = extractChannelFrames(
    source,
    survey,
    hypothesis,
    frameLength,
    Math.floor(Math.min(maxFrames, frameLimit)),
  )
  if (!channel) return frames
  const { rate, width, shift } = hypothesis
  const burstNoise = survey.snrDb === null ? 0 : (10 ** (-survey.snrDb / 10) * rate) / survey.bandwidth
  matchNoise(frames, frameLength, channel.noise, burstNoise, width / rate)
  if (shift)
    for (const frame of splitRows(frames, 2 * frameLength)) shiftFrequency(frameToSignal(frame), shift)
  return frames
}

/** The frames that `classifyBurstBoxes` classified, given its verdict. This needs no engine. */
export function extractBurstFrames(
  info: ModelInfo,
  recording: SampleSource,
  { box, overrides }: BurstRequest,
  classification?: Pick<BurstVerdict, 'verdict' | 'label'> | null,
): Float32Array {
  const source = detectRealSamples(recording)
  const survey = analyseBurst(source, box, overrides)
  const hypotheses = listInputHypotheses(info, survey)
  const [first] = hypotheses
  const labelHypothesis = hypotheses.find(
    ({ label }) => label !== undefined && info.classes[label] === classification?.label,
  )
  const keepsClock = first.label === undefined && classification?.verdict !== 'known'
  return prepareModelFrames(info, source, survey, keepsClock ? first : (labelHypothesis ?? first))
}
