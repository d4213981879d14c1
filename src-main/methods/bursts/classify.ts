import type { BurstVerdict } from '../../../src-preload/contract/types/bursts.ts'
import type { Progress } from '../../../src-preload/contract/types/methods.ts'
import { range } from '../../common/frames.ts'
import { getRow, splitRows } from '../../common/rows.ts'
import { argMax, logSumExp } from '../../common/statistics.ts'
import { getUnpaddedLength } from '../../dsp/measurement/burstFrames.ts'
import { isGaussian } from '../../dsp/measurement/cyclicPrefix.ts'
import { analyseBurst, type BurstAnalysis } from '../../dsp/measurement/measure.ts'
import { isAnalogue } from '../../dsp/modulationNames.ts'
import type { SampleSource } from '../../dsp/types.ts'
import { calibrateScore, computeThresholds } from '../../evaluation/calibration.ts'
import { formatVerdictReason } from '../inference/explain.ts'
import type { Model } from '../model/model.ts'
import { getCachedModel } from '../model/modelCache.ts'
import { getBurstCalibration, computeBurstScore } from './calibration.ts'
import { detectRealSamples } from '../../dsp/realSamples.ts'
import {
  classifyByDemodulation,
  isStarterClass,
  limitFrameCount,
  requireEvidence,
  usesDemodulators,
  widenAroundCarrier,
} from './demodulationStage.ts'
import { MIN_FEATURE_SAMPLES } from './features/extractor.ts'
import { prepareModelFrames, listInputHypotheses, type InputHypothesis } from './inputMatching.ts'
import type { BurstRequest } from './types.ts'
import { listBurstWarnings } from './warnings.ts'

export interface ClassifyBurstsRequest {
  modelPath: string
  source: SampleSource
  bursts: BurstRequest[]
  /** The model's own if absent. */
  acceptance?: number
}

/** In nats: caps one frame's penalty on a class, so that a preamble or a gap cannot dominate the sum. */
const MAX_FRAME_PENALTY = 4
const NOISE_SNR_DB = -1
const CONSTANT_ENVELOPE_KURTOSIS = 1.15

/** The class with the highest summed log-probability over a burst's frames, and the burst's score as that class. */
function evaluateHypothesis(model: Model, frames: Float32Array, hypothesis: InputHypothesis) {
  const { classes } = model.data.info
  const encoded = model.encode(frames)
  const predicted = model.predict(encoded)
  const logLikelihoods = new Float64Array(classes.length)
  splitRows(encoded.logits.values, model.data.networkClasses).forEach((logits, frame) => {
    const [total, isTaught] = [logSumExp(logits), predicted[frame] >= logits.length]
    logLikelihoods.forEach((_, label) => {
      const logProbability = isTaught
        ? label === predicted[frame]
          ? 0
          : -Infinity
        : (logits[label] ?? -Infinity) - total
      logLikelihoods[label] += Math.max(-MAX_FRAME_PENALTY, logProbability)
    })
  })
  const label = argMax(logLikelihoods)
  const raw = computeBurstScore(
    model.score(
      encoded,
      predicted.map(() => label),
    ).raw,
  )
  const counts =
    hypothesis.label === undefined || hypothesis.label === label || label >= model.data.networkClasses
  return {
    frames,
    presentation: hypothesis,
    predicted,
    label,
    raw,
    counts,
    score: calibrateScore(getBurstCalibration(model.data), label, raw),
  }
}

/** The verdict and reason for a burst that no model should classify. */
function screenBurst(
  model: Model,
  survey: BurstAnalysis,
  frames: Float32Array,
): [BurstVerdict['verdict'], string] | undefined {
  const { frameLength, channel } = model.data.info
  const length = getUnpaddedLength(getRow(frames, 2 * frameLength, 0))
  const { snrDb, kurtosis, clock } = survey
  if (length === 0) return ['undecidable', 'The box holds only zeros, or non-finite values.']
  if (!clock && isGaussian(kurtosis) && (snrDb ?? survey.contrastDb) < NOISE_SNR_DB)
    return ['noise', 'The box holds no signal above the noise floor.']
  if (length < (channel ? frameLength : MIN_FEATURE_SAMPLES)) {
    return [
      'undecidable',
      `The burst is too short: it gives ${length} samples, and the model needs ${channel ? frameLength : MIN_FEATURE_SAMPLES}.`,
    ]
  }
  if (!survey.isResolved) {
    const cause =
      kurtosis < CONSTANT_ENVELOPE_KURTOSIS
        ? 'This is a bare carrier, or only a few symbols'
        : 'The burst holds only a few symbols or pulses'
    return ['undecidable', `${cause}: there is too little modulation to classify.`]
  }
  return undefined
}

