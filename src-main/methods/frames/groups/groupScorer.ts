// Scores the frames of one transmission together. Averaging features before measuring a distance removes the
// randomness of the symbols, which hides small differences between classes in any single frame.
import type { Calibration } from '../../../../src-preload/contract/types/evaluation.ts'
import { range } from '../../../common/frames.ts'
import { Random } from '../../../common/random.ts'
import { splitRows } from '../../../common/rows.ts'
import { logSumExp, median, quantile } from '../../../common/statistics.ts'
import {
  addKeyPrefix,
  createHostMatrix,
  createHostVector,
  mapValues,
  selectByKeyPrefix,
  type HostArrays,
} from '../../../engine/tf.ts'
import { buildCalibration, MIN_CALIBRATION_SCORES } from '../../../evaluation/calibration.ts'
import type { Examples } from '../../data/examples.ts'
import type { Model } from '../../model/model.ts'
import type { ModelData } from '../../model/modelFile.ts'
import { computeMahalanobisDistances, fitGaussians } from '../scorers/gaussians.ts'
import { MAX_POOLED_FRAMES, poolGroups, subsampleGroup, type PooledGroups } from './pooling.ts'

/** Within the model's `bursts` section, which is replaced whenever the network is trained further. */
const STATE_KEY = 'groups'
const RIDGE = 0.05
const SHARPNESS = 3
/** A point of the normal distribution's lower tail, at which each kind of evidence is scaled. */
const TAIL = { share: 0.05, deviations: 1.645 }
const FRAMES_PER_CLASS = { train: 3000, heldOut: 5000 }

const toFrameSource = (examples: Examples) => ({
  frameLength: examples.frameLength,
  read: (rows: ArrayLike<number>) => examples.readRaw(rows),
})

/** The rows of whole groups, up to about `frameLimit` pooled frames of each class. */
function sampleGroups({ count, labels, groups }: Examples, frameLimit: number): number[][] {
  const frameCounts: number[] = []
  const all = [...Map.groupBy(range(count), (row) => `${labels[row]} ${groups[row]}`).values()]
  return new Random('groups').shuffle(all).filter((rows) => {
    const before = frameCounts[labels[rows[0]]] ?? 0
    frameCounts[labels[rows[0]]] = before + Math.min(rows.length, MAX_POOLED_FRAMES)
    return before < frameLimit
  })
}

function computeGroupEvidence(state: HostArrays, { features, meanScore, predicted }: PooledGroups) {
  const similarities = mapValues(features, (rows, name) =>
    computeMahalanobisDistances(selectByKeyPrefix(name, state), rows, predicted).map(
      (distance) => -Math.log(distance + 1e-6),
    ),
  )
  return { meanScore, ...similarities }
}

/** The soft minimum of the evidence, each kind in deviations from its median among the class's known groups. */
function combineEvidence(scales: HostArrays, evidence: Record<string, Float32Array>, classes: Int32Array) {
  const columns = Object.entries(evidence).map(([name, values]) => {
    const byClass = splitRows(scales[name].values, 2)
    return values.map((value, row) => (value - byClass[classes[row]][0]) / byClass[classes[row]][1])
  })
  return Float32Array.from(
    classes,
    (_, row) => -logSumExp(columns.map((column) => -SHARPNESS * column[row])) / SHARPNESS,
  )
}

/**
 * Returns entries for the model's `bursts` section: none if the held-out frames have too few groups, or mostly
 * single frames. A mean of fewer frames varies more, so groups are calibrated at each power of two up to their usual size.
 */
export function fitGroupScorer(model: Model, train: Examples, heldOut: Examples): HostArrays {
  const classCount = model.data.info.classes.length
  const heldOutGroups = sampleGroups(heldOut, FRAMES_PER_CLASS.heldOut)
  const usualSize = Math.min(MAX_POOLED_FRAMES, Math.floor(median(heldOutGroups.map(({ length }) => length))))
  if (heldOutGroups.length < MIN_CALIBRATION_SCORES || usualSize < 2) return {}
  const sizes = [...Array.from(range(Math.ceil(Math.log2(usualSize))), (power) => 2 ** power), usualSize]

  const trainGroups = sampleGroups(train, FRAMES_PER_CLASS.train)
  const labels = Int32Array.from(trainGroups, ([row]) => train.labels[row])
  const { features } = poolGroups(model, toFrameSource(train), trainGroups, { withScores: false })
  const state: HostArrays = { sizes: createHostVector(sizes) }
  for (const [name, rows] of Object.entries(features))
    Object.assign(state, addKeyPrefix(name, fitGaussians(rows, labels, classCount, RIDGE)))

  for (const size of sizes) {
    const truncated = heldOutGroups.map((rows) => subsampleGroup(rows, size))
    const pooled = poolGroups(model, toFrameSource(heldOut), truncated)
    const sortByClass = (values: Float32Array) =>
      buildCalibration(values, pooled.predicted, classCount, 'conformal').scores
    const evidence = computeGroupEvidence(state, pooled)
    const scales = mapValues(evidence, (values) => {
      const rows = sortByClass(values).flatMap((ascending) => {
        const middle = quantile(ascending, 0.5)
        return [middle, (middle - quantile(ascending, TAIL.share)) / TAIL.deviations + 1e-6]
      })
      return createHostMatrix(Float32Array.from(rows), 2)
    })
    Object.assign(state, addKeyPrefix(`${size}/scales`, scales))
    sortByClass(combineEvidence(scales, evidence, pooled.predicted)).forEach(
      (scores, label) => (state[`${size}/calibration/${label}`] = createHostVector(scores)),
    )
  }
  return addKeyPrefix(STATE_KEY, state)
}

export const hasGroupScorer = ({ bursts, info }: ModelData) =>
  `${STATE_KEY}/1/calibration/${info.classes.length - 1}` in bursts

/** Each group's score, with the calibration of the largest calibrated size that the group reaches. */
export function scoreGroups(
  { bursts, info }: ModelData,
  pooled: PooledGroups,
): { raw: number; calibration: Calibration }[] {
  const state = selectByKeyPrefix(STATE_KEY, bursts)
  const evidence = computeGroupEvidence(state, pooled)
  const levels = Array.from(state.sizes.values, (size) => ({
    size,
    raw: combineEvidence(selectByKeyPrefix(`${size}/scales`, state), evidence, pooled.predicted),
    calibration: {
      rule: 'conformal' as const,
      scores: info.classes.map((_, label) => state[`${size}/calibration/${label}`].values),
    },
  }))
  return Array.from(pooled.frameCount, (frameCount, group) => {
    const { raw, calibration } = levels.findLast(({ size }) => size <= frameCount) ?? levels[0]
    return { raw: raw[group], calibration }
  })
}
