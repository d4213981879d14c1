// The frames stored in a model file: they explain its verdicts, and let it learn new classes without its dataset.
import { concatFloat32, splitRows } from '../../common/rows.ts'
import { toCanonicalFrame, BURST_FRAME_LENGTH } from '../../dsp/measurement/burstFrames.ts'
import { createHostMatrix, createHostVector, type HostArrays } from '../../engine/tf.ts'
import { Examples } from './examples.ts'
import type { Normalisation } from './frameOps.ts'

export interface StoredExamples {
  train: Examples
  /** Never trained on, so that thresholds can be set again. */
  heldOut: Examples
  /** A few full frames for display, when the other sets hold feature vectors. */
  shown?: Examples
  /** Outliers that the encoder was trained against, labelled by outlier class. */
  outliers?: Examples
  /** The first this many classes were exported without examples, and have only a Gaussian each. */
  summarizedClassCount?: number
  /** The defects of the frames behind `heldOut`, which may hold only their features. They are not stored. */
  heldOutDefects?: number[]
}

const DISPLAY_FRAMES_PER_CLASS = 2
/** The key of the outlier set in model files. */
const OUTLIERS_KEY = 'strangers'

export function selectDisplayExamples(examples: Examples): Examples {
  const sampled = examples.sample(DISPLAY_FRAMES_PER_CLASS)
  const frames = concatFloat32(splitRows(sampled.readRaw(), 2 * sampled.frameLength).map(toCanonicalFrame))
  return Examples.inMemory(frames, BURST_FRAME_LENGTH, sampled.labels, sampled.normalisation)
}

export function packExamples(kept: StoredExamples): HostArrays {
  const arrays: HostArrays = {}
  const sets = { train: kept.train, heldOut: kept.heldOut, shown: kept.shown, [OUTLIERS_KEY]: kept.outliers }
  for (const [part, examples] of Object.entries(sets)) {
    if (!examples) continue
    // Renumbered, since a float holds only small integers exactly.
    const numbers = new Map([...new Set(examples.groups)].map((group, index) => [group, index]))
    arrays[`${part}/frames`] = createHostMatrix(examples.readRaw(), 2 * examples.frameLength)
    arrays[`${part}/labels`] = createHostVector(examples.labels)
    arrays[`${part}/groups`] = createHostVector(examples.groups.map((group) => numbers.get(group) ?? 0))
  }
  if (kept.summarizedClassCount) arrays.summarizedClassCount = createHostVector([kept.summarizedClassCount])
  return arrays
}

export function unpackExamples(arrays: HostArrays, normalisation: Normalisation): StoredExamples {
  const unpack = (part: string, form: Normalisation) => {
    const { shape, values } = arrays[`${part}/frames`]
    const [labels, groups] = ['labels', 'groups'].map((column) =>
      Int32Array.from(arrays[`${part}/${column}`].values),
    )
    return Examples.inMemory(values, shape[1] / 2, labels, form, groups)
  }
  const shown = arrays['shown/frames'] && unpack('shown', normalisation)
  const form = shown ? 'digest' : normalisation
  return {
    train: unpack('train', form),
    heldOut: unpack('heldOut', form),
    shown,
    summarizedClassCount: arrays.summarizedClassCount?.values[0],
    outliers: arrays[`${OUTLIERS_KEY}/frames`] && unpack(OUTLIERS_KEY, form),
  }
}
