import type { ModelInfo } from '../../../src-preload/contract/types/methods.ts'
import { range } from '../../common/frames.ts'
import { groupIndicesByLabel } from '../../common/rows.ts'
import { mean } from '../../common/statistics.ts'
import { createHostVector } from '../../engine/tf.ts'
import { replicateSparseScores, computeThresholds } from '../../evaluation/calibration.ts'
import type { StoredExamples } from '../data/storedExamples.ts'
import { gatherRows } from '../frames/scorers/byClass.ts'
import { concatEncoderFeatures } from '../model/embedding.ts'
import { Model } from '../model/model.ts'
import type { ModelData } from '../model/modelFile.ts'
import {
  fitTaughtGaussians,
  predictMaxLikelihoodClasses,
  TAUGHT_EVIDENCE,
  scoreTaughtClasses,
} from '../model/taughtClasses.ts'
import type { TrainingContext } from '../training/context.ts'
import { fitExampleSections } from '../training/fitting.ts'
import { FOLD_COUNT } from './teachingExamples.ts'

/**
 * Keeps the network, the scorer and the old thresholds, and describes each taught class by a Gaussian.
 * Cross-validation gives every taught frame an out-of-fold score, so that few frames serve both to fit and to calibrate.
 */
export function learnByGaussianFit(
  parent: ModelData,
  info: ModelInfo,
  kept: StoredExamples,
  trainingContext: TrainingContext,
) {
  using model = new Model({ ...parent, info, evidence: { ...parent.evidence } })
  const { data: child } = model
  const { summarizedClassCount = 0 } = kept
  const firstFitted = Math.max(parent.networkClasses, summarizedClassCount)
  const classCount = info.classes.length
  trainingContext.progress.beginStage(1)
  trainingContext.progress.reportProgress('Encoding the examples', 0)
  const taughtHeldOut = range(kept.heldOut.count).filter((row) => kept.heldOut.labels[row] >= firstFitted)
  const encoded = model.encodeAll(kept.train.concat(kept.heldOut.subset(taughtHeldOut)))
  const { labels } = encoded
  const features = concatEncoderFeatures(encoded)

  const rowsByClass = groupIndicesByLabel(labels, classCount)
  const folds = new Int32Array(labels.length).fill(-1)
  for (const rows of rowsByClass.slice(firstFitted)) {
    rows.forEach((row, index) => (folds[row] = Math.floor((index * FOLD_COUNT) / rows.length)))
  }
  const scores = new Float32Array(labels.length)
  const isCorrect = new Uint8Array(labels.length)
  for (let fold = 0; fold < FOLD_COUNT && classCount > firstFitted; fold++) {
    trainingContext.progress.reportProgress('Fitting the new classes', (1 + fold) / (2 + FOLD_COUNT))
    const [rest, held] = [false, true].map((isHeldOut) =>
      range(labels.length).filter((row) => (folds[row] === fold) === isHeldOut),
    )
    const gaussians = fitTaughtGaussians(
      gatherRows(features, rest),
      rest.map((row) => labels[row]),
      classCount,
      parent.taught,
      summarizedClassCount,
    )
    const [heldTraits, heldLabels] = [gatherRows(features, held), held.map((row) => labels[row])]
    scoreTaughtClasses(gaussians, heldTraits, heldLabels).forEach(
      (score, index) => (scores[held[index]] = score),
    )
    predictMaxLikelihoodClasses(gaussians, heldTraits, classCount).forEach(
      (label, index) => (isCorrect[held[index]] = +(label === heldLabels[index])),
    )
  }

  child.taught = fitTaughtGaussians(features, labels, classCount, parent.taught, summarizedClassCount)
  fitExampleSections(model, kept)
  const reference = rowsByClass.map((rows, label) =>
    label < firstFitted
      ? info.calibration.scores[label]
      : Float32Array.from(rows, (row) => scores[row]).sort(),
  )
  child.info = {
    ...info,
    calibration: replicateSparseScores(info.acceptance, { ...info.calibration, scores: reference }),
  }
  for (let label = firstFitted; label < classCount; label++)
    child.evidence[`${label}/${TAUGHT_EVIDENCE}`] = createHostVector(reference[label])
  const thresholds = computeThresholds(child.info.calibration, info.acceptance)
  const recall = (label: number) =>
    mean(rowsByClass[label].map((row) => +(isCorrect[row] && scores[row] >= thresholds[label])))
  return { child, recall }
}
