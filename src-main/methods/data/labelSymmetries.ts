// Tests on the training frames whether time reversal and phase rotation preserve their labels. Distances are between
// class means of generic statistics, in units of their standard deviation within a class.
import type { Recipe } from '../../../src-preload/contract/types/methods.ts'
import { splitRows } from '../../common/rows.ts'
import { mean, sum } from '../../common/statistics.ts'
import type { Examples } from './examples.ts'
import { reverseConjugate } from './frameOps.ts'
import { computeSymmetryFeatures, MOMENT_ORDERS } from './symmetryFeatures.ts'

const SAMPLES_PER_CLASS = 2 ** 17
const MAX_FRAMES_PER_CLASS = 500
/** Keeps a statistic that is constant in noiseless frames from dominating. */
const MIN_VARIANCE = 1e-3
/** At this distance a single frame can be told from its own reversal, so that the reversal is another signal. */
const MAX_ASYMMETRY = 3
/** Classes nearer than this do not differ in these statistics. */
const MIN_CLASS_DISTANCE = 1
/**
 * A transform turns one class into another if it shrinks their distance to this fraction. Rotation needs a near
 * identity, since a simulator's fixed carrier phase also sets classes apart, and a model must not learn that.
 */
const COLLISION_RATIOS = { reverse: 0.35, rotate: 0.1 }
/** In standard deviations of a squared distance between two samples of one distribution. */
const SIGNIFICANCE = 6
const ROTATION_STEPS = 256

interface ClassStatistics {
  count: number
  means: number[]
  variances: number[]
}

function summarizeFrames(frames: Float32Array[]): ClassStatistics {
  const rows = frames.map(computeSymmetryFeatures)
  const columns = rows[0].map((_, feature) => rows.map((row) => row[feature]))
  const means = columns.map((column) => mean(column))
  const variances = columns.map((column, feature) =>
    mean(column.map((value) => (value - means[feature]) ** 2)),
  )
  // The two parts of a moment share a variance, which rotation then leaves as it is.
  const isotropic = variances.map((variance, feature) =>
    feature < 2 * MOMENT_ORDERS.length ? (variance + variances[feature ^ 1]) / 2 : variance,
  )
  return { count: rows.length, means, variances: isotropic }
}

/** The squared distance without its sampling bias, and the standard deviation of that bias. */
function compareClasses(first: ClassStatistics, second: ClassStatistics) {
  const terms = first.means.map(
    (value, feature) =>
      (value - second.means[feature]) ** 2 /
      ((first.variances[feature] + second.variances[feature]) / 2 + MIN_VARIANCE),
  )
  const biasPerFeature = 1 / first.count + 1 / second.count
  return {
    squared: sum(terms) - terms.length * biasPerFeature,
    deviation: Math.sqrt(2 * terms.length) * biasPerFeature,
  }
}

function exceedsDistance(first: ClassStatistics, second: ClassStatistics, distance: number): boolean {
  const { squared, deviation } = compareClasses(first, second)
  return squared > Math.max(distance ** 2, SIGNIFICANCE * deviation)
}

/** True if `original` and `other` differ, and one of the `transformed` forms of `original` is much nearer to `other`. */
function hasCollision(
  original: ClassStatistics,
  transformed: ClassStatistics[],
  other: ClassStatistics,
  ratio: number,
): boolean {
  if (!exceedsDistance(original, other, MIN_CLASS_DISTANCE)) return false
  const { squared, deviation } = compareClasses(original, other)
  const nearest = Math.min(...transformed.map((statistics) => compareClasses(statistics, other).squared))
  return Math.max(nearest, deviation) < ratio ** 2 * squared
}

function rotateStatistics(statistics: ClassStatistics, angle: number): ClassStatistics {
  const means = [...statistics.means]
  MOMENT_ORDERS.forEach((order, index) => {
    const [real, imaginary] = statistics.means.slice(2 * index)
    means[2 * index] = real * Math.cos(order * angle) - imaginary * Math.sin(order * angle)
    means[2 * index + 1] = real * Math.sin(order * angle) + imaginary * Math.cos(order * angle)
  })
  return { ...statistics, means }
}

/** Whether each transform preserves the labels of `train`. */
export function findLabelSymmetries(train: Examples): { reverse: boolean; rotate: boolean } {
  const sampled = train.sample(
    Math.min(MAX_FRAMES_PER_CLASS, Math.ceil(SAMPLES_PER_CLASS / train.frameLength)),
  )
  const classes = [...new Set(sampled.labels)].map((label) => {
    const frames = splitRows(sampled.filterByClass(label).read(), 2 * train.frameLength)
    const original = summarizeFrames(frames)
    for (const frame of frames) reverseConjugate(frame)
    const reversed = summarizeFrames(frames)
    // Reversal also conjugates the moments, which only moves the carrier phase.
    reversed.means.splice(0, 2 * MOMENT_ORDERS.length, ...original.means.slice(0, 2 * MOMENT_ORDERS.length))
    const rotated = Array.from({ length: ROTATION_STEPS }, (_, step) =>
      rotateStatistics(original, (2 * Math.PI * step) / ROTATION_STEPS),
    )
    return { original, reversed, rotated }
  })
  const collidesWithAnother = (original: ClassStatistics, transformed: ClassStatistics[], ratio: number) =>
    classes.some(
      (other) => other.original !== original && hasCollision(original, transformed, other.original, ratio),
    )
  return {
    reverse: !classes.some(
      ({ original, reversed }) =>
        exceedsDistance(original, reversed, MAX_ASYMMETRY) ||
        collidesWithAnother(original, [reversed], COLLISION_RATIOS.reverse),
    ),
    rotate: !classes.some(({ original, rotated }) =>
      collidesWithAnother(original, rotated, COLLISION_RATIOS.rotate),
    ),
  }
}

/** `recipe` without the augmentations and views that would change a label of `train`. */
export function restrictAugmentations(recipe: Recipe, train: Examples): Recipe {
  const { training } = recipe
  const views = Number(training.views)
  if (train.hasExtractedFeatures || !(training.reverse || training.rotate || views > 1)) return recipe
  const { reverse, rotate } = findLabelSymmetries(train)
  return {
    ...recipe,
    training: {
      ...training,
      reverse: training.reverse && reverse,
      rotate: training.rotate && rotate,
      // The second view is reversed, and later ones are also rotated.
      views: reverse ? Math.min(views, rotate ? Infinity : 2) : 1,
    },
  }
}
