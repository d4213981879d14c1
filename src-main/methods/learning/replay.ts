import type { ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import { range } from '../../common/frames.ts'
import { groupIndicesByLabel } from '../../common/rows.ts'
import { mean } from '../../common/statistics.ts'
import { crossEntropy, logSoftmax } from '../../engine/layers.ts'
import { createFrozenScope } from '../../engine/scope.ts'
import { selectByKeyPrefix, addKeyPrefix, type Tensor, type Tensors } from '../../engine/tf.ts'
import { replicateSparseScores, computeThresholds } from '../../evaluation/calibration.ts'
import type { Examples } from '../data/examples.ts'
import { restrictAugmentations } from '../data/labelSymmetries.ts'
import type { StoredExamples } from '../data/storedExamples.ts'
import { EncoderArchitecture, ENCODER_SCOPE } from '../model/encoder.ts'
import { Model } from '../model/model.ts'
import type { ModelData } from '../model/modelFile.ts'
import { assembleMethod } from '../recipes/catalogue.ts'
import type { TrainingSettings } from '../recipes/trainingSettings.ts'
import type { TrainingContext } from '../training/context.ts'
import { createEncoderTask } from '../training/encoderTask.ts'
import { calibrateModel, fitExampleSections, fitScorer } from '../training/fitting.ts'
import { removeOutlierLikeHeldOut, removeTaughtOutliers } from './outlierFiltering.ts'

const MAX_STEPS = 600
const LEARNING_RATE = 0.001
const DISTILLATION = { temperature: 2, weight: 4 }

/** Fine-tunes on the stored and the new examples, with the parent as teacher on its own classes. */
export function learnByReplay(
  parent: ModelData,
  childInfo: ModelInfo,
  storedExamples: StoredExamples,
  trainingContext: TrainingContext,
) {
  const kept = { ...storedExamples, outliers: removeTaughtOutliers(parent, storedExamples) }
  const info = { ...childInfo, recipe: restrictAugmentations(childInfo.recipe, kept.train) }
  const method = assembleMethod(info.recipe)
  const { frameLength, classes } = info
  const oldCount = parent.networkClasses
  const teacher = new EncoderArchitecture(method, parent.tuning, frameLength, oldCount)
  const distil = (batch: Tensors, logits: Tensor) => {
    const old = (rows: Tensor) => rows.slice([0, 0], [-1, oldCount])
    const taught = logSoftmax(
      teacher.forward(createFrozenScope(parent.network), batch).logits.div(DISTILLATION.temperature),
    ).exp()
    const onOldFrames = taught.mul(old(batch.targets).sum(1, true))
    return crossEntropy(old(logits).div(DISTILLATION.temperature), onOldFrames).mul(DISTILLATION.weight)
  }
  const training: TrainingSettings = {
    ...method.training,
    ...{ epochs: 0, optimiser: 'adamw', schedule: 'one-cycle', learningRate: LEARNING_RATE },
    steps: Math.min(MAX_STEPS, method.training.steps),
    batchSize: Math.min(128, method.training.batchSize),
  }
  const student = new EncoderArchitecture(method, parent.tuning, frameLength, classes.length)
  const known = oversampleClasses(kept.train, classes.length)
  const examples = kept.outliers?.offsetLabels(classes.length).concat(known) ?? known
  const task = createEncoderTask(student, examples, training, trainingContext.seed, distil)
  trainingContext.progress.beginStage(method.scorer.workload ? 0.2 : 0.85)
  const { parameters } = trainingContext.train('Fine-tuning', undefined, {
    ...task,
    initialParameters: parent.network,
  })

  const network = addKeyPrefix(ENCODER_SCOPE, selectByKeyPrefix(ENCODER_SCOPE, parameters))
  using model = new Model({ ...parent, info, network, networkClasses: classes.length, taught: {} })
  trainingContext.progress.beginStage(method.scorer.workload ? 0.65 : 0.05)
  const heldOut = removeOutlierLikeHeldOut(model, kept, oldCount)
  fitScorer(model, { ...kept, heldOut }, trainingContext, parent.scorer)
  fitExampleSections(model, kept)
  trainingContext.progress.beginStage(method.scorer.workload ? 0.15 : 0.1)
  calibrateModel(model, heldOut, (done) =>
    trainingContext.progress.reportProgress('Setting thresholds', done),
  )

  info.calibration = replicateSparseScores(info.acceptance, info.calibration)
  const thresholds = computeThresholds(info.calibration, info.acceptance)
  const recalls = classes.map((_, label) => {
    if (label < parent.info.classes.length) return NaN
    const own = kept.heldOut.filterByClass(label)
    const encoded = model.encodeRows(own, range(own.count))
    const predicted = model.predict(encoded)
    return mean(
      model
        .score(encoded, predicted)
        .raw.map((raw, row) => +(predicted[row] === label && raw >= thresholds[label])),
    )
  })
  return { child: model.data, recall: (label: number) => recalls[label] }
}

/** Repeats the frames of small classes, so that every class is seen equally often. */
function oversampleClasses(examples: Examples, classCount: number): Examples {
  const byClass = groupIndicesByLabel(examples.labels, classCount)
  const length = Math.max(...byClass.map((rows) => rows.length))
  return examples.subset(
    byClass.flatMap((rows) => Array.from({ length }, (_, index) => rows[index % rows.length])),
  )
}
