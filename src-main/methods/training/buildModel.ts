// From examples to a calibrated model.
import type { ModelInfo, Recipe } from '../../../src-preload/contract/types/methods.ts'
import { selectByKeyPrefix, addKeyPrefix, type HostArrays } from '../../engine/tf.ts'
import type { Examples } from '../data/examples.ts'
import type { StoredExamples } from '../data/storedExamples.ts'
import { mixGeneratedExamples } from '../frames/diffusion/augmentation.ts'
import { FEATURE_VERSION } from '../model/modelFile.ts'
import { EncoderArchitecture, ENCODER_SCOPE } from '../model/encoder.ts'
import { Model } from '../model/model.ts'
import { assembleMethod, type Method } from '../recipes/catalogue.ts'
import type { TrainingContext } from './context.ts'
import { createEncoderTask } from './encoderTask.ts'
import { calibrateModel, fitExampleSections, fitScorer } from './fitting.ts'

/** `generated` frames, like outliers, train the encoder alone. */
export function buildModel(
  info: Omit<ModelInfo, 'parameters' | 'normalisation'>,
  known: StoredExamples,
  generated: Examples | undefined,
  trainingContext: TrainingContext,
): Model {
  const method = assembleMethod(info.recipe)
  const fractions = estimateStageFractions(method)
  const examples = generated
    ? mixGeneratedExamples(generated, known.train, method.training.realShare)
    : (known.outliers?.offsetLabels(info.classes.length).concat(known.train) ?? known.train)
  trainingContext.progress.beginStage(fractions.encoder)
  const { tuning, network, weightCount } = trainEncoder(info.recipe, examples, trainingContext)
  const model = new Model({
    info: { ...info, normalisation: method.training.normalisation, parameters: weightCount },
    networkClasses: info.classes.length,
    featureVersion: FEATURE_VERSION,
    tuning,
    network,
    ...{ scorer: {}, taught: {}, embedding: {}, screening: {}, evidence: {}, bursts: {}, examples: {} },
    signalTypes: {},
  })
  trainingContext.progress.beginStage(fractions.scorer)
  fitScorer(model, known, trainingContext)
  if (method.scorer.workload) model.data.info.parameters += countValues(model.data.scorer)
  fitExampleSections(model, known)
  trainingContext.progress.beginStage(fractions.scoring / 2)
  calibrateModel(
    model,
    known.heldOut,
    (done) => trainingContext.progress.reportProgress('Setting thresholds', done),
    known.heldOutDefects,
  )
  return model
}

function trainEncoder(recipe: Recipe, train: Examples, trainingContext: TrainingContext) {
  const method = assembleMethod(recipe)
  const tuning = method.backbone.frontEnd?.tune(train) ?? {}
  const architecture = new EncoderArchitecture(
    method,
    tuning,
    train.frameLength,
    trainingContext.classes.length,
  )
  // The scorer and the settings that only scoring reads are left out, so that methods share an encoder.
  const training = { ...recipe.training, views: undefined, keptExamples: undefined }
  const cacheKey = [
    ENCODER_SCOPE,
    train.computeHash(),
    [...train.labels],
    recipe.backbone,
    recipe.objective,
    training,
    ...Object.values(tuning),
  ]
  const task = createEncoderTask(architecture, train, method.training, trainingContext.seed)
  const { parameters, weightCount } = trainingContext.train('Training the encoder', cacheKey, task)
  return {
    tuning,
    network: addKeyPrefix(ENCODER_SCOPE, selectByKeyPrefix(ENCODER_SCOPE, parameters)),
    weightCount,
  }
}

/** Approximate fractions of the total time, for the progress bar. */
export function estimateStageFractions({ scorer, training }: Method) {
  const costs = {
    generator: training.generatedFrames > 0 ? 3 : 0,
    encoder: 1,
    scorer: scorer.workload ? 4 : 0.03,
    scoring: scorer.workload ? 1.5 : 0.05,
  }
  const total = costs.generator + costs.encoder + costs.scorer + costs.scoring
  return {
    generator: costs.generator / total,
    encoder: 1 / total,
    scorer: costs.scorer / total,
    scoring: costs.scoring / total,
  }
}

function countValues(arrays: HostArrays): number {
  return Object.values(arrays).reduce((count, { values }) => count + values.length, 0)
}
