import type { Signature } from '../../../src-preload/contract/types/signalTypes.ts'
import { argMax, sum } from '../../common/statistics.ts'
import { computeDistance, FITTED_MODEL } from './distance.ts'
import { findMedoid, sampleEvenly } from './medoid.ts'
import { decodeSignature, listDistinctIndices, type BurstFeatures } from './signature.ts'

export const MAX_EXAMPLE_COUNT = 24
/** Beyond this many examples, another is kept only if it is `MIN_EXAMPLE_DISTANCE` nats from all of them. */
const MIN_EXAMPLE_COUNT = 3
const MIN_EXAMPLE_DISTANCE = 1
const MAX_CANDIDATE_COUNT = 2000
const MAX_BURSTS_PER_CAPTURE = 40
const MAX_SEED_COUNT = 200
/** In nats of distance for each neper of power: the device that a capture was made for is usually its strongest. */
const POWER_WEIGHT = 1

/** Farthest-point sampling from the medoid. */
function selectCoveringIndices(features: BurstFeatures[]): number[] {
  if (features.length === 0) return []
  const selected = [findMedoid(features)]
  const distances = features.map(() => Infinity)
  while (selected.length < Math.min(features.length, MAX_EXAMPLE_COUNT)) {
    const last = selected[selected.length - 1]
    features.forEach((other, index) => {
      distances[index] =
        index === last ? -1 : Math.min(distances[index], computeDistance(features[last], other))
    })
    const farthest = argMax(distances)
    if (selected.length >= MIN_EXAMPLE_COUNT && distances[farthest] < MIN_EXAMPLE_DISTANCE) break
    selected.push(farthest)
  }
  return selected
}

/** The indices of at most `MAX_EXAMPLE_COUNT` bursts that represent bursts confirmed to be of one type. */
export function selectExamples(signatures: Signature[]): number[] {
  const candidates = sampleEvenly([...signatures.keys()], MAX_CANDIDATE_COUNT)
  return selectCoveringIndices(candidates.map((index) => decodeSignature(signatures[index]))).map(
    (index) => candidates[index],
  )
}

/** A capture's distinct transmissions, strongest first, each with a penalty for being weaker than the strongest. */
function listCandidates(signatures: Signature[], captureIndex: number) {
  const bursts = listDistinctIndices(signatures)
    .map((burstIndex) => ({ captureIndex, burstIndex, features: decodeSignature(signatures[burstIndex]) }))
    .filter(({ features }) => !features.isClutter)
    .sort((a, b) => b.features.power - a.features.power)
    .slice(0, MAX_BURSTS_PER_CAPTURE)
  return bursts.map((burst) => ({
    ...burst,
    weakness: (POWER_WEIGHT * (bursts[0].features.power - burst.features.power)) / 2 || 0,
  }))
}

/**
 * The example bursts in captures that each hold the type, among clutter and other devices. The seed is the burst with
 * the nearest counterparts in all captures, and each capture gives its counterpart. A capture with none, such as one
 * of another message format, gives its strongest burst.
 */
export function findCommonBursts(captures: Signature[][]): { captureIndex: number; burstIndex: number }[] {
  const candidatesByCapture = captures.map(listCandidates).filter(({ length }) => length > 0)
  const maxDistance = 2 * FITTED_MODEL.linkage
  const selections = sampleEvenly(candidatesByCapture.flat(), MAX_SEED_COUNT).map((seed) =>
    candidatesByCapture.map((candidates) => {
      const costs = candidates.map(
        ({ features, weakness }) =>
          Math.min(maxDistance, computeDistance(seed.features, features, maxDistance)) + weakness,
      )
      const cost = Math.min(...costs)
      return { ...candidates[costs.indexOf(cost)], cost }
    }),
  )
  const best =
    selections[argMax(selections.map((selection) => -sum(selection.map(({ cost }) => cost))))] ?? []
  return selectCoveringIndices(best.map(({ features }) => features)).map((index) => ({
    captureIndex: best[index].captureIndex,
    burstIndex: best[index].burstIndex,
  }))
}
