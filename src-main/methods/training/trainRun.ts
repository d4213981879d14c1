import type { Progress, TrainResult } from '../../../src-preload/contract/types/methods.ts'
import { InputError } from '../../common/errors.ts'
import { createFileFrameSource } from '../../common/frames.ts'
import { BURST_FRAME_LENGTH } from '../../dsp/measurement/burstFrames.ts'
import { getCurrentDevice } from '../../engine/backend.ts'
import { selectByKeyPrefix } from '../../engine/tf.ts'
import { computeMetrics } from '../../evaluation/metrics.ts'
import { PROTOCOL_INFO } from '../../evaluation/protocols.ts'
import { splitDataset, encodeGroundTruth } from '../../evaluation/split.ts'
import { measureChannel } from '../bursts/inputMatching.ts'
import { Examples, assignMissingGroups } from '../data/examples.ts'
import { restrictAugmentations } from '../data/labelSymmetries.ts'
import { selectDisplayExamples } from '../data/storedExamples.ts'
import { createGeneratedFrameExhibits, generateExamples } from '../frames/diffusion/augmentation.ts'
import { fitGroupScorer } from '../frames/groups/groupScorer.ts'
import { scoreFrames } from '../inference/classify.ts'
import { computeClassScores } from '../inference/classScores.ts'
import { ENCODER_SCOPE } from '../model/encoder.ts'
import { writeModel } from '../model/modelFile.ts'
import { detectFrameDefects } from '../model/screening.ts'
import { assembleMethod, checkRecipe } from '../recipes/catalogue.ts'
import { FRAME_LENGTHS, type TrainRequest } from '../types.ts'
import { buildModel, estimateStageFractions } from './buildModel.ts'
import { TrainingContext } from './context.ts'

/** For each class. More would not move a threshold, and on a huge dataset would take longer than training. */
const CALIBRATION_FRAMES = 5000

/** Splits, trains, calibrates and tests. Test frames are read only after the model file is written. */
export function trainRun(request: TrainRequest, report: (progress: Progress) => void): TrainResult {
  const { frames, index, experiment } = request
  const { frameLength } = frames
  if (frameLength < FRAME_LENGTHS.shortest || frameLength > FRAME_LENGTHS.longest) {
    throw new InputError(
      `Training needs frames of ${FRAME_LENGTHS.shortest} to ${FRAME_LENGTHS.longest} samples, and these have ${frameLength}.`,
    )
  }
  const requestedRecipe = checkRecipe(request.recipe)
  const method = assembleMethod(requestedRecipe)
  const split = splitDataset(index, experiment)
  const source = createFileFrameSource(frames)
  const groups = assignMissingGroups(index.group, frames.count)
  const selectExamples = (positions: Int32Array) =>
    new Examples(
      source,
      positions,
      encodeGroundTruth(index, experiment, positions),
      method.training.normalisation,
      positions.map((position) => groups[position]),
    )
  const train = selectExamples(split.train)
  const classes = experiment.known
  const trainingContext = new TrainingContext(experiment.seed, classes, report, request.cacheDirectory)
  const fractions = estimateStageFractions(method)

  trainingContext.progress.beginStage(fractions.generator)
  const generated =
    method.training.generatedFrames > 0
      ? generateExamples(train, method.training, trainingContext)
      : undefined
  const calibration = selectExamples(split.calibration)
  const heldOut = calibration.sample(CALIBRATION_FRAMES)
  const known = {
    train: train.toBackboneInputs(method.backbone),
    heldOut: heldOut.toBackboneInputs(method.backbone),
    heldOutDefects: detectFrameDefects(heldOut),
    shown: method.backbone.featureExtractor && selectDisplayExamples(train),
  }
  const info = {
    classes,
    frameLength,
    snrRange: getSnrRange(split.train, index.snr),
    channel:
      method.backbone.featureExtractor && frameLength === BURST_FRAME_LENGTH
        ? null
        : measureChannel(train, classes.length),
    recipe: restrictAugmentations(requestedRecipe, known.train),
    acceptance: experiment.acceptance,
    calibration: { rule: PROTOCOL_INFO[experiment.protocol].rule, scores: [] },
  }
  using model = buildModel(info, known, generated, trainingContext)
  // A protocol that splits groups would calibrate on transmissions that were trained on.
  if (PROTOCOL_INFO[experiment.protocol].keepsGroups && !method.backbone.featureExtractor)
    Object.assign(model.data.bursts, fitGroupScorer(model, train, calibration))
  writeModel(request.modelPath, model.data)
  const trainSeconds = trainingContext.seconds

  trainingContext.progress.beginStage(fractions.scoring / 2)
  const test = scoreFrames(model, source, split.test, (done) =>
    trainingContext.progress.reportProgress('Scoring the test frames', done),
  )
  const scoreSeconds = trainingContext.seconds - trainSeconds
  const truth = encodeGroundTruth(index, experiment, split.test)
  test.classScores = computeClassScores(model, source, test, truth)
  return {
    model: model.data.info,
    test,
    truth,
    metrics: computeMetrics(test, truth, model.data.info.calibration, experiment.acceptance),
    counts: { train: split.train.length, calibration: split.calibration.length, test: split.test.length },
    seconds: { train: trainSeconds, score: scoreSeconds },
    device: getCurrentDevice(),
    exhibits: [
      ...(generated ? createGeneratedFrameExhibits(generated, train, classes) : []),
      ...(method.backbone.exhibits?.(
        selectByKeyPrefix(`${ENCODER_SCOPE}/backbone`, model.data.network),
        train,
        classes,
      ) ?? []),
    ],
  }
}

function getSnrRange(positions: Int32Array, snr: Float32Array): [number, number] | null {
  const labels = Float32Array.from(positions, (position) => snr[position])
    .filter(Number.isFinite)
    .sort()
  return labels.length > 0 ? [labels[0], labels[labels.length - 1]] : null
}