function classifyBurst(
  model: Model,
  source: SampleSource,
  { box, overrides }: BurstRequest,
  acceptance: number,
): BurstVerdict {
  const { info } = model.data
  const survey = analyseBurst(source, box, overrides)
  const evaluations = listInputHypotheses(info, survey).map((candidate) =>
    evaluateHypothesis(
      model,
      prepareModelFrames(info, source, survey, candidate, limitFrameCount(info, survey)),
      candidate,
    ),
  )
  const thresholds = computeThresholds(getBurstCalibration(model.data), acceptance)
  const isAccepted = (candidate: (typeof evaluations)[number]) =>
    candidate.counts && candidate.raw >= thresholds[candidate.label]
  const best =
    evaluations[
      argMax(evaluations.map((candidate) => candidate.score + +candidate.counts + +isAccepted(candidate)))
    ]
  // A rejected burst keeps the symbol-rate hypothesis, so that all bursts of a new class are taught at one scale.
  const chosen = isAccepted(best) || evaluations[0].presentation.label !== undefined ? best : evaluations[0]
  const { frames, presentation: hypothesis, predicted, label, score, counts } = chosen
  const screened = screenBurst(model, survey, frames)
  const accepted = isAccepted(chosen)
  const className = info.classes[label]
  const { centre, bandwidth, snrDb } = survey
  // What looks like a clock in an analogue signal is a tone of its audio source.
  const symbolRate = accepted && isAnalogue(className) ? (overrides.symbolRate ?? null) : survey.symbolRate
  const mismatchReason = 'Scaled to the bandwidth of each known class in turn, it matches none of them.'
  const [verdict, reason] = screened ?? [
    accepted ? 'known' : 'unknown',
    counts ? formatVerdictReason(accepted, className, score, [], 'bursts') : mismatchReason,
  ]
  return {
    verdict,
    label: className,
    score: screened || !counts ? 0 : score,
    reason,
    votes: Array.from(range(info.classes.length), (classIndex) => ({
      className: info.classes[classIndex],
      frames: predicted.filter((vote) => vote === classIndex).length,
    }))
      .filter((vote) => vote.frames > 0)
      .sort((a, b) => b.frames - a.frames),
    measurements: { centre, bandwidth, symbolRate, snrDb },
    warnings: screened
      ? []
      : listBurstWarnings(info, survey, hypothesis, getRow(frames, 2 * info.frameLength, 0)),
    frames,
  }
}

/** The starter model and its descendants try the demodulators first, and a class that the analyst taught overrules those. */
function classifyInStages(
  model: Model,
  source: SampleSource,
  request: BurstRequest,
  acceptance: number,
): BurstVerdict {
  const { info } = model.data
  const runNetwork = () => classifyBurst(model, source, request, acceptance)
  if (!usesDemodulators(info)) return runNetwork()
  const demodulated = classifyByDemodulation(info, source, request, acceptance)
  if (demodulated && info.classes.every(isStarterClass)) return demodulated
  const verdict = runNetwork()
  if (verdict.verdict === 'known' && !isStarterClass(verdict.label)) return verdict
  if (demodulated) return demodulated
  const checked = requireEvidence(verdict, source, request)
  const widened = checked.verdict === 'undecidable' && widenAroundCarrier(checked, source, request)
  const withSidebands = widened && classifyBurst(model, source, widened, acceptance)
  return withSidebands && withSidebands.verdict === 'known' && withSidebands.label === 'AM'
    ? withSidebands
    : checked
}

/** Each burst's verdict depends on that burst alone. */
export function classifyBurstBoxes(
  { modelPath, source, bursts, acceptance }: ClassifyBurstsRequest,
  report: (progress: Progress) => void,
): BurstVerdict[] {
  const model = getCachedModel(modelPath)
  const analysed = detectRealSamples(source)
  return bursts.map((burst, index) => {
    report({ stage: 'Classifying the bursts', fraction: index / bursts.length })
    return classifyInStages(model, analysed, burst, acceptance ?? model.data.info.acceptance)
  })
}
