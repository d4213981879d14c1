// Classes learned without training: every class gets a Gaussian over the frozen encoder's features, and a frame goes to
// a taught class when that class's Gaussian is the likeliest of all.
import type { HostArray, HostArrays } from '../../engine/tf.ts'
import { fitGaussians, computeMahalanobisDistances } from '../frames/scorers/gaussians.ts'

const RIDGE = 0.05
export const TAUGHT_EVIDENCE = 'Distance from the taught examples'

/** The first `summarizedClassCount` classes have no rows, and keep their `inherited` Gaussians. */
export function fitTaughtGaussians(
  features: HostArray,
  labels: Int32Array,
  classCount: number,
  inherited: HostArrays = {},
  summarizedClassCount = 0,
): HostArrays {
  const fitted = fitGaussians(
    features,
    labels.map((label) => label - summarizedClassCount),
    classCount - summarizedClassCount,
    RIDGE,
    inherited.pooledCovariance?.values,
  )
  const entries = Object.entries(fitted).map(([key, array]) => [
    key.replace(/^\d+/, (label) => String(Number(label) + summarizedClassCount)),
    array,
  ])
  return { ...inherited, ...Object.fromEntries(entries) }
}

export function scoreTaughtClasses(
  gaussians: HostArrays,
  features: HostArray,
  classes: Int32Array,
): Float32Array {
  return computeMahalanobisDistances(gaussians, features, classes).map((squared) => -squared)
}

export function predictMaxLikelihoodClasses(
  gaussians: HostArrays,
  features: HostArray,
  classCount: number,
): Int32Array {
  const likeliest = new Int32Array(features.shape[0])
  const best = new Float32Array(likeliest.length).fill(-Infinity)
  const size = features.shape[1]
  for (let label = 0; label < classCount; label++) {
    const [logVolume] = gaussians[`${label}/logVolume`].values
    computeMahalanobisDistances(gaussians, features, new Int32Array(likeliest.length).fill(label)).forEach(
      (squared, frame) => {
        // Heavy tails: a covariance from a few hundred frames understates how far new frames fall.
        const likelihood = -(size / 2) * Math.log(squared + size / 10) - logVolume
        if (likelihood > best[frame]) [best[frame], likeliest[frame]] = [likelihood, label]
      },
    )
  }
  return likeliest
}
