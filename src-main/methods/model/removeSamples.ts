// A model's stored examples are frames of its training data, which may not be the exporter's to share.
import { createHostVector } from '../../engine/tf.ts'
import type { Examples } from '../data/examples.ts'
import { packExamples, unpackExamples } from '../data/storedExamples.ts'
import { computePooledCovariance } from '../frames/scorers/gaussians.ts'
import { concatEncoderFeatures } from './embedding.ts'
import { Model } from './model.ts'
import type { ModelData } from './modelFile.ts'
import { fitTaughtGaussians } from './taughtClasses.ts'

const removeRows = (examples: Examples) => examples.subset([])

/**
 * The sections that make `data` hold no samples, with the same verdicts. Feature vectors stay. Frames give way to a
 * Gaussian for each class, which is all that instant learning needs of them.
 */
export function computeSampleFreeSections(data: ModelData): Pick<ModelData, 'examples' | 'taught'> {
  using model = new Model(data)
  const stored = unpackExamples(data.examples, model.method.training.normalisation)
  if (stored.shown)
    return { examples: packExamples({ ...stored, shown: removeRows(stored.shown) }), taught: data.taught }

  const classCount = data.info.classes.length
  const [train, heldOut] = [stored.train, stored.heldOut].map(removeRows)
  const examples = packExamples({ train, heldOut, summarizedClassCount: classCount })
  if (stored.summarizedClassCount) return { examples, taught: data.taught }
  const { labels } = stored.train
  const features = concatEncoderFeatures(model.encodeAll(stored.train))
  const gaussians =
    classCount > data.networkClasses ? data.taught : fitTaughtGaussians(features, labels, classCount)
  const pooledCovariance = createHostVector(computePooledCovariance(features, labels, classCount))
  return { examples, taught: { ...gaussians, pooledCovariance } }
}
