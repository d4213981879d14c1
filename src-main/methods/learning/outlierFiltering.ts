// A model trained with outlier exposure must keep rejecting outliers after some of them become a taught class.
import { range } from '../../common/frames.ts'
import { getRow } from '../../common/rows.ts'
import type { HostArray } from '../../engine/tf.ts'
import type { Examples } from '../data/examples.ts'
import type { StoredExamples } from '../data/storedExamples.ts'
import { predictClasses } from '../frames/scorers/byClass.ts'
import { Model } from '../model/model.ts'
import type { ModelData } from '../model/modelFile.ts'

const TAUGHT_FRACTION = 0.2

/** Removes the outlier classes that the parent model predicts for the new classes' frames. */
export function removeTaughtOutliers(
  parent: ModelData,
  { train, outliers }: StoredExamples,
): Examples | undefined {
  const taught = train.subset(range(train.count).filter((row) => train.labels[row] >= parent.networkClasses))
  if (!outliers || taught.count === 0) return outliers
  using model = new Model(parent)
  const { outlierLogits } = model.encodeAll(taught)
  const predictedOutlierClasses = outlierLogits ? predictClasses(outlierLogits) : range(0)
  const isTaught = (kind: number) =>
    predictedOutlierClasses.filter((one) => one === kind).length > TAUGHT_FRACTION * taught.count
  return outliers.subset(range(outliers.count).filter((row) => !isTaught(outliers.labels[row])))
}

/** Removes frames predicted as a taught class whose outlier logit is higher: its threshold would accept all outliers. */
export function removeOutlierLikeHeldOut(
  model: Model,
  { heldOut, outliers }: StoredExamples,
  firstTaught: number,
): Examples {
  const outputs = outliers && model.encodeAll(heldOut)
  if (!outputs?.outlierLogits) return heldOut
  const { logits, outlierLogits } = outputs
  const predicted = predictClasses(logits)
  const getMaxLogit = ({ shape, values }: HostArray, row: number) =>
    Math.max(...getRow(values, shape[1], row))
  return heldOut.subset(
    range(heldOut.count).filter(
      (row) => predicted[row] < firstTaught || getMaxLogit(logits, row) > getMaxLogit(outlierLogits, row),
    ),
  )
}
